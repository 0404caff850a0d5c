// Inline PTX that is newer than its target raises the ISA of what is embedded.
// RUN: %nvcc -c -arch=sm_80 %s -o %t.o
// RUN: %cuobjdump -ptx %t.o | FileCheck %s
// RUN: %nvcc -ptx -arch=sm_80 %s -o - | FileCheck %s
// CHECK: .version 7.4

__global__ void kernel(char *Line) {
  asm volatile("discard.global.L2 [%0], 128;" ::"l"(Line));
}
