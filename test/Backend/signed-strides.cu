// nvcc unrolls a loop whose signed index has a signed step. So a batch is made
// of it even if no load can go ahead, and under a pragma.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t

#define EACH(I) for (int I = threadIdx.x, Step = blockDim.x; I < N; I += Step)

// One test ends the batch.
// CHECK-LABEL:   .entry computes(
// CHECK-COUNT-4: ex2
// CHECK:         setp
// CHECK-NOT:     setp
// CHECK:         bra
extern "C" __global__ void computes(float *Out, int N) {
  float Sum = 0;
  EACH(I) Sum += __expf(I);
  *Out = Sum;
}

// CHECK-LABEL:   .entry guarded(
// CHECK-COUNT-5: ld.global
extern "C" __global__ void guarded(float *Out, const float *In, int N) {
  float Sum = 0;
  EACH(I) if (I & N) Sum += In[I];
  *Out = Sum;
}

// CHECK-LABEL: .entry counted(
// CHECK:       ld.global
// CHECK-NOT:   bra
// CHECK:       ld.global
// CHECK-NOT:   bra
// CHECK:       ld.global
// CHECK-NOT:   ld.global
// CHECK:       bra
extern "C" __global__ void counted(float *Out, const float *In, int N) {
  float Sum = 0;
#pragma unroll 3
  EACH(I) Sum += In[I];
  *Out = Sum;
}

// CHECK-LABEL:   .entry bare(
// CHECK-COUNT-5: ld.global
extern "C" __global__ void bare(float *Out, const float *In, int N) {
  float Sum = 0;
#pragma unroll
  EACH(I) Sum += In[I];
  *Out = Sum;
}

// CHECK-LABEL: .entry once(
// CHECK:       ld.global
// CHECK-NOT:   ld.global
// CHECK:       ret;
extern "C" __global__ void once(float *Out, const float *In, int N) {
  float Sum = 0;
#pragma unroll 1
  EACH(I) Sum += In[I];
  *Out = Sum;
}

// A constant block size makes a grid's size too: a first trip, then 7, 3 and 1.
// CHECK-LABEL:    .entry knownBlock(
// CHECK-COUNT-12: ld.global
extern "C" __global__ void knownBlock(float *Out, const float *In, int N) {
  float Sum = 0;
  for (int I = blockIdx.x * 256 + threadIdx.x; I < N; I += gridDim.x * 256)
    Sum += In[I];
  *Out = Sum;
}

// Only a block of one thread would make all 64 trips, and most make one.
// CHECK-LABEL:   .entry smallTile(
// CHECK:         ld.global
// CHECK-NOT:     ld.global
// CHECK:         ret;
extern "C" __global__ void smallTile(float *Out, const float *In) {
  __shared__ float Tile[64];
#pragma unroll
  for (int I = threadIdx.x; I < 64; I += blockDim.x)
    Tile[I] = In[I];
  __syncthreads();
  *Out = Tile[threadIdx.y];
}

// CHECK-LABEL: .entry unbatched(
// CHECK:       st.global
// CHECK-NOT:   st.global
// CHECK:       ret;
extern "C" __global__ void unbatched(float *Out) {
#pragma unroll
  for (int I = 63 - threadIdx.x; I >= 0; I -= blockDim.x)
    Out[I] = 0;
}

#define WIDE(I)                                                                \
  for (long I = long(blockIdx.x) * blockDim.x + threadIdx.x; I < N;            \
       I += long(blockDim.x) * gridDim.x)

// A signed reduction makes no first trip alone: 8, 3 and 1.
// CHECK-LABEL:    .entry words(
// CHECK:          ld.global
// CHECK-NOT:      add.f32
// CHECK:          ld.global
// CHECK-COUNT-10: ld.global
// CHECK-NOT:      ld.global
// CHECK:          ret;
extern "C" __global__ void words(float *Out, const float *In, long N) {
  float Sum = 0;
  WIDE(I) Sum += In[I];
  *Out = Sum;
}

// CHECK-LABEL:   .entry vectors(
// CHECK:         ld.global
// CHECK-NOT:     bra
// CHECK:         ld.global
// CHECK-COUNT-3: ld.global
// CHECK-NOT:     ld.global
// CHECK:         ret;
extern "C" __global__ void vectors(float *Out, const float4 *In, long N) {
  float Sum = 0;
  WIDE(I) {
    float4 Next = In[I];
    Sum += Next.x * Next.y + Next.z * Next.w;
  }
  *Out = Sum;
}

// A batch of 64-bit addresses leaves no room for the division's slow path.
// CHECK-LABEL: .entry dividedRow(
// CHECK:       ld.global
// CHECK-NOT:   ld.global
// CHECK:       ret;
extern "C" __global__ void dividedRow(float *Row, float Sum, long N) {
  __syncthreads();
  for (long I = threadIdx.x; I < N; I += blockDim.x)
    Row[I] /= Sum;
}

// Copies that are no batch each test for the end, and no division counts them.
// CHECK-LABEL:   .entry uncounted(
// CHECK-NOT:     div.
// CHECK-COUNT-4: ld.volatile
// CHECK-NOT:     ld.volatile
// CHECK:         ret;
extern "C" __global__ void uncounted(volatile float *P, int N) {
  float Sum = 0;
#pragma unroll 4
  for (int I = threadIdx.x; I < N; I += int(blockDim.x))
    Sum += P[I];
  *P = Sum;
}

// A chunk's length tells whether a batch may fit, and not its end.
// CHECK-LABEL: .entry chunk(
// CHECK-DAG:   ld.param.b32 [[FIRST:%r[0-9]+]], [chunk_param_2];
// CHECK-DAG:   ld.param.b32 [[END:%r[0-9]+]], [chunk_param_3];
// CHECK:       sub.s32 {{.*}}, [[END]], [[FIRST]];
extern "C" __global__ void chunk(float *Out, const float *In, int First,
                                 int End) {
  for (int I = First + threadIdx.x; I < End; I += blockDim.x)
    Out[I] = In[I] + 1;
}
