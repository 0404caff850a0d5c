// A strided loop issues the loads of four iterations before it uses the first.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t

#define GRID_LOOP for (int I = threadIdx.x; I < N; I += blockDim.x)

// CHECK-LABEL: .entry sum(
// CHECK-COUNT-4: ld.global
// CHECK:         add.f32
extern "C" __global__ void sum(const float *In, float *Out, int N) {
  float Sum = 0;
  GRID_LOOP Sum += In[I];
  *Out = Sum;
}

// The arrays may overlap, so their distance is measured first.
// CHECK-LABEL: .entry scale(
// CHECK:     sub.s64
// CHECK-NOT: st.global
// CHECK:     ld.global
// CHECK-NOT: st.global
// CHECK:     ld.global
// CHECK-NOT: st.global
// CHECK:     ld.global
// CHECK-NOT: st.global
// CHECK:     ld.global
// CHECK:     st.global
extern "C" __global__ void scale(const float *In, float *Out, int N) {
  GRID_LOOP Out[I] = 2 * In[I];
}

// A tile is filled in a few trips, which nvcc makes one after the other.
// CHECK-LABEL: .entry fill(
// CHECK:     ld.global
// CHECK-NOT: st.shared
// CHECK:     ld.global
// CHECK-NOT: st.shared
// CHECK:     ld.global
// CHECK:     st.shared
extern "C" __global__ void fill(const float *In, float *Out) {
  __shared__ float Tile[96];
  for (int I = threadIdx.x; I < 96; I += 32)
    Tile[I] = In[I];
  __syncthreads();
  *Out = Tile[threadIdx.y];
}

// A grid's first trip waits for no test, and the others come in threes.
// CHECK-LABEL:   .entry wholeGrid(
// CHECK:         bra
// CHECK-NOT:     bra
// CHECK:         st.global
// CHECK:         sub.s64
// CHECK-COUNT-3: ld.global
// CHECK-NOT:     ld.global
// CHECK-COUNT-3: st.global
extern "C" __global__ void wholeGrid(const float *In, float *Out, int N) {
  for (int I = blockIdx.x * blockDim.x + threadIdx.x; I < N;
       I += gridDim.x * blockDim.x)
    Out[I] = 2 * In[I];
}

// A grid's reduction takes seven at a time, and then three.
// CHECK-LABEL:   .entry gridSum(
// CHECK:         add.f32
// CHECK-COUNT-7: ld.global
// CHECK-NOT:     ld.global
// CHECK-COUNT-7: add.f32
// CHECK-COUNT-3: ld.global
// CHECK-NOT:     ld.global
// CHECK-COUNT-3: add.f32
extern "C" __global__ void gridSum(const float *In, float *Out, int N) {
  float Sum = 1;
  for (int I = blockIdx.x * blockDim.x + threadIdx.x; I < N;
       I += gridDim.x * blockDim.x)
    Sum += In[I];
  *Out = Sum;
}

// Guarded loads stay in place, but no test for the end separates their copies.
// CHECK-LABEL: .entry guarded_tile(
// CHECK-COUNT-5: ld.global.b32
extern "C" __global__ void guarded_tile(float *Data, int N) {
  __shared__ float Tile[1024];
  for (int I = threadIdx.x; I < 1024; I += 256)
    Tile[I] = I < N ? Data[I] : 0;
  __syncthreads();
  *Data = Tile[N];
}

// What a warp's batches of four leave over goes in a batch of two.
// CHECK-LABEL:   .entry shortRow(
// CHECK-COUNT-4: ld.global
// CHECK:         st.global
// CHECK:         ld.global
// CHECK-NOT:     st.global
// CHECK:         ld.global
// CHECK:         st.global
// CHECK:         ld.global
extern "C" __global__ void shortRow(const float *In, float *Out, int N) {
  for (int I = threadIdx.x; I < N; I += 32)
    Out[I] = 2 * In[I];
}

// One branch tells a thread that it has trips to make, and too few for a batch.
// CHECK-LABEL: .entry oneTrip(
// CHECK-NOT:   bra
// CHECK:       mul.lo.s32 %r{{[0-9]+}}, %r{{[0-9]+}}, 3;
extern "C" __global__ void oneTrip(const float *In, float *Out, int N) {
  GRID_LOOP Out[I] = 2 * In[I];
}

// So are those of an array that is read after another has been written.
// CHECK-LABEL: .entry two_updates(
// CHECK:       sub.s64
// CHECK-NOT:   st.global
// CHECK-COUNT-4: ld.global.b32
// CHECK-NOT:   st.global
// CHECK-COUNT-4: ld.global.b32
// CHECK-NOT:   ld.global
// CHECK-COUNT-8: st.global
extern "C" __global__ void two_updates(float *First, float *Second, int N) {
  GRID_LOOP {
    First[I] += 1;
    Second[I] *= 3;
  }
}

// ptxas predicates the short arm, and overlaps the unrolled loads itself.
// CHECK-LABEL: .entry sparse_row(
// CHECK:       ld.global
// CHECK-NEXT:  setp.eq.f32
// CHECK:       ret;
extern "C" __global__ void sparse_row(float *Out, const float *Row,
                                      const float *X, int Count) {
  float Sum = 0;
  for (int J = 0; J < Count; ++J)
    if (Row[J] != 0)
      Sum += Row[J] * X[J];
  *Out = Sum;
}

