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

// Few values enter a list of the best, so ptxas must not predicate that.
// CHECK-LABEL: .entry bestFew(
// CHECK:       pmevent.mask 0;
extern "C" __global__ void bestFew(const float *In, float *Out, int N) {
  float Best[] = {9, 9, 9, 9, 9};
#pragma unroll 1
  for (int I = 0; I < N; ++I)
    if (float Next = In[I]; Next < Best[4])
      for (float &Held : Best)
        if (Next < Held) {
          float Worse = Held;
          Held = Next, Next = Worse;
        }
  for (int I = 0; I < 5; ++I)
    Out[I] = Best[I];
}
