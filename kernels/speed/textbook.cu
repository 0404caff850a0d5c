// The classic kernels in the forms that courses and libraries' examples teach.

#include "speed.h"
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_fp16.h>
#include <mma.h>

namespace cg = cooperative_groups;

constexpr int Size = 1 << 24;

__global__ void sumVolatile(const float *In, float *Out, unsigned N) {
  __shared__ float Sums[256];
  unsigned T = threadIdx.x;
  float Sum = 0;
  for (unsigned I = blockIdx.x * 512 + T; I < N; I += 512 * gridDim.x)
    Sum += In[I] + In[I + 256];
  Sums[T] = Sum;
  __syncthreads();
  for (unsigned Step = 128; Step > 32; Step /= 2) {
    if (T < Step)
      Sums[T] += Sums[T + Step];
    __syncthreads();
  }
  if (T < 32) {
    volatile float *Shared = Sums;
    for (unsigned Step = 32; Step > 0; Step /= 2) {
      float Next = Shared[T] + Shared[T + Step];
      __syncwarp();
      Shared[T] = Next;
      __syncwarp();
    }
  }
  if (T == 0)
    Out[blockIdx.x] = Sums[0];
}

CASE(sum_volatile) {
  RandomArray<float> In(2 * Size), Out(1024);
  measure(Out, [&] { sumVolatile<<<1024, 256>>>(In, Out, 2 * Size); });
}

__global__ void sumInterleaved(const int *In, int *Out) {
  extern __shared__ int Parts[];
  unsigned T = threadIdx.x;
  Parts[T] = In[blockIdx.x * blockDim.x + T];
  __syncthreads();
  for (unsigned Step = 1; Step < blockDim.x; Step *= 2) {
    if (T % (2 * Step) == 0)
      Parts[T] += Parts[T + Step];
    __syncthreads();
  }
  if (T == 0)
    Out[blockIdx.x] = Parts[0];
}

CASE(sum_interleaved) {
  RandomArray<int> In(Size, 0, 100), Out(Size / 256);
  measure(Out, [&] { sumInterleaved<<<Size / 256, 256, 1024>>>(In, Out); });
}

__global__ void normOfGroups(const double *In, double *Out, size_t N) {
  auto Grid = cg::this_grid();
  auto Warp = cg::tiled_partition<32>(cg::this_thread_block());
  double Sum = 0;
  for (size_t I = Grid.thread_rank(); I < N; I += Grid.size())
    Sum += In[I] * In[I];
  Sum = cg::reduce(Warp, Sum, cg::plus<double>());
  if (Warp.thread_rank() == 0)
    Out[Grid.thread_rank() / 32] = Sum;
}

CASE(norm_groups) {
  RandomArray<double> In(Size), Out(2048 * 8);
  measure(Out, [&] { normOfGroups<<<2048, 256>>>(In, Out, Size); });
}

__global__ void scanInTree(const int *In, int *Out, int N) {
  extern __shared__ int Tree[];
  int T = threadIdx.x, Base = blockIdx.x * N, Step = 1;
  Tree[2 * T] = In[Base + 2 * T];
  Tree[2 * T + 1] = In[Base + 2 * T + 1];
  for (int Active = N >> 1; Active > 0; Active >>= 1, Step *= 2) {
    __syncthreads();
    if (T < Active)
      Tree[Step * (2 * T + 2) - 1] += Tree[Step * (2 * T + 1) - 1];
  }
  if (T == 0)
    Tree[N - 1] = 0;
  for (int Active = 1; Active < N; Active *= 2) {
    Step >>= 1;
    __syncthreads();
    if (T < Active) {
      int Left = Step * (2 * T + 1) - 1, Right = Step * (2 * T + 2) - 1;
      int Carried = Tree[Left];
      Tree[Left] = Tree[Right];
      Tree[Right] += Carried;
    }
  }
  __syncthreads();
  Out[Base + 2 * T] = Tree[2 * T];
  Out[Base + 2 * T + 1] = Tree[2 * T + 1];
}

CASE(scan_tree) {
  RandomArray<int> In(Size, 0, 100), Out(Size);
  measure(Out, [&] { scanInTree<<<Size / 512, 256, 2048>>>(In, Out, 512); });
}

