// A local array keeps its state space when a branch chooses the element.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t
// RUN: FileCheck %s --implicit-check-not="{{ld|st}}.b32" < %t

// CHECK: st.local
extern "C" __global__ void insert(int *Data, int N) {
  int Least[4] = {9, 9, 9, 9};
  for (int J = 0; J < N; ++J) {
    int I = 3;
    for (; I > 0 && Least[I - 1] > Data[J]; --I)
      Least[I] = Least[I - 1];
    Least[I] = Data[J];
  }
  for (int I = 0; I < 4; ++I)
    Data[I] = Least[I];
}
