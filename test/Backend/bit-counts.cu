// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t

// CHECK-LABEL: .entry count(
// CHECK-NOT:  Loop
// CHECK:      popc.b64
// CHECK-NOT:  Loop
// CHECK:      ret;
extern "C" __global__ void count(const unsigned long *In, int *Out) {
  char Count = 0;
  for (unsigned long Bits = *In; Bits; Bits &= Bits - 1)
    ++Count;
  *Out = Count;
}

// CHECK-LABEL: .entry endsEarly(
// CHECK-NOT:  popc
extern "C" __global__ void endsEarly(const unsigned *In, int *Out) {
  int Count = 0;
  for (unsigned Bits = *In; Bits > 8; Bits &= Bits - 1)
    ++Count;
  *Out = Count;
}