__global__ void relaxWithHalo(const double *In, double *Out, int Width,
                              int Height) {
  __shared__ double Tile[18][34];
  int X = blockIdx.x * 32 + threadIdx.x, Y = blockIdx.y * 16 + threadIdx.y;
  for (int Row = threadIdx.y; Row < 18; Row += blockDim.y)
    for (int Column = threadIdx.x; Column < 34; Column += blockDim.x) {
      int U = min(max(int(blockIdx.x) * 32 + Column - 1, 0), Width - 1);
      int V = min(max(int(blockIdx.y) * 16 + Row - 1, 0), Height - 1);
      Tile[Row][Column] = In[V * Width + U];
    }
  __syncthreads();
  int I = threadIdx.y + 1, J = threadIdx.x + 1;
  if (X < Width && Y < Height)
    Out[Y * Width + X] = 0.25 * (Tile[I - 1][J] + Tile[I + 1][J] +
                                 Tile[I][J - 1] + Tile[I][J + 1]);
}

CASE(jacobi_halo) {
  RandomArray<double> In(Size), Out(Size);
  measure(Out, [&] {
    relaxWithHalo<<<dim3(128, 256), dim3(32, 16)>>>(In, Out, 4096, 4096);
  });
}

__global__ void relaxWithEdges(const float *In, float *Out, int N) {
  __shared__ float Tile[18][18];
  int X = blockIdx.x * 16 + threadIdx.x, Y = blockIdx.y * 16 + threadIdx.y;
  int Row = threadIdx.y + 1, Column = threadIdx.x + 1, I = Y * N + X;
  Tile[Row][Column] = In[I];
  if (Column == 1)
    Tile[Row][0] = X > 0 ? In[I - 1] : 0;
  if (Column == 16)
    Tile[Row][17] = X + 1 < N ? In[I + 1] : 0;
  if (Row == 1)
    Tile[0][Column] = Y > 0 ? In[I - N] : 0;
  if (Row == 16)
    Tile[17][Column] = Y + 1 < N ? In[I + N] : 0;
  __syncthreads();
  Out[I] = 0.25f * (Tile[Row - 1][Column] + Tile[Row + 1][Column] +
                    Tile[Row][Column - 1] + Tile[Row][Column + 1]);
}

CASE(jacobi_edges) {
  RandomArray<float> In(Size), Out(Size);
  measure(Out, [&] {
    relaxWithEdges<<<dim3(256, 256), dim3(16, 16)>>>(In, Out, 4096);
  });
}

__constant__ float Differences[5] = {-2.847f, 1.6f, -0.2f, 0.0254f, -0.0018f};

__global__ void advanceWave(const float *__restrict__ Now,
                            const float *__restrict__ Speed, float *Other,
                            int NX, int NY, int NZ) {
  int X = blockIdx.x * blockDim.x + threadIdx.x;
  int Y = blockIdx.y * blockDim.y + threadIdx.y;
  if (X < 4 || Y < 4 || X >= NX - 4 || Y >= NY - 4)
    return;
  size_t Plane = size_t(NX) * NY;
  for (int Z = 4; Z < NZ - 4; ++Z) {
    size_t I = Z * Plane + Y * NX + X;
    float Curve = 3 * Differences[0] * Now[I];
    for (int R = 1; R <= 4; ++R)
      Curve += Differences[R] *
               (Now[I + R] + Now[I - R] + Now[I + R * NX] + Now[I - R * NX] +
                Now[I + R * Plane] + Now[I - R * Plane]);
    Other[I] = 2 * Now[I] - Other[I] + Speed[I] * Curve;
  }
}

CASE(wave_3d) {
  RandomArray<float> Now(Size), Speed(Size), Other(Size);
  measure(Other, [&] {
    advanceWave<<<dim3(16, 64), dim3(32, 8)>>>(Now, Speed, Other, 512, 512, 64);
  });
}

__global__ void relaxOneColour(float *Grid, const float *Source, int N,
                               int Colour, float Weight) {
  int Y = blockIdx.y * blockDim.y + threadIdx.y;
  int X = 2 * (blockIdx.x * blockDim.x + threadIdx.x) + (Y + Colour) % 2;
  if (X == 0 || Y == 0 || X >= N - 1 || Y >= N - 1)
    return;
  float Around = Grid[(Y - 1) * N + X] + Grid[(Y + 1) * N + X] +
                 Grid[Y * N + X - 1] + Grid[Y * N + X + 1];
  Grid[Y * N + X] +=
      Weight * ((Around - Source[Y * N + X]) / 4 - Grid[Y * N + X]);
}

