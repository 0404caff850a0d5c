// A bit that inline PTX only tests stays in its place.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t

#define KERNEL(Name, Text)                                                     \
  extern "C" __global__ void Name(int *Out, unsigned Guards) {                 \
    asm("{ .reg .pred p; " Text " }"                                           \
        : "+r"(*Out)                                                           \
        : "r"(Guards >> 5 & 1), "r"(Guards >> 9 & 1));                         \
  }

// CHECK-LABEL: .entry tested(
// CHECK-DAG:   and.b32 [[GUARD:%r[0-9]+]], {{.*}}, 32;
// CHECK-DAG:   bfe.u32 [[NUMBER:%r[0-9]+]], {{.*}}, 9, 1;
// CHECK:       setp.ne.b32 p, [[GUARD]], 0; @p mov.b32 {{.*}}, [[NUMBER]];
KERNEL(tested, "setp.ne.b32 p, %1, 0; @p mov.b32 %0, %2;")

// CHECK-LABEL: .entry alsoUsed(
// CHECK:       bfe.u32 {{.*}}, 5, 1;
KERNEL(alsoUsed, "setp.ne.b32 p, %1, 0; @p add.s32 %0, %1, %2;")

// CHECK-LABEL: .entry comparedWithOne(
// CHECK:       bfe.u32 {{.*}}, 5, 1;
KERNEL(comparedWithOne, "setp.eq.b32 p, %1, 1; @p mov.b32 %0, %2;")

// The result starts as the bit, and is left so.
// CHECK-LABEL: .entry handedOn(
// CHECK:       bfe.u32 {{.*}}, 5, 1;
extern "C" __global__ void handedOn(unsigned *Out, unsigned Guards) {
  unsigned Bit = Guards >> 5 & 1;
  asm("{ .reg .pred p; setp.ne.b32 p, %0, 0; @p trap; }" : "+r"(Bit));
  *Out = Bit;
}

// The statement's semicolon comes from the next piece of PTX.
// CHECK-LABEL: .entry usedLast(
// CHECK:       bfe.u32 {{.*}}, 5, 1;
extern "C" __global__ void usedLast(unsigned *Out, unsigned Guards) {
  asm volatile("{ .reg .pred p; setp.ne.b32 p, %1, 0; @p mov.b32 %0, %1"
               : "+r"(*Out)
               : "r"(Guards >> 5 & 1));
  asm volatile("; }");
}
