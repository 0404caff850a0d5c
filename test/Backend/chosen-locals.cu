// A local array whose element a branch chooses goes into registers if it can,
// and otherwise keeps its state space.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t
// RUN: FileCheck %s --implicit-check-not="{{ld|st}}.b32" < %t

template <bool Waits> __device__ void keepLeast(int *Data, int N) {
  int Least[4] = {9, 9, 9, 9};
  for (int J = 0; J < N; ++J) {
    int I = 3, Value = Data[J];
    for (; I > 0 && Least[I - 1] > Value; --I)
      Least[I] = Least[I - 1];
    Least[I] = Waits ? atomicAdd(Data, 1) : Value;
  }
  for (int I = 0; I < 4; ++I)
    Data[I] = Least[I];
}

// CHECK-LABEL: .entry direct(
// CHECK-NOT: local
extern "C" __global__ void direct(int *Data, int N) {
  keepLeast<false>(Data, N);
}

// CHECK-LABEL: .entry later(
// CHECK: atom
// CHECK: st.local
extern "C" __global__ void later(int *Data, int N) { keepLeast<true>(Data, N); }
