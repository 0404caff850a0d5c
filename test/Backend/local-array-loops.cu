// Loops with no pragma are unrolled where that keeps an array in registers.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t
// RUN: FileCheck %s --implicit-check-not="local_depot{{[0-9]+}}[" < %t

#define FOR(I, N) for (int I = 0; I < (N); ++I)
#define KERNEL(Name, Size, ...)                                                \
  extern "C" __global__ void Name(float *Data, int N) {                        \
    float A[Size];                                                             \
    FOR(I, Size) A[I] = Data[I * N];                                           \
    __VA_ARGS__;                                                               \
    FOR(I, Size) Data[I * N] = A[I];                                           \
  }

static __device__ bool order(float &Low, float &High) {
  float Least = fminf(Low, High);
  bool Changes = Least != Low;
  High = fmaxf(Low, High);
  Low = Least;
  return Changes;
}

// The outer counter only bounds the inner loop.
// CHECK-LABEL: .entry bubbles(
KERNEL(bubbles, 25, FOR(I, 25) FOR(J, 24 - I) order(A[J], A[J + 1]))

// CHECK-LABEL: .entry untilSorted(
KERNEL(
    untilSorted, 16, FOR(I, 16) {
      bool Changes = false;
      FOR(J, 15 - I) Changes |= order(A[J], A[J + 1]);
      if (!Changes)
        break;
    })

// CHECK-LABEL: .entry bitonic(
KERNEL(bitonic, 16,
       for (int Run = 2; Run <= 16; Run *= 2) for (int Gap = Run / 2; Gap;
                                                   Gap /= 2)
               FOR(I, 16) if ((I ^ Gap) > I) I &Run
           ? order(A[I ^ Gap], A[I])
           : order(A[I], A[I ^ Gap]))

// CHECK-LABEL: .entry inverse(
KERNEL(
    inverse, 49, FOR(P, 7) {
      float Pivot = 1 / A[P * 8];
      FOR(C, 7) A[P * 7 + C] *= Pivot;
      FOR(R, 7) if (R != P) {
        float Factor = A[R * 7 + P];
        FOR(C, 7) A[R * 7 + C] -= Factor * A[P * 7 + C];
      }
    })

// Each copy keeps one arm, and the index that it chose.
// CHECK-LABEL: .entry rounds(
KERNEL(
    rounds, 16, float X = 0; FOR(I, 64) {
      int Item;
      if (I < 16)
        X = expf(X), Item = I;
      else if (I < 40)
        X = 1 / X, Item = (5 * I + 1) % 16;
      else
        X = logf(X), Item = 7 * I % 16;
      A[Item] += X += A[Item];
    })

// These may end early.
// CHECK-LABEL: .entry leading(
KERNEL(leading, 32, for (int I = 0; I < 32 && I < N; ++I) A[I] = expf(A[I]))

// CHECK-LABEL: .entry clamped(
KERNEL(clamped, 32, FOR(I, min(N, 32)) A[I] = expf(A[I]))

// No copy has a constant index here.
// CHECK-LABEL: .entry shifted(
// CHECK:       local_depot{{[0-9]+}}[256]
KERNEL(shifted, 64, FOR(I, min(N, 32)) A[I + threadIdx.x] = expf(A[I + N]))
