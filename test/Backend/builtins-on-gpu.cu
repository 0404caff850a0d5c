// The builtins that involve other threads or memory give what nvcc's give.
// scripts/math-check covers those that one thread can call alone.
// REQUIRES: gpu
// RUN: %nvcc -arch=native -I%{kernels} %s -o %t && %t > %t.ours
// RUN: %{real-nvcc} -arch=native -I%{kernels} %s -o %t && %t > %t.theirs
// RUN: diff %t.theirs %t.ours && FileCheck %s < %t.ours
// CHECK: PASS

#include "check.h"
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cstring>
#include <cuda_fp16.h>
#include <cuda_pipeline_primitives.h>
#include <mma.h>

namespace cg = cooperative_groups;
using Word = unsigned long long;
constexpr int Threads = 64, Blocks = 4, Size = Threads * Blocks, Rows = 128;
constexpr unsigned All = 0xffffffff;

/// Keeps each thread's results, in a row for each use of PUT.
struct Log {
  Word *Results;
  template <typename T> __device__ void put(int Row, const T &Value) const {
    Word Words[(sizeof(T) + 7) / 8] = {};
    memcpy(Words, &Value, sizeof(T));
    Word &Hash = Results[Row * Size + blockIdx.x * Threads + threadIdx.x];
    for (Word Next : Words)
      Hash = Hash * 0x9e3779b97f4a7c15 + Next + 1;
  }
};
constexpr int FirstRow = __COUNTER__;
#define PUT(...) Out.put(__COUNTER__ - FirstRow, __VA_ARGS__)

template <typename T> __device__ void shuffle(Log Out, T Value, int Lane) {
  for (int Width : {32, 8}) {
    PUT(__shfl_sync(All, Value, Lane, Width));
    PUT(__shfl_up_sync(All, Value, 3, Width));
    PUT(__shfl_down_sync(All, Value, 5, Width));
    PUT(__shfl_xor_sync(All, Value, 6, Width));
  }
}

template <typename T> __device__ void match(Log Out, T Value) {
#if __CUDA_ARCH__ >= 700
  int Same = 7;
  PUT(__match_any_sync(All, Value));
  PUT(__match_all_sync(All, Value, &Same));
  PUT(Same);
#endif
}

__global__ void warps(Log Out, const unsigned *In) {
  unsigned X = In[blockIdx.x * Threads + threadIdx.x];
  unsigned Mask = threadIdx.x % 2 ? 0xaaaaaaaa : 0x55555555;
  shuffle(Out, X, X % 40);
  shuffle(Out, Word(X) * X, X % 40);
  shuffle(Out, float(X), X % 40);
  shuffle(Out, double(X), X % 40);
  shuffle(Out, __floats2half2_rn(X % 99, X % 7), X % 40);
  for (unsigned Test : {X & 4, X | 2, 0U, X % 32 == 0 ? 256U : 0U}) {
    PUT(__all_sync(All, Test));
    PUT(__any_sync(All, Test));
    PUT(__uni_sync(All, Test));
    PUT(__ballot_sync(Mask, Test));
    PUT(__syncthreads_count(Test));
    PUT(__syncthreads_and(Test));
    PUT(__syncthreads_or(Test));
    match(Out, Test);
    match(Out, Word(Test) << 32);
    match(Out, float(Test));
  }
  PUT(__activemask());
  PUT(__fns(X, X % 32, int(X >> 8) % 5 - 2));
#if __CUDA_ARCH__ >= 800
  PUT(__reduce_add_sync(Mask, X));
  PUT(__reduce_add_sync(Mask, int(X)));
  PUT(__reduce_min_sync(Mask, X));
  PUT(__reduce_min_sync(Mask, int(X)));
  PUT(__reduce_max_sync(Mask, X));
  PUT(__reduce_max_sync(Mask, int(X)));
  PUT(__reduce_and_sync(Mask, X | X << 1 | X << 2));
  PUT(__reduce_or_sync(Mask, X & X << 1 & X << 2));
  PUT(__reduce_xor_sync(Mask, X));
#endif
  auto Tile = cg::tiled_partition<16>(cg::this_thread_block());
  PUT(cg::reduce(Tile, int(X), cg::less<int>()));
  PUT(cg::inclusive_scan(Tile, X));
  PUT(cg::binary_partition(Tile, X & 1).thread_rank());
}

