// Simulation, signal processing and classic parallel algorithms.

#include "speed.h"
#include <cstdint>

constexpr int Size = 1 << 24;

__global__ void relax(const float *In, float *Out, int Width, int Height) {
  int X = blockIdx.x * blockDim.x + threadIdx.x;
  int Y = blockIdx.y * blockDim.y + threadIdx.y;
  if (X > 0 && Y > 0 && X < Width - 1 && Y < Height - 1)
    Out[Y * Width + X] =
        0.25f * (In[Y * Width + X - 1] + In[Y * Width + X + 1] +
                 In[(Y - 1) * Width + X] + In[(Y + 1) * Width + X]);
}

CASE(stencil_2d) {
  constexpr int N = 8192;
  RandomArray<float> In(N * N), Out(N * N);
  measure(Out,
          [&] { relax<<<dim3(N / 32, N / 8), dim3(32, 8)>>>(In, Out, N, N); });
}

constexpr int Taps = 49;
__constant__ float Weights[Taps];

__global__ void filter(const float *In, float *Out) {
  __shared__ float Window[256 + Taps];
  for (int I = threadIdx.x; I < 256 + Taps; I += blockDim.x)
    Window[I] = In[blockIdx.x * 256 + I];
  __syncthreads();
  float Sum = 0;
  for (int I = 0; I < Taps; ++I)
    Sum += Window[threadIdx.x + I] * Weights[I];
  Out[blockIdx.x * 256 + threadIdx.x] = Sum;
}

CASE(fir_filter) {
  RandomArray<float> In(Size + Taps), Out(Size);
  CHECK(cudaMemcpyToSymbol(Weights, randomValues<float>(Taps, -1, 1).data(),
                           sizeof(Weights)));
  measure(Out, [&] { filter<<<Size / 256, 256>>>(In, Out); });
}

__global__ void dot(size_t N, const double *X, const double *Y, double *Total) {
  double Sum = 0;
  for (size_t I = blockIdx.x * blockDim.x + threadIdx.x; I < N;
       I += gridDim.x * blockDim.x)
    Sum += X[I] * Y[I];
  Sum = acrossWarp(Sum, [](double A, double B) { return A + B; });
  if (threadIdx.x % 32 == 0)
    atomicAdd(Total, Sum);
}

CASE(dot_double) {
  RandomArray<double> X(Size, 0, 1), Y(Size, 0, 1), Total(1);
  measure(Total, [&] { dot<<<1024, 256>>>(Size, X, Y, Total); });
}

__global__ void scatterLargest(const int *Targets, const float *In,
                               float *Out) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  int *Bits = reinterpret_cast<int *>(Out + Targets[I]);
  int Seen = *Bits, Assumed;
  do {
    Assumed = Seen;
    Seen = atomicCAS(Bits, Assumed,
                     __float_as_int(fmaxf(In[I], __int_as_float(Assumed))));
  } while (Seen != Assumed);
}

CASE(scatter_max_cas) {
  RandomArray<int> Targets(Size / 2, 0, 1 << 20);
  RandomArray<float> In(Size / 2), Out(1 << 20);
  measure(Out, [&] { scatterLargest<<<Size / 512, 256>>>(Targets, In, Out); });
}

__global__ void lennardJones(const float4 *__restrict__ Atoms,
                             const int *__restrict__ Neighbours,
                             float *__restrict__ Forces, int N, int Count) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  float4 Mine = Atoms[I];
  float3 Force = {};
  for (int J = 0; J < Count; ++J) {
    float4 Other = Atoms[(I + Neighbours[J * N + I]) & (N - 1)];
    float X = Mine.x - Other.x, Y = Mine.y - Other.y, Z = Mine.z - Other.z;
    float Square = X * X + Y * Y + Z * Z + 0.5f;
    if (Square < 3) {
      float Inverse = 1 / Square, Sixth = Inverse * Inverse * Inverse;
      float Pull = Inverse * Sixth * (2 * Sixth - 1);
      Force = {Force.x + X * Pull, Force.y + Y * Pull, Force.z + Z * Pull};
    }
  }
  Forces[I] = Force.x + Force.y + Force.z;
}

CASE(lennard_jones) {
  constexpr int N = 1 << 19, Count = 64;
  RandomArray<float> Atoms(4 * N), Forces(N);
  RandomArray<int> Neighbours(N * Count, 1, 32);
  measure(Forces, [&] {
    lennardJones<<<N / 256, 256>>>(reinterpret_cast<float4 *>(Atoms.data()),
                                   Neighbours, Forces, N, Count);
  });
}

/// All pairs straight from global memory, with the softening a parameter.
__global__ void gravitate(const float4 *Bodies, float *Out, int N,
                          float Softening) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  float4 Mine = Bodies[I];
  float X = 0, Y = 0, Z = 0;
  for (int J = 0; J < N; ++J) {
    float4 Other = Bodies[J];
    float DX = Other.x - Mine.x, DY = Other.y - Mine.y, DZ = Other.z - Mine.z;
    float Inverse = rsqrtf(DX * DX + DY * DY + DZ * DZ + Softening);
    float Pull = Other.w * Inverse * Inverse * Inverse;
    X += DX * Pull;
    Y += DY * Pull;
    Z += DZ * Pull;
  }
  Out[I] = X + Y + Z;
}

