// A loop gets a copy for each answer to a test that all threads answer alike.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s --implicit-check-not=nounroll < %t

#define KERNEL(Name, Test, ...)                                                \
  extern "C" __global__ void Name(int *Data, int *Extra, int N) {              \
    _Pragma("unroll 1") for (int I = 0; I < N; ++I) {                          \
      ++Data[I];                                                               \
      if (Test)                                                                \
        ++Extra[I];                                                            \
      __VA_ARGS__;                                                             \
    }                                                                          \
  }

// CHECK-LABEL: .entry option(
// CHECK-COUNT-2: "nounroll"
KERNEL(option, Extra)

// CHECK-LABEL: .entry computed(
// CHECK-COUNT-2: "nounroll"
KERNEL(computed, fabsf(__int_as_float(N)) > 1)

// CHECK-LABEL: .entry divergent(
// CHECK: "nounroll"
KERNEL(divergent, threadIdx.x == 0)

// CHECK-LABEL: .entry barrier(
// CHECK: "nounroll"
KERNEL(barrier, Extra, __syncthreads())

struct Options {
  bool HasExtra[8];
};

#define WITH_OPTIONS(Name, Entry)                                              \
  extern "C" __global__ void Name(int *Data, int *Extra, Options All, int N) { \
    bool HasExtra = All.HasExtra[Entry];                                       \
    _Pragma("unroll 1") for (int I = threadIdx.x; I < N; I += 32) {            \
      ++Data[I];                                                               \
      if (HasExtra)                                                            \
        ++Extra[I];                                                            \
    }                                                                          \
  }

// CHECK-LABEL: .entry of_block(
// CHECK-COUNT-2: "nounroll"
WITH_OPTIONS(of_block, blockIdx.y)

// CHECK-LABEL: .entry of_thread(
// CHECK: "nounroll"
WITH_OPTIONS(of_thread, threadIdx.y)

// CHECK-LABEL: .entry choices(
// CHECK-COUNT-2: "nounroll"
extern "C" __global__ void choices(float *Data, bool Clamps, int N) {
#pragma unroll 1
  for (int I = threadIdx.x; I < N; I += 128)
    for (int Item = 0; Item < 128; Item += 32)
      Data[I + Item] = Clamps && Data[I + Item] < 0 ? 0 : Data[I + Item] + 1;
}

// A test that differs between threads stays in both copies.
// CHECK-LABEL: .entry mixed(
// CHECK-COUNT-2: "nounroll"
KERNEL(mixed, Extra, if (threadIdx.x == 0) Data[-I] = 0)

// CHECK-LABEL: .entry from_memory(
// CHECK-COUNT-2: "nounroll"
extern "C" __global__ void from_memory(int *Data, int *Extra, int N) {
  bool HasExtra = Data[-1 - int(blockIdx.x)];
#pragma unroll 1
  for (int I = threadIdx.x; I < N; I += 32) {
    ++Data[I];
    if (HasExtra)
      ++Extra[I];
  }
}
