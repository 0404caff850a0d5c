// A load is read-only if __restrict__ keeps it apart from all the writes.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t

// CHECK-LABEL: .entry writesPromise(
// CHECK-COUNT-2: ld.global.nc
extern "C" __global__ void writesPromise(int *__restrict__ Out, int *In) {
  Out[0] = In[threadIdx.x];
  Out[9] = In[3];
}

// CHECK-LABEL: .entry testsAlignment(
// CHECK-COUNT-2: ld.global.nc
extern "C" __global__ void testsAlignment(int *Out, int *__restrict__ In) {
  Out[0] = In[threadIdx.x];
  if (reinterpret_cast<size_t>(In) % 16 == 0)
    Out[9] = In[3];
}

// CHECK-LABEL: .entry oneWriteLacks(
// CHECK-NOT: ld.global.nc
extern "C" __global__ void oneWriteLacks(int *__restrict__ Out, int *More,
                                         int *In) {
  Out[0] = In[threadIdx.x];
  *More = In[3];
}

// CHECK-LABEL: .entry swapsBuffers(
// CHECK-NOT: ld.global.nc
extern "C" __global__ void swapsBuffers(int *__restrict__ Odd,
                                        int *__restrict__ Even, int Steps) {
  for (int I = 0; I < Steps; ++I) {
    (I % 2 ? Odd : Even)[threadIdx.x] = (I % 2 ? Even : Odd)[threadIdx.x + 1];
    __syncthreads();
  }
}

// CHECK-LABEL: .entry signals(
// CHECK-NOT: ld.global.nc
extern "C" __global__ void signals(int *__restrict__ Flag, int *In) {
  while (atomicAdd(Flag, 0) == 0) {
  }
  Flag[1] = *In;
}

// CHECK-LABEL: .entry keepsAlias(
// CHECK-NOT: ld.global.nc
extern "C" __global__ void keepsAlias(int *__restrict__ Out, int **Table) {
  Table[threadIdx.x] = Out;
  *Out = *Table[0] + 1;
}

// These stay plain, or ptxas would move each down to its store.
// CHECK-LABEL: .entry comeFirst(
// CHECK-NOT: ld.global.nc
extern "C" __global__ void comeFirst(int *__restrict__ Out,
                                     const int *__restrict__ In, int N) {
  int Values[4];
  for (int K = 0, I = threadIdx.x; K < 4; ++K, I += blockDim.x)
    if (I < N)
      Values[K] = In[I];
  for (int K = 0, I = threadIdx.x; K < 4; ++K, I += blockDim.x)
    if (I < N)
      Out[I] = 3 * Values[K];
}

// The test that ends a kernel early makes no load a guarded one.
// CHECK-LABEL: .entry endsEarly(
// CHECK:       ld.global.nc
extern "C" __global__ void endsEarly(float *__restrict__ Out,
                                     const float *__restrict__ In,
                                     unsigned Size) {
  if (threadIdx.x >= Size)
    return;
  Out[threadIdx.x] = In[threadIdx.x];
}

// LLVM gives up on a parameter whose value is stored.
// CHECK-LABEL: .entry reported(
// CHECK: ld.global.nc
extern "C" __global__ void reported(const long *__restrict__ In, int *Count,
                                    const long **Faults) {
  if (In[threadIdx.x])
    Faults[atomicAdd(Count, 1)] = In + threadIdx.x;
}
