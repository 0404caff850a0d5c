// Only the thread that uses shared loads makes them.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t

#define KERNEL(Name, ...)                                                      \
  extern "C" __global__ void Name(float *Data) {                               \
    __shared__ float Parts[32];                                                \
    Parts[threadIdx.x] = Data[threadIdx.x];                                    \
    __syncthreads();                                                           \
    float Sum = Parts[0] + Parts[1] + Parts[2] + Parts[3];                     \
    __VA_ARGS__;                                                               \
  }

// CHECK-LABEL: .entry first(
// CHECK:       bra
// CHECK:       ld.shared
KERNEL(first, if (threadIdx.x == 0) *Data = Sum)

// CHECK-LABEL: .entry overwritten(
// CHECK:       ld.shared
// CHECK:       bar.sync
KERNEL(overwritten, __syncthreads(); Parts[threadIdx.x] = 0;
       if (threadIdx.x == 0) *Data = Sum)

// CHECK-LABEL: .entry usedByAll(
// CHECK:       ld.shared
// CHECK:       bra
KERNEL(usedByAll, if (threadIdx.x == 0) *Data = Sum;
       Data[threadIdx.x + 1] = Sum)

// CHECK-LABEL: .entry othersEnd(
// CHECK:       bra
// CHECK:       ld.shared
KERNEL(othersEnd, if (threadIdx.x < gridDim.y) Data[threadIdx.x] /= Sum)
