// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t

#define FUNCTION extern "C" __device__ __noinline__ float
extern __shared__ float Tile[];

// A function's pointer has the state space that all its calls pass.
// CHECK-LABEL: .func {{.*}}inner(
// CHECK:       ld.shared
FUNCTION inner(const float *From, int I) { return From[I]; }
// CHECK-LABEL: .func {{.*}}outer(
// CHECK-DAG:   ld.global
// CHECK-DAG:   ld.shared
FUNCTION outer(const float *Near, const float *Far, int I) {
  return Near[I] + Far[I] + inner(Near + 1, I);
}
// CHECK-LABEL: .func {{.*}}either(
// CHECK:       ld.b32
FUNCTION either(const float *From, int I) { return From[I]; }

// A struct is passed in registers.
struct Block {
  float Items[16];
};
FUNCTION total(Block All) {
  float Sum = 0;
  for (float Item : All.Items)
    Sum += Item;
  return Sum;
}

// CHECK-LABEL: .entry calls(
// CHECK-NOT:   .local
extern "C" __global__ void calls(float *Data, int I) {
  Block Own;
  for (int J = 0; J < 16; ++J)
    Own.Items[J] = Data[J * I] * 2;
  *Data = outer(Tile + threadIdx.x, Data, I) + either(Tile, I) +
          either(Data, I) + total(Own);
}

// A load through a parameter does not read shared memory.
// CHECK-LABEL: .entry sums(
// CHECK:       st.shared
// CHECK-NOT:   st.shared
// CHECK:       bar.sync
extern "C" __global__ void sums(float *Data) {
  Tile[threadIdx.x] = 0;
  for (int J = 0; J < 8; ++J)
    Tile[threadIdx.x] += Data[J * 256 + threadIdx.x];
  __syncthreads();
  Data[threadIdx.x] = Tile[threadIdx.x ^ 1];
}

// A pointer that is looked up may.
// CHECK-LABEL: .entry unknown(
// CHECK:       st.shared
// CHECK:       ld.b32
// CHECK:       st.shared
extern "C" __global__ void unknown(float *volatile *Places) {
  Places[0] = Tile;
  float *Place = Places[threadIdx.x];
  Tile[threadIdx.x] = 1;
  Tile[threadIdx.x] = *Place + 1;
}

// An optional array stays global in the loop's copy that reads it.
struct Options {
  const float *Weights;
};
__device__ __forceinline__ float weigh(const float *Weights, const int *Keys,
                                       int N) {
  float Sum = 0;
  for (int I = threadIdx.x; I < N; I += 64)
    if (int Key = Keys[I]; Key != 7)
      Sum += Weights ? Weights[Key] : 1;
  return Sum;
}
// CHECK-LABEL: .entry optional(
// CHECK-NOT:   ld.b32
// CHECK:       ld.global.nc
// CHECK-NOT:   ld.b32
extern "C" __global__ void optional(const float *__restrict__ Weights,
                                    const int *Keys, float *Out, int N) {
  Out[threadIdx.x] = weigh(Weights, Keys, N);
}
// CHECK-LABEL: .entry member(
// CHECK-NOT:   ld.b32
extern "C" __global__ void member(Options Given, const int *Keys, float *Out,
                                  int N) {
  Out[threadIdx.x] = weigh(Given.Weights, Keys, N);
}