/// Every thread of a block updates one word, by operations that commute.
template <typename T> __device__ void contend(Log Out, T *Place, T X) {
#define AFTER(...)                                                             \
  do {                                                                         \
    if (threadIdx.x == 0)                                                      \
      *Place = X;                                                              \
    __syncthreads();                                                           \
    __VA_ARGS__;                                                               \
    __syncthreads();                                                           \
    PUT(*Place);                                                               \
    __syncthreads();                                                           \
  } while (false)
  AFTER(atomicAdd(Place, X));
#if __CUDA_ARCH__ >= 700
  AFTER(atomicAdd_block(Place, X));
  AFTER(atomicAdd_system(Place, X));
  AFTER(__nv_atomic_add(Place, X, __NV_ATOMIC_SEQ_CST));
  AFTER(
      __nv_atomic_sub(Place, X, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_BLOCK));
  if constexpr (std::is_integral_v<T>) {
    AFTER(atomicMin(Place, X));
    AFTER(atomicMax_block(Place, X));
    AFTER(atomicXor_system(Place, X));
    AFTER(for (T Old = 0, Seen; (Seen = atomicCAS(Place, Old, Old + X)) != Old;)
              Old = Seen);
    AFTER(__nv_atomic_min(Place, X, __NV_ATOMIC_RELAXED,
                          __NV_THREAD_SCOPE_DEVICE));
    AFTER(__nv_atomic_max(Place, X, __NV_ATOMIC_ACQUIRE));
    AFTER(__nv_atomic_xor(Place, X, __NV_ATOMIC_ACQ_REL,
                          __NV_THREAD_SCOPE_DEVICE));
    T *Own = Place + 1 + threadIdx.x, Expected = X ^ (X & 1);
    __nv_atomic_store_n(Own, X, __NV_ATOMIC_RELEASE);
    PUT(__nv_atomic_compare_exchange_n(
        Own, &Expected, T(5), false, __NV_ATOMIC_ACQ_REL, __NV_ATOMIC_ACQUIRE));
    PUT(Expected);
    PUT(__nv_atomic_fetch_or(Own, T(0x30), __NV_ATOMIC_RELAXED));
    PUT(__nv_atomic_fetch_and(Own, T(~2), __NV_ATOMIC_RELAXED));
    PUT(__nv_atomic_exchange_n(Own, T(9), __NV_ATOMIC_SEQ_CST));
    PUT(__nv_atomic_load_n(Own, __NV_ATOMIC_ACQUIRE));
    __syncthreads();
  }
#endif
}

__global__ void atomics(Log Out, const unsigned *In, Word *Global) {
  __shared__ Word Shared[2 * Threads];
  unsigned X = In[blockIdx.x * Threads + threadIdx.x];
  for (Word *Place : {&Shared[0], Global + 2 * Threads * blockIdx.x}) {
    contend(Out, reinterpret_cast<int *>(Place), int(X));
    contend(Out, reinterpret_cast<unsigned *>(Place), X);
    contend(Out, Place, Word(X) * X);
    contend(Out, reinterpret_cast<float *>(Place), float(X % 1000));
  }
}

__constant__ unsigned Constant[1];

__global__ void memory(Log Out, const unsigned *In) {
  __shared__ __align__(16) unsigned Shared[4 * Threads];
  unsigned Local[1] = {In[threadIdx.x]};
  const unsigned *Places[] = {In, Shared, Constant, Local};
  const unsigned *Place = Places[In[threadIdx.x] % 4];
  PUT(__isGlobal(Place));
  PUT(__isShared(Place));
  PUT(__isConstant(Place));
  PUT(__isLocal(Place));
  PUT(__cvta_shared_to_generic(__cvta_generic_to_shared(Shared)) == Shared);
  PUT(__cvta_global_to_generic(__cvta_generic_to_global(In)) == In);
  for (int Bytes : {4, 8, 16}) {
    __pipeline_memcpy_async(Shared + 4 * threadIdx.x, In + 4 * threadIdx.x,
                            Bytes, Bytes / 4);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    for (int I = 0; I < Bytes / 4; ++I)
      PUT(Shared[4 * threadIdx.x + I]);
  }
  unsigned Count = 1 + Local[0] % 9, *Heap = new unsigned[Count];
  memset(Heap, threadIdx.x, 4 * Count);
  memcpy(Heap, In, 3 * Count);
  for (unsigned I = 0; I < Count; ++I)
    PUT(Heap[I]);
  delete[] Heap;
  void *Aligned = __nv_aligned_device_malloc(Count, 512);
  PUT(size_t(Aligned) % 512);
  free(Aligned);
}

