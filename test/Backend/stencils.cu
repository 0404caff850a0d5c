// A stencil's addresses are counted from that of its centre.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t

#define KERNEL(Name, Index, ...)                                               \
  extern "C" __global__ void Name(const float *In, float *Out, Index Width,    \
                                  Index Height) {                              \
    Index X = threadIdx.x, Y = threadIdx.y, Z = threadIdx.z;                   \
    auto At = [&](int Right, int Down, int Back) {                             \
      return In[((Z + Back) * Height + Y + Down) * Width + X + Right];         \
    };                                                                         \
    __VA_ARGS__;                                                               \
  }

// The centre comes last, and its address first.
// CHECK-LABEL: .entry guarded(
// CHECK:       mul.wide.s32 [[UP:%rd[0-9]+]], %r{{[0-9]+}}, -8;
// CHECK:       add.s64 [[ROW:%rd[0-9]+]], [[CENTRE:%rd[0-9]+]], [[UP]];
// CHECK:       ld.global.b32 {{.*}}, [[[ROW]]+4];
// CHECK:       ld.global.b32 {{.*}}, [[[CENTRE]]+-12];
// CHECK:       ld.global.b32 {{.*}}, [[[CENTRE]]];
KERNEL(guarded, int, float Sum = 0; if (Y >= 2) Sum += At(1, -2, 0);
       if (X >= 3) Sum += At(-3, 0, 0); *Out = Sum + At(0, 0, 0))

// Each plane is one step from the last.
// CHECK-LABEL: .entry planes(
// CHECK:       sub.s64 [[NEAR:%rd[0-9]+]], [[CENTRE:%rd[0-9]+]], [[STEP:%rd[0-9]+]];
// CHECK:       sub.s64 {{.*}}, [[NEAR]], [[STEP]];
// CHECK-NOT:   mul
// CHECK:       add.s64 {{.*}}, [[CENTRE]], [[STEP]];
KERNEL(planes, long,
       *Out = At(0, 0, -2) + At(0, 0, -1) + At(0, 0, 0) + At(0, 0, 1))

// CHECK-LABEL: .entry flat(
// CHECK:       mul.wide.s32 {{.*}}, -4;
// CHECK:       ld.global.b32 {{.*}}+4];
KERNEL(flat, int, int I = X + 256 * blockIdx.x; X = I % Width; Y = I / Width;
       Z = 0; float Sum = At(0, 0, 0); if (Y > 0) Sum += At(0, -1, 0);
       if (X + 1 < Width) Sum += At(1, 0, 0); *Out = Sum)

// An unsigned index may wrap around.
// CHECK-LABEL: .entry wrapping(
// CHECK-COUNT-3: mul.wide.u32 {{.*}}, 4;
KERNEL(wrapping, unsigned, *Out = At(0, -1, 0) + At(0, 0, 0) + At(0, 1, 0))

// The centre's index may overflow where a thread does not get to it.
// CHECK-LABEL: .entry leaves(
// CHECK-NOT:   mul.wide.s32 {{.*}}, -4;
// CHECK:       exit;
KERNEL(leaves, int, if (Y > 0) Out[1] = At(0, -1, 0); if (X == 3) asm("exit;");
       *Out = At(0, 0, 0) + At(0, 1, 0))

// The same holds in each trip of a march through planes.
// CHECK-LABEL: .entry march(
// CHECK:       nounroll
// CHECK:       ld.global.b32 {{.*}}, [[[CENTRE:%rd[0-9]+]]];
// CHECK:       sub.s64 {{.*}}, [[CENTRE]], [[ROW:%rd[0-9]+]];
// CHECK:       add.s64 {{.*}}, [[CENTRE]], [[ROW]];
// CHECK:       sub.s64 {{.*}}, [[CENTRE]], [[PLANE:%rd[0-9]+]];
// CHECK:       add.s64 {{.*}}, [[CENTRE]], [[PLANE]];
KERNEL(march, long,
       _Pragma("unroll 1") for (Z = 1; Z < Height; ++Z)
           Out[Z] = At(0, 0, 0) + At(0, -1, 0) + At(0, 1, 0) + At(0, 0, -1) +
                    At(0, 0, 1))
