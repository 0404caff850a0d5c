// From Volta on, a word's fields are read without `bfe` where that is shorter.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t
// RUN: %nvcc -arch=sm_61 -ptx %s -o %t && FileCheck %s --check-prefix=OLD < %t
// OLD-NOT: prmt
// OLD:     bfe.u32

// CHECK-LABEL: .entry bytes(
// CHECK-DAG:   prmt.b32 {{.*}}, 0x9991U;
// CHECK-DAG:   prmt.b32 {{.*}}, 0xaaa2U;
extern "C" __global__ void bytes(int *Out, int Word) {
  Out[0] = static_cast<signed char>(Word >> 8);
  Out[9] = static_cast<signed char>(Word >> 16);
}

// CHECK-LABEL: .entry merged(
// CHECK-NOT:   bfe
// CHECK:       and.b32 {{.*}}, 7;
extern "C" __global__ void merged(unsigned *Out, unsigned Word) {
  *Out |= Word >> 5 & 7;
}
