// A short switch compares 16 bits, of which ptxas makes no jump table.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t

#define KERNEL(Name, Type, Last)                                               \
  extern "C" __global__ void Name(int *Out, const Type *Kinds) {               \
    switch (Kinds[threadIdx.x]) {                                              \
    case -2:                                                                   \
      Out[0] += 1;                                                             \
      break;                                                                   \
    case -1:                                                                   \
      Out[1] *= 3;                                                             \
      break;                                                                   \
    case Last:                                                                 \
      Out[2] >>= 2;                                                            \
    }                                                                          \
  }

// Numbers that are equal in their low bits stay apart.
// CHECK-LABEL: .entry near(
// CHECK:       add.s32 [[PLACE:%r[0-9]+]], {{.*}}, 2;
// CHECK:       min.u32 {{.*}}, [[PLACE]], 4;
// CHECK-DAG:   setp.{{..}}.b16 {{.*}}, 0;
// CHECK-DAG:   setp.{{..}}.b16 {{.*}}, 1;
// CHECK-DAG:   setp.{{..}}.b16 {{.*}}, 3;
KERNEL(near, int, 1)

// CHECK-LABEL: .entry wide(
// CHECK:       min.u64 {{.*}}, 4;
KERNEL(wide, long, 1)

// CHECK-LABEL: .entry far(
// CHECK:       setp.{{..}}.b32 {{.*}}, 65534;
KERNEL(far, int, 65534)

// CHECK-LABEL:   .entry oneArm(
// CHECK-COUNT-4: setp.{{..}}.b32
// CHECK-NOT:     shl
extern "C" __global__ void oneArm(int *Out, int Letter) {
  if (Letter == 9 || Letter == 13 || Letter == 32 || Letter == 44)
    ++*Out;
}
