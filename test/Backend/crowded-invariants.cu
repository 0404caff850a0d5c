// What a loop computes alike under a guard moves before it, unless the results
// would fill the registers.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t -DPOINTS=4
// RUN: FileCheck %s --check-prefix=FEW < %t
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t -DPOINTS=128
// RUN: FileCheck %s --check-prefix=MANY < %t

// A loop of matrix products has no such limit.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t -DPOINTS=128 -DMULTIPLIES
// RUN: FileCheck %s --check-prefix=FEW < %t

// FEW-COUNT-4: div.rn
// FEW:         "nounroll"
// FEW-NOT:     div.rn

// MANY-NOT:    div.rn
// MANY:        "nounroll"
// MANY:        div.rn
__global__ void mark(volatile float *Out, const int *Masks, int Planes) {
  float Place = threadIdx.x;
#pragma unroll 1
  for (int Plane = 0; Plane < Planes; ++Plane) {
#ifdef MULTIPLIES
    int Sums[2];
    asm volatile("mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%0, %1}, "
                 "{%2}, {%2}, {%2, %2};"
                 : "=r"(Sums[0]), "=r"(Sums[1])
                 : "r"(Plane));
#endif
#pragma unroll
    for (int Point = 0; Point < POINTS; ++Point)
      if (Masks[Plane * POINTS + Point])
        Out[Point] = Place / (2 * Point + 3);
  }
}
