// Threads that share out a row, with many loads in a trip, get one more copy.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t

struct Block {
  int Words[5];
};

// Two copies, and one for the trip that is left.
// CHECK-COUNT-12: dp4a
// CHECK-NOT:      dp4a
__global__ void dot(const Block *Row, const Block *Vector, int *Out, int N) {
  int Sum = 0;
  for (int I = threadIdx.x; I < N; I += 64)
    for (int Word = 0; Word < 4; ++Word)
      Sum = __dp4a(Row[I].Words[Word], Vector[I].Words[Word], Sum);
  Out[threadIdx.x] = Sum;
}
