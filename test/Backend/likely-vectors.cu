// A thread's neighbouring accesses are one where a test finds them aligned.
// RUN: %nvcc -arch=sm_80 -ptx %s -o - | FileCheck %s --implicit-check-not='{{\.v[24]}}'

template <typename T, int Count> struct Items {
  T Values[Count];
};

#define KERNEL(Name, T, Count)                                                 \
  extern "C" __global__ void Name(const Items<T, Count> *In,                   \
                                  Items<T, Count> *Out) {                      \
    Items<T, Count> Own = In[threadIdx.x];                                     \
    for (T &Value : Own.Values)                                                \
      Value *= Value;                                                          \
    Out[threadIdx.x] = Own;                                                    \
  }

// CHECK-LABEL: .entry fourFloats(
// CHECK:       and.b{{.*}}, 15;
// CHECK:       ld.global.v4
// CHECK-COUNT-4: ld.global.b32
// CHECK:       and.b{{.*}}, 15;
// CHECK:       st.global.v4
// CHECK-COUNT-4: st.global.b32
KERNEL(fourFloats, float, 4)

// Two loads are not worth a test.
// CHECK-LABEL: .entry twoDoubles(
// CHECK:       st.global.v2
KERNEL(twoDoubles, double, 2)

// Only some of a warp's threads would be aligned.
// CHECK-LABEL: .entry fiveFloats(
KERNEL(fiveFloats, float, 5)

// Each store may change what the next load reads.
// CHECK-LABEL: .entry inTurn(
extern "C" __global__ void inTurn(const float *In, float *Out) {
  for (int Item = 0; Item < 4; ++Item)
    Out[threadIdx.x * 4L + Item] = In[threadIdx.x * 4L + Item] + 1;
}

// The two arrays may overlap, so their stores keep their order.
// CHECK-LABEL: .entry twoArrays(
extern "C" __global__ void twoArrays(int *A, int *B) {
  for (int Item = 0; Item < 4; ++Item) {
    A[threadIdx.x * 4L + Item] = Item;
    B[threadIdx.x * 4L + Item] = -Item;
  }
}

// Each group's loads come before all their uses, though the groups take turns.
// CHECK-LABEL: .entry crossed(
// CHECK-COUNT-2: ld.global.nc.v4
// CHECK-COUNT-4: mul.f32
// CHECK:       st.global.v4
extern "C" __global__ void crossed(const float *__restrict__ A,
                                   const float *__restrict__ B,
                                   float *__restrict__ Out) {
  for (int Item = 0; Item < 4; ++Item)
    Out[threadIdx.x * 4L + Item] =
        A[threadIdx.x * 4L + 3 - Item] * B[threadIdx.x * 4L + Item];
}

// The loop does the work.
// CHECK-LABEL: .entry setUp(
extern "C" __global__ void setUp(const Items<float, 4> *In, float *Out, int N) {
  Items<float, 4> Own = In[threadIdx.x];
  for (int I = 0; I < N; ++I)
    *Out =
        (*Out * Own.Values[0] + Own.Values[1]) * Own.Values[2] + Own.Values[3];
}

// A product stays fused with its sum, though the test comes between them.
// CHECK-LABEL: .entry fused(
// CHECK:       ld.global.v4
// CHECK:       fma.rn.f32
extern "C" __global__ void fused(const Items<float, 4> *In, float *Out, float A,
                                 float B) {
  float Product = A * B;
  Items<float, 4> Own = In[threadIdx.x];
  *Out = fmaxf(fmaxf(Own.Values[0], Own.Values[1]), Own.Values[2]) /
         (Product + Own.Values[3]);
}