// In one array and with a fixed step, the loop is left with one test per round,
// which ptxas unrolls further.
// CHECK-LABEL: .entry running_sum(
// CHECK:       ld.global
// CHECK-NEXT:  st.global
// CHECK:       ld.global{{.*}}+12288];
extern "C" __global__ void running_sum(int *Data, int *Total, int Count) {
  int Sum = 0;
  for (int I = threadIdx.x; I < Count; I += 1024) {
    int Value = Data[I];
    Data[I] = Sum;
    Sum += Value;
  }
  *Total = Sum;
}

// Indices leave their registers to the values that they fetch.
// CHECK-LABEL: .entry gathers(
// CHECK-COUNT-4: ld.global.{{.}}16
// CHECK:         fma.rn.f32
extern "C" __global__ void gathers(const short *Rows, const float *Table,
                                   const float *In, float *Out, int N) {
  float Sum = 0;
  GRID_LOOP Sum += Table[Rows[I]] * In[I] + Table[Rows[I] + N] * In[I + N];
  *Out = Sum;
}

// Most threads fill two items of this tile, and only its halo takes a third.
// CHECK-LABEL:   .entry halo(
// CHECK-COUNT-3: ld.global
// CHECK-NOT:     ld.global
// CHECK:         ret;
extern "C" __global__ void halo(const float *In, float *Out) {
  __shared__ float Tile[544];
  for (int I = threadIdx.x; I < 544; I += 256)
    Tile[I] = In[I];
  __syncthreads();
  *Out = Tile[threadIdx.y];
}

// All threads read the same bodies, so this loop is only unrolled.
// CHECK-LABEL: .entry bodies(
// CHECK:       ld.global.b32 %r{{[0-9]+}}, {{\[}}[[BODY:%rd[0-9]+]]+12];
// CHECK:       add.s64 [[BODY]], [[BODY]], 16;
extern "C" __global__ void bodies(const float *In, float *Out, int N) {
  float Sum = 0;
  for (int J = 0; J < N; ++J)
    Sum += 1 / sqrtf(In[J] + threadIdx.x);
  *Out = Sum;
}

// A block that walks a row in vectors takes two trips at once.
// CHECK-LABEL: .entry vectors(
// CHECK-COUNT-2: ld.global.v4
// CHECK-NOT:     ld.global
// CHECK:         add.f32
extern "C" __global__ void vectors(const float4 *In, float *Out, int N) {
  float Sum = 0;
  GRID_LOOP {
    float4 Next = In[I];
    Sum += Next.x + Next.y + Next.z + Next.w;
  }
  *Out = Sum;
}

// Not if it has a test of their distance to make.
// CHECK-LABEL: .entry vectorsInAndOut(
// CHECK:       ld.global.v
// CHECK-NOT:   ld.global
// CHECK:       ret;
extern "C" __global__ void vectorsInAndOut(const float4 *In, float4 *Out,
                                           int N) {
  GRID_LOOP Out[I] = In[I];
}

// CHECK-LABEL: .entry exponentials(
// CHECK:       ld.global
// CHECK-NOT:   ld.global
// CHECK:       ret;
extern "C" __global__ void exponentials(const double *In, double *Out, int N) {
  double Sum = 0;
  GRID_LOOP Sum += exp(In[I]);
  *Out = Sum;
}

// A copy for each possible trip would have a test between any two loads.
// CHECK-LABEL: .entry tileUnderPragma(
// CHECK:         ld.global
// CHECK-NOT:     bra
// CHECK:         ld.global
// CHECK-NOT:     bra
// CHECK:         ld.global
extern "C" __global__ void tileUnderPragma(const float *In, float *Out) {
  __shared__ float Tile[1024];
#pragma unroll
  for (int I = threadIdx.x; I < 1024; I += 256)
    Tile[I] = In[I];
  __syncthreads();
  *Out = Tile[blockIdx.x];
}

// A batch with a 64-bit index makes one test, of a limit that covers its step.
// CHECK-LABEL: .entry wide(
// CHECK:       mov.b64 [[LIMIT:%rd[0-9]+]], %rd{{[0-9]+}}; // copy 0
// CHECK:       setp.ge.u64 [[SHORT:%p[0-9]+]], {{.*}}, [[LIMIT]];
// CHECK-NEXT:  @[[SHORT]] bra
extern "C" __global__ void wide(const float *In, float *Out, long N) {
  float Sum = 0;
  for (long I = threadIdx.x; I < N; I += blockDim.x)
    Sum += In[I];
  *Out = Sum;
}

// A grid with a signed index reduces a function of one word in a first trip,
// fives, twos and ones.
// CHECK-LABEL: .entry fives(
// CHECK-COUNT-9: ld.global
// CHECK-NOT:     ld.global
// CHECK:         ret;
extern "C" __global__ void fives(const float *In, float *Out, long N) {
  float Sum = 0;
  for (long I = threadIdx.x; I < N; I += long(blockDim.x) * gridDim.x)
    Sum += tanhf(In[I]);
  *Out = Sum;
}
