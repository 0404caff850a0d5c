// What is computed again may be a step of a later repeat, and so may a pointer
// with a constant offset.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t

__device__ unsigned fetch(const void *From) {
  unsigned Value;
  asm volatile("ld.b32 %0, [%1];" : "=r"(Value) : "l"(From));
  return Value;
}

constexpr int Count = 40;

// The last address is not made before the loop.
// CHECK-LABEL: .entry offsets(
// CHECK-NOT:   add.s64 {{.*}}, 2496;
// CHECK:       "nounroll"
extern "C" __global__ void __launch_bounds__(1024, 1)
    offsets(unsigned *Data, int N) {
  const unsigned *Row = Data + threadIdx.x * N;
  unsigned Sum = 0;
  auto Step = [&] {
#pragma unroll
    for (int I = 0; I < Count; ++I)
      Sum = Sum * 3 + fetch(Row + 16 * I);
    __syncthreads();
  };
#pragma unroll 1
  for (int Round = 0; Round < N; ++Round)
    Step();
  Step();
  Data[threadIdx.x] = Sum;
}

// No repeat is left before the loop, to be held through it.
// CHECK-LABEL: .entry swizzles(
// CHECK-NOT:   // copy
// CHECK:       "nounroll"
// CHECK:       // copy
extern "C" __global__ void __launch_bounds__(1024, 1)
    swizzles(unsigned *Data, unsigned Key) {
  unsigned Sum = 0, Row = threadIdx.x / 8 * 288 + threadIdx.y;
  auto Step = [&](unsigned Mask) {
#pragma unroll
    for (int I = 0; I < Count; ++I)
      Sum = Sum * 3 + fetch(Data + ((Row + 8 * I) ^ Mask));
    __syncthreads();
  };
  Step(threadIdx.z);
#pragma unroll 1
  for (int Round = 0; Round < 100; ++Round)
    Step(Key);
  if (Key & 1)
    Step(Key);
  if (Key & 2)
    Step(Key);
  if (Key & 4)
    Step(Key);
  if (Key & 8)
    Step(Key);
  Step(Key);
  Data[threadIdx.x] = Sum;
}

struct Block {
  short Parts[17];
};

// The rows' numbers are held in 32 bits.
// CHECK-LABEL: .entry blocks(
// CHECK:       "nounroll"
// CHECK-NOT:   {{(mad|mul)}}.lo.s64
// CHECK:       ret;
extern "C" __global__ void __launch_bounds__(1024, 1)
    blocks(unsigned *Out, const Block *In, int Last, int Pitch) {
  unsigned Sum = 0;
#pragma unroll 1
  for (int Round = 0; Round < Pitch; ++Round) {
#pragma unroll
    for (int I = 0; I < Count; ++I)
      Sum =
          Sum * 3 + fetch(In + Round + min(I + int(threadIdx.y), Last) * Pitch);
    __syncthreads();
  }
  Out[threadIdx.x] = Sum;
}
