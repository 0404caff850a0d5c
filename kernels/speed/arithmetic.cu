// Kernels that mostly compute: transcendental, double-precision and integer
// loops, n-body and matrix products.

#include "speed.h"
#include <cstdint>
#include <mma.h>

constexpr int Size = 1 << 20;

__global__ void blackScholes(const float *Prices, const float *Strikes,
                             float *Calls, int Terms) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  float Price = Prices[I], Strike = Strikes[I], Sum = 0;
  for (int Term = 1; Term <= Terms; ++Term) {
    float Years = Term / 12.0f, Spread = 0.3f * sqrtf(Years);
    float D = (logf(Price / Strike) + 0.065f * Years) / Spread;
    Sum += Price * normcdff(D) -
           Strike * expf(-0.02f * Years) * normcdff(D - Spread);
  }
  Calls[I] = Sum;
}

CASE(black_scholes) {
  RandomArray<float> Prices(Size, 5, 30), Strikes(Size, 1, 100), Calls(Size);
  measure(Calls, [&] {
    blackScholes<<<Size / 256, 256>>>(Prices, Strikes, Calls, 36);
  });
}

template <typename T> __global__ void series(const T *In, T *Out, int Terms) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  T X = In[I], Sum = 0;
  for (int K = 1; K <= Terms; ++K)
    Sum += sin(K * X) * exp(-X * K / Terms) + log(X + K) * cos(X / K);
  Out[I] = Sum;
}

CASE(series_float) {
  RandomArray<float> In(Size, 0, 1), Out(Size);
  measure(Out, [&] { series<float><<<Size / 256, 256>>>(In, Out, 50); });
}

CASE(series_double) {
  RandomArray<double> In(Size, 0, 1), Out(Size);
  measure(Out, [&] { series<double><<<Size / 256, 256>>>(In, Out, 25); });
}

__global__ void haversine(const float *Latitudes, const float *Longitudes,
                          float *Nearest, int Places) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  float Best = INFINITY;
  for (int J = 0; J < Places; ++J) {
    float A = powf(sinf((Latitudes[I] - Latitudes[J]) / 2), 2) +
              cosf(Latitudes[I]) * cosf(Latitudes[J]) *
                  powf(sinf((Longitudes[I] - Longitudes[J]) / 2), 2);
    Best = fminf(Best, 2 * atan2f(sqrtf(A), sqrtf(1 - A)));
  }
  Nearest[I] = Best;
}

CASE(haversine) {
  RandomArray<float> Latitudes(Size), Longitudes(Size), Nearest(Size);
  measure(Nearest, [&] {
    haversine<<<Size / 256, 256>>>(Latitudes, Longitudes, Nearest, 32);
  });
}

__global__ void mandelbrot(int *Steps, int N, int Limit) {
  int I = blockIdx.x * blockDim.x + threadIdx.x, Step = 0;
  double U = 3.0 * (I % N) / N - 2, V = 3.0 * (I / N) / N - 1.5, X = 0, Y = 0;
  for (; Step < Limit && X * X + Y * Y < 4; ++Step) {
    double Next = X * X - Y * Y + U;
    Y = 2 * X * Y + V;
    X = Next;
  }
  Steps[I] = Step;
}

CASE(mandelbrot_double) {
  constexpr int N = 4096;
  DeviceArray<int> Steps(N * N);
  measure(Steps, [&] { mandelbrot<<<N * N / 256, 256>>>(Steps, N, 100); });
}

__global__ void powerModulo(const unsigned *Bases, unsigned *Out,
                            uint64_t Exponent, uint64_t Modulus) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  uint64_t Base = Bases[I], Result = 1;
  for (; Exponent; Exponent >>= 1) {
    if (Exponent & 1)
      Result = Result * Base % Modulus;
    Base = Base * Base % Modulus;
  }
  Out[I] = Result;
}

CASE(power_modulo) {
  RandomArray<unsigned> Bases(Size, 2, 4e9), Out(Size);
  measure(Out, [&] {
    powerModulo<<<Size / 256, 256>>>(Bases, Out, 0x123456789abcdef, 4294967291);
  });
}

template <typename T> struct alignas(16) Body {
  T X, Y, Z, Mass;
};

