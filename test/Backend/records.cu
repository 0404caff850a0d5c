// A best value and its place are replaced under a branch, which ptxas predicates.
// RUN: %nvcc -arch=sm_80 -ptx %s -o - | FileCheck %s

#define KERNEL(Name, Result)                                                   \
  extern "C" __global__ void Name(const float *In, float *Out, int N) {        \
    float Best = 0;                                                            \
    int Place = 0;                                                             \
    _Pragma("unroll 1") for (int I = 0; I < N; ++I) if (In[I] > Best) {        \
      Best = In[I];                                                            \
      Place = I;                                                               \
    }                                                                          \
    *Out = Result;                                                             \
  }

// CHECK-LABEL: .entry withPlace(
// CHECK-NOT:   selp
// CHECK:       ret;
KERNEL(withPlace, Best + Place)

// CHECK-LABEL: .entry alone(
// CHECK:       {{selp|max}}
KERNEL(alone, Best)

// CHECK-LABEL: .entry guarded(
// CHECK-COUNT-2: selp
extern "C" __global__ void guarded(const float *In, float *Out, int N) {
  float Best = 0;
  int Place = 0;
#pragma unroll 1
  for (int I = 0; I < N; ++I)
    if (I != threadIdx.x) {
      float Next = In[I];
      Place = Next > Best ? I : Place;
      Best = Next > Best ? Next : Best;
    }
  *Out = Best + Place;
}