CASE(nbody_global) {
  constexpr int N = 1 << 18;
  RandomArray<float> Bodies(4 * N, 0, 1), Out(N);
  measure(Out, [&] {
    gravitate<<<N / 256, 256>>>(reinterpret_cast<float4 *>(Bodies.data()), Out,
                                2048, 0.01f);
  });
}

__device__ float uniform(uint64_t &State) {
  State = State * 6364136223846793005 + 1442695040888963407;
  return ((State >> 40) + 1) * 0x1p-24f;
}

__global__ void randomWalk(float *Out, int Steps, float Drift, float Spread) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  uint64_t State = I * 0x9e3779b97f4a7c15;
  float Price = 1, Sum = 0;
  for (int Step = 0; Step < Steps; ++Step) {
    float Radius = sqrtf(-2 * logf(uniform(State)));
    Price *= expf(Drift + Spread * Radius * cospif(2 * uniform(State)));
    Sum += Price;
  }
  Out[I] = Sum / Steps;
}

CASE(monte_carlo) {
  DeviceArray<float> Out(1 << 20);
  measure(Out, [&] { randomWalk<<<4096, 256>>>(Out, 100, 1e-4f, 0.02f); });
}

__global__ void solveKepler(const double *Means, double *Out,
                            double Eccentricity, int Steps) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  double Mean = Means[I], Angle = Mean;
  for (int Step = 0; Step < Steps; ++Step)
    Angle -= (Angle - Eccentricity * sin(Angle) - Mean) /
             (1 - Eccentricity * cos(Angle));
  Out[I] = pow(1 - Eccentricity * cos(Angle), 1.5) + sqrt(Angle) + erf(Angle);
}

CASE(kepler_double) {
  RandomArray<double> Means(1 << 22, 0, 6), Out(1 << 22);
  measure(Out, [&] { solveKepler<<<1 << 14, 256>>>(Means, Out, 0.3, 8); });
}

struct Point {
  double X, Y, Z;
  __device__ Point plus(double Scale, Point P) const {
    return {X + Scale * P.X, Y + Scale * P.Y, Z + Scale * P.Z};
  }
  __device__ Point slope() const {
    return {10 * (Y - X), X * (28 - Z) - Y, X * Y - 8.0 / 3 * Z};
  }
};

__global__ void integrate(const double *In, double *Out, double H, int Steps) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  Point P = {In[I], 1, 1};
  for (int Step = 0; Step < Steps; ++Step) {
    Point A = P.slope(), B = P.plus(H / 2, A).slope();
    Point C = P.plus(H / 2, B).slope(), D = P.plus(H, C).slope();
    P = P.plus(H / 6, A.plus(2, B).plus(2, C).plus(1, D));
  }
  Out[I] = P.X;
}

CASE(runge_kutta_double) {
  RandomArray<double> In(1 << 20), Out(1 << 20);
  measure(Out, [&] { integrate<<<4096, 256>>>(In, Out, 1e-3, 100); });
}

__global__ void sortBitonic(const unsigned *In, unsigned *Out) {
  extern __shared__ unsigned Keys[];
  unsigned Me = threadIdx.x;
  Keys[Me] = In[blockIdx.x * blockDim.x + Me];
  for (unsigned Run = 2; Run <= blockDim.x; Run *= 2)
    for (unsigned Gap = Run / 2; Gap > 0; Gap /= 2) {
      __syncthreads();
      unsigned Other = Me ^ Gap;
      if (Other > Me && (Keys[Me] > Keys[Other]) == !(Me & Run)) {
        unsigned Mine = Keys[Me];
        Keys[Me] = Keys[Other];
        Keys[Other] = Mine;
      }
    }
  __syncthreads();
  Out[blockIdx.x * blockDim.x + Me] = Keys[Me];
}

CASE(bitonic_sort) {
  RandomArray<unsigned> In(Size / 4, 0, 4e9), Out(Size / 4);
  measure(Out, [&] { sortBitonic<<<Size / 2048, 512, 2048>>>(In, Out); });
}

__global__ void search(const int *Sorted, int N, const int *Wanted,
                       int *Places) {
  int I = blockIdx.x * blockDim.x + threadIdx.x, Low = 0, High = N;
  while (Low < High) {
    int Middle = (Low + High) / 2;
    if (Sorted[Middle] < Wanted[I])
      Low = Middle + 1;
    else
      High = Middle;
  }
  Places[I] = Low;
}

CASE(binary_search) {
  std::vector<int> Rising = {0};
  for (int Gap : randomValues<int>(4095, 1, 9))
    Rising.push_back(Rising.back() + Gap);
  DeviceArray<int> Sorted(Rising);
  RandomArray<int> Wanted(Size, 0, Rising.back()), Places(Size);
  measure(Places,
          [&] { search<<<Size / 256, 256>>>(Sorted, 4096, Wanted, Places); });
}