CASE(red_black) {
  RandomArray<float> Grid(Size), Source(Size);
  measure(Grid, [&] {
    relaxOneColour<<<dim3(64, 512), dim3(32, 8)>>>(Grid, Source, 4096, 1, 1.2f);
  });
}

__global__ void countBytes(const unsigned *Words, unsigned *Counts, int N) {
  __shared__ unsigned Bins[8][256];
  for (int I = threadIdx.x; I < 8 * 256; I += blockDim.x)
    Bins[I / 256][I % 256] = 0;
  __syncthreads();
  unsigned *Mine = Bins[threadIdx.x / 32];
  for (int I = blockIdx.x * blockDim.x + threadIdx.x; I < N;
       I += blockDim.x * gridDim.x)
    for (int Shift = 0; Shift < 32; Shift += 8)
      atomicAdd(Mine + (Words[I] >> Shift & 255), 1);
  __syncthreads();
  unsigned Sum = 0;
  for (auto &Row : Bins)
    Sum += Row[threadIdx.x];
  atomicAdd(Counts + threadIdx.x, Sum);
}

CASE(histogram_warps) {
  RandomArray<unsigned> Words(Size, 0, 4e9);
  DeviceArray<unsigned> Counts(256);
  measure(Counts, [&] { countBytes<<<1056, 256>>>(Words, Counts, Size); });
}

__global__ void expandFrontier(const int *Starts, const int *Edges,
                               const int *Levels, int *Next, int N, int Level) {
  int Node = blockIdx.x * blockDim.x + threadIdx.x;
  if (Node >= N || Levels[Node] != Level)
    return;
  for (int E = 16 * Node; E < 16 * Node + Starts[Node]; ++E)
    if (Levels[Edges[E]] > Level)
      atomicMin(Next + Edges[E], Node);
}

CASE(frontier_atomics) {
  constexpr int N = Size / 8;
  RandomArray<int> Degrees(N, 1, 17), Edges(16 * N, 0, N), Levels(N, 0, 3),
      Next(N, N, 2 * N);
  measure(Next, [&] {
    expandFrontier<<<N / 256, 256>>>(Degrees, Edges, Levels, Next, N, 1);
  });
}

struct Body {
  float X, Y, Z, VX, VY, VZ;
};

__global__ void attract(Body *Bodies, float Step, int N) {
  int I = blockDim.x * blockIdx.x + threadIdx.x;
  if (I >= N)
    return;
  float FX = 0, FY = 0, FZ = 0;
  for (int J = 0; J < N; J++) {
    float DX = Bodies[J].X - Bodies[I].X, DY = Bodies[J].Y - Bodies[I].Y,
          DZ = Bodies[J].Z - Bodies[I].Z;
    float Inverse = 1 / sqrtf(DX * DX + DY * DY + DZ * DZ + 1e-3f);
    float Cubed = Inverse * Inverse * Inverse;
    FX += DX * Cubed;
    FY += DY * Cubed;
    FZ += DZ * Cubed;
  }
  Bodies[I].VX += Step * FX;
  Bodies[I].VY += Step * FY;
  Bodies[I].VZ += Step * FZ;
}

CASE(nbody_structs) {
  constexpr int N = 8192;
  RandomArray<float> Bodies(6 * N);
  measure(Bodies, [&] {
    attract<<<N / 64, 64>>>(reinterpret_cast<Body *>(Bodies.data()), 0.01f, N);
  });
}

__constant__ float4 Atoms[512];

__global__ void mapPotential(float *Map, int Width, float Spacing, int Count) {
  int X = blockIdx.x * blockDim.x * 4 + threadIdx.x;
  int Y = blockIdx.y * blockDim.y + threadIdx.y;
  float Energy[4] = {};
  for (int A = 0; A < Count; ++A) {
    float DY = Y * Spacing - Atoms[A].y;
    float Rest = DY * DY + Atoms[A].z * Atoms[A].z;
    for (int K = 0; K < 4; ++K) {
      float DX = (X + K * blockDim.x) * Spacing - Atoms[A].x;
      Energy[K] += Atoms[A].w * rsqrtf(DX * DX + Rest);
    }
  }
  for (int K = 0; K < 4; ++K)
    Map[Y * Width + X + K * blockDim.x] += Energy[K];
}

