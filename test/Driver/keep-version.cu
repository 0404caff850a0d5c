// The kept PTX is what ptxas accepted, so it can be assembled again.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %nvcc -arch=sm_80 --keep -c %s
// RUN: FileCheck %s < keep-version.ptx
// RUN: ptxas -arch=sm_80 keep-version.ptx -o again.cubin
// CHECK: .version 7.4

// What ptxas refuses is kept too.
// RUN: rm keep-version.ptx && not %nvcc -arch=sm_80 --keep -c %s -DUNKNOWN
// RUN: FileCheck %s --check-prefix=REFUSED < keep-version.ptx
// REFUSED: no_such_instruction

__global__ void prefetching(int *Data) {
  asm("ld.global.L2::128B.b32 %0, [%1];" : "=r"(Data[0]) : "l"(Data + 1));
#ifdef UNKNOWN
  asm volatile("no_such_instruction;");
#endif
}
