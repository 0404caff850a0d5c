// A loop over a small local array gets a copy for each trip that the array has
// room for.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t
// RUN: FileCheck %s --implicit-check-not=.local < %t

#define KERNEL(Name, Length, ...)                                              \
  extern "C" __global__ void Name(float *Data, int N) {                        \
    float Items[Length];                                                       \
    _Pragma("unroll") for (int K = 0; K < Length; ++K) Items[K] = Data[K];     \
    __VA_ARGS__;                                                               \
    _Pragma("unroll") for (int K = 0; K < Length; ++K) Data[K] = Items[K];     \
  }

// CHECK-LABEL:   .entry up(
// CHECK-COUNT-6: sqrt.rn
// CHECK-NOT:     sqrt.rn
KERNEL(up, 6, for (int K = 0; K < N; ++K) Items[K] = sqrtf(Items[K]))

// CHECK-LABEL:   .entry down(
// CHECK-COUNT-5: sqrt.rn
// CHECK-NOT:     sqrt.rn
KERNEL(down, 9,
       for (int K = 0; K < N; ++K) Items[8 - 2 * K] = sqrtf(Items[8 - 2 * K]))

// CHECK-LABEL: .entry search(
KERNEL(search, 12, int K = 0; while (Items[K] < N) Items[K++] = 0)

// Each copy of this loop knows which buffer is which.
// CHECK-LABEL: .entry swapped(
KERNEL(
    swapped, 6, float Twin[6] = {}, *Now = Items, *Next = Twin;
    for (int Step = 0; Step < N; ++Step) {
      for (int K = 0; K < 6; ++K)
        Next[K] = Now[K] * Now[5 - K] + Data[Step];
      float *Old = Now;
      Now = Next;
      Next = Old;
    })

// CHECK-LABEL: .entry flipped(
KERNEL(flipped, 12,
       for (int Step = 0, Turn = 0; Step < N; ++Step, Turn ^= 1)
           Items[6 * Turn] += Items[6 * (Turn ^ 1)] * Data[Step])

// CHECK-LABEL: .entry ofUnion(
extern "C" __global__ void ofUnion(double *Data, float Narrow, int N) {
  union {
    double Whole;
    float Half;
  } Both = {Data[0]};
  if (N)
    Both.Half = Narrow;
  Data[0] = Both.Whole;
}

#ifdef KEPT
// RUN: %nvcc -arch=sm_80 -ptx -DKEPT %s -o %t
// RUN: FileCheck %s --check-prefix=KEPT < %t

// KEPT-LABEL: .entry large(
// KEPT:       st.local
KERNEL(large, 17, for (int K = 0; K < N; ++K) Items[K] = sqrtf(Items[K]))

// In registers, these might not launch with a large block.
// KEPT-LABEL: .entry wide(
// KEPT:       st.local
extern "C" __global__ void wide(double2 *Data, int N) {
  double2 Items[16];
  for (int K = 0; K < N; ++K)
    Items[K] = {Data[K].y, sqrt(Data[K].x)};
  __syncthreads();
  for (int K = 0; K < N; ++K)
    Data[K] = Items[K];
}

// Later trips may leave the array alone.
// KEPT-LABEL: .entry guarded(
// KEPT:       st.local
KERNEL(guarded, 6,
       for (int K = 0; K < N; ++K) if (Data[K] > 0) Items[K] = sqrtf(Items[K]))
#endif