CASE(coulomb_map) {
  RandomArray<float> Map(1 << 20), Charges(4 * 512, 1, 100);
  CHECK(cudaMemcpyToSymbol(Atoms, Charges, sizeof Atoms, 0,
                           cudaMemcpyDeviceToDevice));
  measure(Map, [&] {
    mapPotential<<<dim3(16, 64), dim3(16, 16)>>>(Map, 1024, 0.1f, 512);
  });
}

__global__ void sumWaves(const float4 *Samples, const float *X, const float *Y,
                         float *Out, int Count) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  float Real = 0, Imaginary = 0;
  for (int K = 0; K < Count; ++K) {
    float Angle = 6.2831853f * (Samples[K].x * X[I] + Samples[K].y * Y[I]);
    Real += Samples[K].z * cosf(Angle) - Samples[K].w * sinf(Angle);
    Imaginary += Samples[K].w * cosf(Angle) + Samples[K].z * sinf(Angle);
  }
  Out[2 * I] = Real;
  Out[2 * I + 1] = Imaginary;
}

CASE(sum_waves) {
  constexpr int N = 1 << 19;
  RandomArray<float> Samples(4 * 128), X(N), Y(N), Out(2 * N);
  measure(Out, [&] {
    sumWaves<<<N / 256, 256>>>(reinterpret_cast<float4 *>(Samples.data()), X, Y,
                               Out, 128);
  });
}

__global__ void integrateRates(const double *Heat, double *Out, int Steps) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  double T = Heat[I], Left = 1;
  for (int S = 0; S < Steps; ++S) {
    double Rate = 0.01 * pow(T, 0.7) * exp(-2 / T) * Left;
    Left -= Rate / (1 + log1p(Rate));
    T += tanh(Rate);
  }
  Out[I] = Left;
}

CASE(reaction_double) {
  constexpr int N = 1 << 19;
  RandomArray<double> Heat(N, 1, 3), Out(N);
  measure(Out, [&] { integrateRates<<<N / 256, 256>>>(Heat, Out, 16); });
}

__global__ void integratePi(double *Out, long long Steps) {
  long long First = blockIdx.x * blockDim.x + threadIdx.x;
  double Width = 1.0 / Steps, Sum = 0;
  for (long long I = First; I < Steps; I += gridDim.x * blockDim.x) {
    double X = (I + 0.5) * Width;
    Sum += 4 / (1 + X * X);
  }
  Out[First] = Sum * Width;
}

CASE(pi_double) {
  DeviceArray<double> Out(1056 * 256);
  measure(Out, [&] { integratePi<<<1056, 256>>>(Out, 1 << 27); });
}

/// Each thread has a column of eight results.
__global__ void gemmStrips(int N, int K, float Alpha, const float *A,
                           const float *B, float Beta, float *C) {
  __shared__ float Left[64 * 8], Right[8 * 64];
  const int Column = threadIdx.x % 64, Row = threadIdx.x / 64;
  const unsigned Across = threadIdx.x % 8, Down = threadIdx.x / 8;
  A += blockIdx.y * 64 * K;
  B += blockIdx.x * 64;
  C += blockIdx.y * 64 * N + blockIdx.x * 64;
  float Sums[8] = {};
  for (unsigned Start = 0; Start < K; Start += 8) {
    Left[Down * 8 + Across] = A[Down * K + Across];
    Right[Row * 64 + Column] = B[Row * N + Column];
    __syncthreads();
    A += 8;
    B += 8 * N;
    for (unsigned D = 0; D < 8; ++D) {
      float Factor = Right[D * 64 + Column];
      for (unsigned R = 0; R < 8; ++R)
        Sums[R] += Left[(Row * 8 + R) * 8 + D] * Factor;
    }
    __syncthreads();
  }
  for (unsigned R = 0; R < 8; ++R)
    C[(Row * 8 + R) * N + Column] =
        Alpha * Sums[R] + Beta * C[(Row * 8 + R) * N + Column];
}