#if __CUDA_ARCH_LIST__ >= 900
__global__ void __cluster_dims__(2) clusters(Log Out, const unsigned *In) {
  __shared__ unsigned Shared[Threads];
  cg::cluster_group Cluster = cg::this_cluster();
  Shared[threadIdx.x] = In[blockIdx.x * Threads + threadIdx.x];
  Cluster.sync();
  unsigned *Other = Cluster.map_shared_rank(Shared, Cluster.block_rank() ^ 1);
  PUT(Other[threadIdx.x]);
  PUT(Cluster.query_shared_rank(Other));
  PUT(__isClusterShared(Other) + 2 * __isCtaShared(Other));
  PUT(Cluster.dim_blocks());
  PUT(Cluster.block_index());
  PUT(__clusterIdx());
  PUT(__clusterGridDimInClusters());
  PUT(__clusterDimIsSpecified() + 2 * __clusterSizeInBlocks());
  Cluster.sync();
  atomicAdd(Other + threadIdx.x % 4, threadIdx.x);
  Cluster.sync();
  PUT(Shared[threadIdx.x]);
}
#endif

#if __CUDA_ARCH_LIST__ >= 720
template <int M, int N, typename T, typename Sum>
__device__ void multiply(Log Out, const unsigned *In) {
  using namespace nvcuda::wmma;
  __shared__ __align__(32) T Operands[512];
  __shared__ __align__(32) Sum Product[2][256];
  for (int I = threadIdx.x; I < 512; I += Threads)
    Operands[I] = T(int(In[I / 2] >> I % 2 * 8) % 8);
  __syncthreads();
  fragment<matrix_a, M, N, 16, T, row_major> A;
  fragment<matrix_b, M, N, 16, T, col_major> B;
  fragment<accumulator, M, N, 16, Sum> C;
  load_matrix_sync(A, Operands, 16);
  load_matrix_sync(B, Operands, 16);
  fill_fragment(C, Sum(1));
  mma_sync(C, A, B, C);
  store_matrix_sync(Product[threadIdx.x / 32], C, M, mem_col_major);
  __syncthreads();
  for (int I = threadIdx.x; I < 256; I += Threads)
    PUT(Product[0][I]);
}

__global__ void matrices(Log Out, const unsigned *In) {
  multiply<16, 16, half, float>(Out, In);
  multiply<32, 8, half, half>(Out, In);
  multiply<8, 32, signed char, int>(Out, In);
}
#endif

struct Textures {
  cudaTextureObject_t Line, Plane, Volume, Layers, Cube, Bytes, Levels;
  cudaSurfaceObject_t Surface;
};

__global__ void textures(Log Out, const unsigned *In, Textures T) {
  int I = blockIdx.x * Threads + threadIdx.x;
  float X = In[I] % 1000 / 60.0f, Y = In[I] % 999 / 60.0f,
        Z = In[I] % 97 / 9.0f;
  PUT(tex1D<float4>(T.Line, X));
  PUT(tex2D<float>(T.Plane, X, Y));
  PUT(tex2D<float2>(T.Plane, X, Y));
  PUT(tex2D<float4>(T.Plane, X, Y));
  PUT(tex2Dgather<float4>(T.Plane, X, Y, I % 4));
  PUT(tex3D<float4>(T.Volume, X, Y, Z));
  PUT(tex2DLayered<float4>(T.Layers, X, Y, I % 6));
  PUT(texCubemap<float4>(T.Cube, X - 8, Y - 8, Z - 5));
  PUT(tex1Dfetch<uchar4>(T.Bytes, I));
  PUT(tex1Dfetch<char2>(T.Bytes, I));
  PUT(tex1Dfetch<int>(T.Bytes, I));
  PUT(tex2DLod<float4>(T.Levels, X / 16, Y / 16, Z / 9));
  PUT(tex2DGrad<float4>(T.Levels, X / 16, Y / 16, {Z / 70, 0}, {0, X / 99}));
#if __CUDA_ARCH__ >= 600
  bool Resident = false;
  PUT(tex2D<float4>(T.Plane, X, Y, &Resident));
  PUT(tex2Dgather<float4>(T.Plane, X, Y, &Resident, 2));
  PUT(Resident);
#endif
  int Column = I % 20 * 16, Row = I / 20;
  PUT(surf2Dread<float4>(T.Surface, Column, Row, cudaBoundaryModeClamp));
  PUT(surf2Dread<ushort2>(T.Surface, Column + 4, Row, cudaBoundaryModeZero));
  PUT(surf2Dread<char>(T.Surface, Column + 1, Row, cudaBoundaryModeZero));
}

