// __restrict__ gives read-only loads wherever it covers all of a kernel's
// writes, and nowhere else.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t
// RUN: FileCheck %s --implicit-check-not=ld.global < %t
// RUN: %nvcc -arch=sm_80 -G -cubin %s -o %t

struct Arrays {
  int *In, *Out;
};

__device__ void shift(const int *__restrict__ In, int *__restrict__ Out) {
  Out[threadIdx.x] = In[threadIdx.y];
}

// CHECK-LABEL: .entry locals(
// CHECK: ld.global.nc
extern "C" __global__ void locals(Arrays All) {
  const int *__restrict__ In = All.In;
  int *__restrict__ Out = All.Out;
  In += blockIdx.x;
  Out[threadIdx.x] = In[threadIdx.y];
}

// CHECK-LABEL: .entry helper(
// CHECK: ld.global.nc
extern "C" __global__ void helper(int *In, int *Out) {
  __syncthreads();
  shift(In, Out);
}

// CHECK-LABEL: .entry writtenBefore(
// CHECK: ld.global.b32
extern "C" __global__ void writtenBefore(int *In, int *Out) {
  In[threadIdx.z] = 1;
  shift(In, Out);
}

// CHECK-LABEL: .entry writtenAfterBlock(
// CHECK: ld.global.b32
extern "C" __global__ void writtenAfterBlock(Arrays All) {
  int Value;
  {
    const int *__restrict__ In = All.In;
    Value = In[threadIdx.y];
    All.Out[1] = 0;
  }
  All.Out[threadIdx.x] = Value;
}

// One iteration's output may be the next one's input.
// CHECK-LABEL: .entry repeated(
// CHECK: ld.global.b32
extern "C" __global__ void repeated(int *In, int *Out, int N) {
#pragma unroll 1
  for (int I = 0; I < N; ++I)
    shift(In + I, Out + I);
}

// CHECK-LABEL: .entry fenced(
// CHECK: ld.global.b32
extern "C" __global__ void fenced(int *In, int *Out) {
  __threadfence();
  shift(In, Out);
}

// CHECK-LABEL: .entry writtenThroughIt(
// CHECK: ld.global.b32
extern "C" __global__ void writtenThroughIt(Arrays All) {
  int *__restrict__ In = All.In;
  In[threadIdx.x] = In[threadIdx.y];
}

// CHECK-LABEL: .entry mixedWithOrigin(
// CHECK: ld.global.b32
extern "C" __global__ void mixedWithOrigin(int *Data) {
  const int *__restrict__ In = Data + blockIdx.x;
  Data[threadIdx.x] = In[threadIdx.y];
}

// CHECK-LABEL: .entry reassigned(
// CHECK: ld.global.b32
extern "C" __global__ void reassigned(Arrays All) {
  int *__restrict__ Pointer = All.In;
  int Value = Pointer[threadIdx.y];
  Pointer = All.Out;
  Pointer[threadIdx.x] = Value;
}

// CHECK-LABEL: .entry escapes(
// CHECK: ld.global.b32
extern "C" __global__ void escapes(Arrays All) {
  int *__restrict__ In = All.In;
  auto Bits = reinterpret_cast<size_t>(In) ^ 4 * threadIdx.x;
  *reinterpret_cast<int *>(Bits) = In[threadIdx.y];
}