template <typename T>
__global__ void attract(const Body<T> *Bodies, T *Forces, int N) {
  __shared__ Body<T> Tile[256];
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  Body<T> Mine = Bodies[I];
  T X = 0, Y = 0, Z = 0;
  for (int Start = 0; Start < N; Start += 256) {
    Tile[threadIdx.x] = Bodies[Start + threadIdx.x];
    __syncthreads();
    for (int J = 0; J < 256; ++J) {
      T DX = Tile[J].X - Mine.X, DY = Tile[J].Y - Mine.Y;
      T DZ = Tile[J].Z - Mine.Z;
      T Inverse = rsqrt(DX * DX + DY * DY + DZ * DZ + T(0.01));
      T Pull = Tile[J].Mass * Inverse * Inverse * Inverse;
      X += DX * Pull;
      Y += DY * Pull;
      Z += DZ * Pull;
    }
    __syncthreads();
  }
  Forces[3 * I] = X;
  Forces[3 * I + 1] = Y;
  Forces[3 * I + 2] = Z;
}

template <typename T> void measureBodies(int Sources) {
  constexpr int N = 1 << 17;
  RandomArray<T> Bodies(4 * N, 0, 1), Forces(3 * N);
  measure(Forces, [&] {
    attract<T><<<N / 256, 256>>>(reinterpret_cast<Body<T> *>(Bodies.data()),
                                 Forces, Sources);
  });
}

CASE(nbody_float) { measureBodies<float>(8192); }
CASE(nbody_double) { measureBodies<double>(2048); }

/// A block of 16 by 16 threads, each with Per by Per results.
template <int Per>
__global__ void multiplyTiled(const float *A, const float *B, float *C, int N) {
  constexpr int Tile = 16 * Per;
  __shared__ float Left[16][Tile + 4], Right[16][Tile];
  int X = threadIdx.x, Y = threadIdx.y;
  int Row = blockIdx.y * Tile, Column = blockIdx.x * Tile;
  float Sums[Per][Per] = {};
  for (int Start = 0; Start < N; Start += 16) {
    for (int I = 0; I < Per; ++I) {
      Left[X][Y + 16 * I] = A[(Row + Y + 16 * I) * N + Start + X];
      Right[Y][X + 16 * I] = B[(Start + Y) * N + Column + X + 16 * I];
    }
    __syncthreads();
    for (int K = 0; K < 16; ++K)
      for (int I = 0; I < Per; ++I)
        for (int J = 0; J < Per; ++J)
          Sums[I][J] += Left[K][Y * Per + I] * Right[K][X * Per + J];
    __syncthreads();
  }
  for (int I = 0; I < Per; ++I)
    for (int J = 0; J < Per; ++J)
      C[(Row + Y * Per + I) * N + Column + X * Per + J] = Sums[I][J];
}

template <int Per> void measureTiled() {
  constexpr int N = 2048, Blocks = N / 16 / Per;
  RandomArray<float> A(N * N), B(N * N), C(N * N);
  measure(C, [&] {
    multiplyTiled<Per><<<dim3(Blocks, Blocks), dim3(16, 16)>>>(A, B, C, N);
  });
}

CASE(gemm_tiled) { measureTiled<1>(); }
CASE(gemm_register_tiled) { measureTiled<8>(); }

/// Each warp computes 32 by 32 results.
__global__ void multiplyOnTensorCores(const half *A, const half *B, float *C,
                                      int N) {
  using namespace nvcuda::wmma;
  int Row = (blockIdx.y * blockDim.y + threadIdx.y) * 32;
  int Column = (blockIdx.x * blockDim.x + threadIdx.x) / 32 * 32;
  fragment<accumulator, 16, 16, 16, float> Sums[4];
  for (auto &Sum : Sums)
    fill_fragment(Sum, 0.0f);
  for (int K = 0; K < N; K += 16) {
    fragment<matrix_a, 16, 16, 16, half, row_major> Left[2];
    fragment<matrix_b, 16, 16, 16, half, col_major> Right[2];
    for (int I = 0; I < 2; ++I) {
      load_matrix_sync(Left[I], A + (Row + 16 * I) * N + K, N);
      load_matrix_sync(Right[I], B + (Column + 16 * I) * N + K, N);
    }
    for (int I = 0; I < 4; ++I)
      mma_sync(Sums[I], Left[I / 2], Right[I % 2], Sums[I]);
  }
  for (int I = 0; I < 4; ++I)
    store_matrix_sync(C + (Row + I / 2 * 16) * N + Column + I % 2 * 16, Sums[I],
                      N, mem_row_major);
}

CASE(gemm_wmma) {
  constexpr int N = 2048;
  RandomArray<half> A(N * N), B(N * N);
  DeviceArray<float> C(N * N);
  measure(C, [&] {
    multiplyOnTensorCores<<<dim3(N / 128, N / 64), dim3(128, 2)>>>(A, B, C, N);
  });
}