CASE(gemm_strips) {
  constexpr int N = 1536;
  RandomArray<float> A(N * N), B(N * N), C(N * N);
  measure(C, [&] {
    gemmStrips<<<dim3(N / 64, N / 64), 512>>>(N, N, 1, A, B, 0.5f, C);
  });
}

__global__ void __launch_bounds__(256)
    gemmTwoBuffers(const double *__restrict__ A, const double *__restrict__ B,
                   double *__restrict__ C, int N) {
  __shared__ double Left[2][16][65], Right[2][16][64];
  int X = threadIdx.x % 16, Y = threadIdx.x / 16;
  auto Fetch = [&](int Buffer, int Start) {
#pragma unroll
    for (int I = 0; I < 4; ++I) {
      Left[Buffer][X][Y + 16 * I] =
          A[(blockIdx.y * 64 + Y + 16 * I) * N + Start + X];
      Right[Buffer][Y][X + 16 * I] =
          B[(Start + Y) * N + blockIdx.x * 64 + X + 16 * I];
    }
  };
  double Sums[4][4] = {};
  Fetch(0, 0);
  for (int Tile = 0; Tile < N / 16; ++Tile) {
    __syncthreads();
    if (Tile + 1 < N / 16)
      Fetch((Tile + 1) % 2, 16 * (Tile + 1));
#pragma unroll
    for (int K = 0; K < 16; ++K)
      for (int I = 0; I < 4; ++I)
        for (int J = 0; J < 4; ++J)
          Sums[I][J] +=
              Left[Tile % 2][K][Y * 4 + I] * Right[Tile % 2][K][X + 16 * J];
  }
  for (int I = 0; I < 4; ++I)
    for (int J = 0; J < 4; ++J)
      C[(blockIdx.y * 64 + Y * 4 + I) * N + blockIdx.x * 64 + X + 16 * J] =
          Sums[I][J];
}

CASE(gemm_two_buffers) {
  constexpr int N = 1536;
  RandomArray<double> A(N * N), B(N * N), C(N * N);
  measure(C,
          [&] { gemmTwoBuffers<<<dim3(N / 64, N / 64), 256>>>(A, B, C, N); });
}

__global__ void gemmWmmaScaled(const half *A, const half *B, float *C, int M,
                               int N, int K, float Alpha, float Beta) {
  using namespace nvcuda::wmma;
  int Row = (blockIdx.x * blockDim.x + threadIdx.x) / warpSize * 32;
  int Column = (blockIdx.y * blockDim.y + threadIdx.y) * 32;
  fragment<matrix_a, 16, 16, 16, half, col_major> Left[2];
  fragment<matrix_b, 16, 16, 16, half, col_major> Right[2];
  fragment<accumulator, 16, 16, 16, float> Sums[2][2], Old;
  for (auto &Pair : Sums)
    for (auto &Sum : Pair)
      fill_fragment(Sum, 0);
  for (int D = 0; D < K; D += 16) {
    if (Row >= M || Column >= N)
      continue;
    for (int I = 0; I < 2; ++I) {
      load_matrix_sync(Left[I], A + Row + 16 * I + D * M, M);
      load_matrix_sync(Right[I], B + D + (Column + 16 * I) * K, K);
    }
    for (int I = 0; I < 2; ++I)
      for (int J = 0; J < 2; ++J)
        mma_sync(Sums[I][J], Left[I], Right[J], Sums[I][J]);
  }
  for (int I = 0; I < 2; ++I)
    for (int J = 0; J < 2; ++J) {
      float *Place = C + Row + 16 * I + (Column + 16 * J) * M;
      load_matrix_sync(Old, Place, M, mem_col_major);
      for (int E = 0; E < Old.num_elements; ++E)
        Old.x[E] = Alpha * Sums[I][J].x[E] + Beta * Old.x[E];
      store_matrix_sync(Place, Old, M, mem_col_major);
    }
}

CASE(gemm_wmma_scaled) {
  constexpr int N = 2048;
  RandomArray<half> A(N * N), B(N * N);
  RandomArray<float> C(N * N);
  measure(C, [&] {
    gemmWmmaScaled<<<dim3(N / 128, N / 64), dim3(128, 2)>>>(A, B, C, N, N, N, 2,
                                                            0.5f);
  });
}
