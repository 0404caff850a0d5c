// On Hopper, a load that reads along an array fetches whole lines.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t
// RUN: FileCheck %s --implicit-check-not=whole_line < %t
// RUN: %nvcc -arch=sm_90a -ptx -lineinfo %s -o %t && FileCheck %s < %t
// RUN: %nvcc -arch=sm_90 -cubin -lineinfo %s -o %t

// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s --check-prefix=NONE < %t
// RUN: %nvcc -arch=sm_90 -G -ptx %s -o %t
// RUN: FileCheck %s --check-prefix=NONE < %t
// NONE:     .entry
// NONE-NOT: L2::

#define KERNEL(Name, ...)                                                      \
  extern "C" __global__ void Name(const float *In, const int *Rows,            \
                                  const float *__restrict__ Fixed, float *Out, \
                                  int N) {                                     \
    int I = blockIdx.x * blockDim.x + threadIdx.x;                             \
    __VA_ARGS__;                                                               \
  }

// CHECK-LABEL: .entry along(
// CHECK:       ld.global.L2::128B.b32
KERNEL(along, Out[I] = In[min(I + 1, N)])

// CHECK-LABEL: .entry readOnly(
// CHECK:       ld.global.nc.L2::128B.v4.b32
KERNEL(readOnly, float4 V = ((const float4 *)Fixed)[N - I];
       Out[I] = V.x + V.y + V.z + V.w)

// CHECK-LABEL: .entry tile(
// CHECK:       ld.global.L2::128B.b32
KERNEL(tile, Out[I] = In[threadIdx.x / 16 * N + threadIdx.x % 16])

// CHECK-LABEL: .entry column(
// CHECK:       ld.global.b32
KERNEL(column, Out[I] = In[I * N])

// CHECK-LABEL: .entry farApart(
// CHECK:       ld.global.b32
KERNEL(farApart, Out[I] = In[I * 32])

// CHECK-LABEL: .entry lookedUp(
// CHECK-COUNT-2: ld.global.b32
KERNEL(lookedUp, Out[I] = In[Rows[I / N] * N + I % N])

// CHECK-LABEL: .entry chased(
// CHECK-NOT:   L2::
// CHECK:       ret;
KERNEL(chased, while (I < N) I = Rows[I]; *Out = I)

// CHECK-LABEL: .entry polled(
// CHECK:       ld.volatile.global.b32
KERNEL(polled, Out[I] = ((const volatile float *)In)[I])

// Two sizes of a parameter are loaded together.
struct Sizes {
  const float *In;
  int Width, Height;
};
// CHECK-LABEL: .entry bySizes(
// CHECK:       ld.global.L2::128B
extern "C" __global__ void bySizes(float *Out, Sizes Of) {
  *Out = Of.In[(blockIdx.y * Of.Height + blockIdx.x) * Of.Width + threadIdx.x];
}
