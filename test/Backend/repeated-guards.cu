// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t

// CHECK-LABEL: .entry sameTest(
// CHECK:       ld.global
// CHECK-NOT:   bra
// CHECK:       ld.global{{.*}}+384];
extern "C" __global__ void sameTest(float4 *Out, const float *In, int Rows) {
  float Sums[] = {1, 2, 3, 4};
  for (int J = 0; J < 4; ++J)
    if (threadIdx.x < Rows)
      Sums[J] += In[32 * J + threadIdx.x];
  Out[threadIdx.x] = {Sums[0], Sums[1], Sums[2], Sums[3]};
}

// All threads store between the two arms.
// CHECK-LABEL: .entry storeBetween(
// CHECK:       ld.global
// CHECK:       st.global
// CHECK:       bra
// CHECK:       ld.global
extern "C" __global__ void storeBetween(float *Out, const float *In, int Rows) {
  float Sum = 1;
  for (int J = 0; J < 2; ++J) {
    if (threadIdx.x < Rows)
      Sum += In[32 * J + threadIdx.x];
    Out[32 * J + threadIdx.x] = Sum;
  }
}

// CHECK-LABEL: .entry wholeWarp(
// CHECK:       shfl.sync
// CHECK:       bra
// CHECK:       shfl.sync
extern "C" __global__ void wholeWarp(float *Out, const float *In, int Rows) {
  float Sum = 1;
  for (int J = 0; J < 2; ++J)
    if (threadIdx.y < Rows)
      Sum += __shfl_xor_sync(~0U, In[32 * J + threadIdx.x], 1);
  *Out = Sum;
}

// The first trip's load is under the same branch on the column as the others.
// CHECK-LABEL: .entry twoTests(
// CHECK-NOT:   {{and|or}}.pred
// CHECK:       bar.sync
extern "C" __global__ void twoTests(float *Out, const float *In, size_t Rows,
                                    size_t Columns) {
  __shared__ float Tile[32][33];
  size_t X = blockIdx.x * 32ULL + threadIdx.x;
  size_t Y = blockIdx.y * 32ULL + threadIdx.y;
  for (int J = 0; J < 32; J += 8)
    if (X < Columns && Y + J < Rows)
      Tile[threadIdx.y + J][threadIdx.x] = In[(Y + J) * Columns + X];
  __syncthreads();
  X = blockIdx.y * 32ULL + threadIdx.x;
  Y = blockIdx.x * 32ULL + threadIdx.y;
  for (int J = 0; J < 32; J += 8)
    if (X < Rows && Y + J < Columns)
      Out[(Y + J) * Rows + X] = Tile[threadIdx.x][threadIdx.y + J];
}