__global__ void paint(const unsigned *In, cudaSurfaceObject_t Surface) {
  int I = blockIdx.x * Threads + threadIdx.x;
  float X = In[I] % 1000;
  surf2Dwrite(float4{X, -X, 2 * X, 1}, Surface, I % 16 * 16, I / 16);
}

static cudaTextureObject_t textureOf(const cudaResourceDesc &Resource) {
  cudaTextureDesc Sampling = {};
  if (Resource.resType != cudaResourceTypeLinear)
    Sampling.filterMode = Sampling.mipmapFilterMode = cudaFilterModeLinear;
  Sampling.normalizedCoords =
      Resource.resType == cudaResourceTypeMipmappedArray;
  Sampling.maxMipmapLevelClamp = 1;
  cudaTextureObject_t Texture = 0;
  CHECK(cudaCreateTextureObject(&Texture, &Resource, &Sampling, nullptr));
  return Texture;
}

static void fill(cudaArray_t Array, size_t Width, size_t Height, size_t Depth) {
  auto Values = randomValues<float>(4 * Width * Height * Depth, -9, 9);
  cudaMemcpy3DParms Copy = {};
  Copy.srcPtr = {Values.data(), Width * sizeof(float4), Width, Height};
  Copy.dstArray = Array;
  Copy.extent = {Width, Height, Depth};
  Copy.kind = cudaMemcpyHostToDevice;
  CHECK(cudaMemcpy3D(&Copy));
}

static cudaResourceDesc array(size_t Height, size_t Depth, unsigned Flags = 0) {
  cudaResourceDesc Resource = {cudaResourceTypeArray};
  auto Format = cudaCreateChannelDesc<float4>();
  CHECK(cudaMalloc3DArray(&Resource.res.array.array, &Format,
                          {16, Height, Depth}, Flags));
  fill(Resource.res.array.array, 16, Height + !Height, Depth + !Depth);
  return Resource;
}

static Textures makeTextures(unsigned *In) {
  cudaResourceDesc Bytes = {cudaResourceTypeLinear};
  Bytes.res.linear = {In, cudaCreateChannelDesc<uchar4>(), 4 * Size};
  cudaResourceDesc Levels = {cudaResourceTypeMipmappedArray};
  auto Format = cudaCreateChannelDesc<float4>();
  CHECK(cudaMallocMipmappedArray(&Levels.res.mipmap.mipmap, &Format,
                                 {16, 16, 0}, 2));
  for (int Number : {0, 1}) {
    cudaArray_t Level = nullptr;
    CHECK(cudaGetMipmappedArrayLevel(&Level, Levels.res.mipmap.mipmap, Number));
    fill(Level, 16 >> Number, 16 >> Number, 1);
  }
  Textures Made = {textureOf(array(0, 0)),
                   textureOf(array(16, 0, cudaArrayTextureGather)),
                   textureOf(array(16, 8)),
                   textureOf(array(16, 6, cudaArrayLayered)),
                   textureOf(array(16, 6, cudaArrayCubemap)),
                   textureOf(Bytes),
                   textureOf(Levels)};
  cudaResourceDesc Canvas = array(16, 0, cudaArraySurfaceLoadStore);
  CHECK(cudaCreateSurfaceObject(&Made.Surface, &Canvas));
  return Made;
}

int main() {
  requireGpu();
  DeviceArray<unsigned> In(randomValues<unsigned>(Size, 0, 4294967296.0));
  DeviceArray<Word> Results(Rows * Size), Scratch(2 * Size);
  Log Out = {Results};
  warps<<<Blocks, Threads>>>(Out, In);
  atomics<<<Blocks, Threads>>>(Out, In, Scratch);
  memory<<<Blocks, Threads>>>(Out, In);
#if __CUDA_ARCH_LIST__ >= 720
  matrices<<<Blocks, Threads>>>(Out, In);
#endif
#if __CUDA_ARCH_LIST__ >= 900
  clusters<<<Blocks, Threads>>>(Out, In);
#endif
  Textures Made = makeTextures(In);
  paint<<<Blocks, Threads>>>(In, Made.Surface);
  textures<<<Blocks, Threads>>>(Out, In, Made);

  std::vector<Word> Words = Results.read();
  for (int Row = 0; Row < Rows; ++Row) {
    Word Hash = 0;
    for (int I = 0; I < Size; ++I)
      Hash = Hash * 0xbf58476d1ce4e5b9 + Words[Row * Size + I];
    if (Hash)
      std::printf("row %d: %llx\n", Row, Hash);
  }
  return pass();
}
