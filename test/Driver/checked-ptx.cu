// PTX that no ptxas assembles is still read by one.
// RUN: rm -f %t.o
// RUN: not %nvcc -c -arch=sm_30 %s -o %t.o 2>&1 | FileCheck %s
// RUN: not test -e %t.o
// CHECK: checked-ptx.cu; error {{.*}}frobnicate
// CHECK: error: '{{.*}}checked-ptx.cu': ptxas for sm_30 failed

__global__ void kernel() { asm volatile("frobnicate.b32;"); }
