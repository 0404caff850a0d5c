// A failed assertion rejoins the code, so that ptxas keeps the loads above it.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t
// RUN: FileCheck %s --implicit-check-not=exit < %t
// RUN: %nvcc -arch=sm_80 -cubin -lineinfo %s -o %t.cubin

#include <cassert>

// CHECK-LABEL: .entry checked(
// CHECK-COUNT-2: ld.global
// CHECK:       call.uni __assertfail
// CHECK:       st.global
extern "C" __global__ void checked(const int *Counts, const int *Ends,
                                   int *Out) {
  int Count = Counts[threadIdx.x], End = Ends[threadIdx.x];
  assert(Count >= 0);
  Out[End - Count] = 1;
}

// Each copy of the loop reports for itself.
// CHECK-LABEL: .entry copied(
// CHECK-COUNT-3: call.uni __assertfail
// CHECK:       ret;
extern "C" __global__ void copied(const int *Places, int *Out, int N) {
#pragma unroll
  for (int I = 0; I < 3; ++I) {
    assert(Places[I] < N);
    ++Out[Places[I]];
  }
}

// CHECK-LABEL: .entry launched(
// CHECK:       call.uni __assertfail
// CHECK:       exit;
extern "C" __global__ void launched(int *Out) {
  assert(blockDim.x == 256);
  Out[threadIdx.x] = 1;
}
