// Kernels of simulation codes and their linear solvers.

#include "speed.h"
#include <cstdint>
#include <cuComplex.h>

constexpr int Size = 1 << 24;

__global__ void updateFields(float *Ex, float *Ey, const float *Hz,
                             const float *Loss, unsigned NX, unsigned NY) {
  unsigned X = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned Y = blockIdx.y * blockDim.y + threadIdx.y;
  if (X >= NX || Y >= NY)
    return;
  if (Y > 0)
    Ey[Y * NX + X] = Loss[Y * NX + X] * Ey[Y * NX + X] -
                     0.5 * (Hz[Y * NX + X] - Hz[(Y - 1) * NX + X]);
  if (X > 0)
    Ex[Y * NX + X] = Loss[Y * NX + X] * Ex[Y * NX + X] -
                     0.5 * (Hz[Y * NX + X] - Hz[Y * NX + (X - 1)]);
}

CASE(maxwell_2d) {
  RandomArray<float> Ex(Size), Ey(Size), Hz(Size), Loss(Size);
  measure(Ex, [&] {
    updateFields<<<dim3(128, 512), dim3(32, 8)>>>(Ex, Ey, Hz, Loss, 4096, 4096);
  });
}

__global__ void diffusePeriodic(const double *U, double *V, int NX, int NY,
                                int NZ, double Rate) {
  auto At = [=](int X, int Y, int Z) {
    return U[((Z + NZ) % NZ * NY + (Y + NY) % NY) * NX + (X + NX) % NX];
  };
  for (int I = blockIdx.x * blockDim.x + threadIdx.x; I < NX * NY * NZ;
       I += blockDim.x * gridDim.x) {
    int X = I % NX, Y = I / NX % NY, Z = I / (NX * NY);
    V[I] = U[I] + Rate * (At(X - 1, Y, Z) + At(X + 1, Y, Z) + At(X, Y - 1, Z) +
                          At(X, Y + 1, Z) + At(X, Y, Z - 1) + At(X, Y, Z + 1) -
                          6 * U[I]);
  }
}

CASE(heat_periodic) {
  RandomArray<double> U(Size), V(Size);
  measure(V, [&] { diffusePeriodic<<<4096, 256>>>(U, V, 256, 256, 256, 0.1); });
}

__global__ void spreadHeat(const float *Power, const float *In, float *Out,
                           int NX, int NY, int NZ, float Side, float Depth) {
  int I = blockDim.x * blockIdx.x + threadIdx.x;
  int J = blockDim.y * blockIdx.y + threadIdx.y;
  int C = I + J * NX, Plane = NX * NY;
  int W = I == 0 ? C : C - 1, E = I == NX - 1 ? C : C + 1;
  int N = J == 0 ? C : C - NX, S = J == NY - 1 ? C : C + NX;
  float Below = In[C], Here = Below;
  for (int K = 0; K < NZ - 1; ++K) {
    float Above = In[C + Plane];
    Out[C] = 0.4f * Here + Side * (In[W] + In[E] + In[S] + In[N]) +
             Depth * (Below + Above) + Power[C];
    Below = Here;
    Here = Above;
    C += Plane, W += Plane, E += Plane, N += Plane, S += Plane;
  }
}

CASE(heat_columns) {
  RandomArray<float> Power(Size), In(Size), Out(Size);
  measure(Out, [&] {
    spreadHeat<<<dim3(16, 256), dim3(64, 4)>>>(Power, In, Out, 1024, 1024, 16,
                                               0.1f, 0.1f);
  });
}

__global__ void restrictGrid(const double *Fine, double *Coarse, long N) {
  long I = blockIdx.x * blockDim.x + threadIdx.x + 1;
  long J = blockIdx.y * blockDim.y + threadIdx.y + 1;
  if (I >= N || J >= N)
    return;
  double Sum = 0;
  for (int DJ = -1; DJ <= 1; DJ++)
    for (int DI = -1; DI <= 1; DI++)
      Sum +=
          Fine[(2 * J + DJ) * 2 * N + 2 * I + DI] / (4 << (abs(DI) + abs(DJ)));
  Coarse[J * N + I] = Sum;
}

CASE(multigrid_int64) {
  RandomArray<double> Fine(4 * Size), Coarse(Size);
  measure(Coarse, [&] {
    restrictGrid<<<dim3(128, 512), dim3(32, 8)>>>(Fine, Coarse, 4096);
  });
}

struct Conserved {
  double Mass, Momentum, Energy;
};

static __device__ Conserved fluxOf(Conserved U, double &Speed) {
  double V = U.Momentum / U.Mass;
  double P = 0.4 * fabs(U.Energy - 0.5 * U.Momentum * V);
  Speed = fmax(Speed, fabs(V) + sqrt(1.4 * P / U.Mass));
  return {U.Momentum, U.Momentum * V + P, (U.Energy + P) * V};
}

__global__ void computeFluxes(const Conserved *U, Conserved *Flux, int N) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  if (I + 1 >= N)
    return;
  double Speed = 0;
  Conserved L = U[I], R = U[I + 1], A = fluxOf(L, Speed), B = fluxOf(R, Speed);
  Flux[I] = {(A.Mass + B.Mass - Speed * (R.Mass - L.Mass)) / 2,
             (A.Momentum + B.Momentum - Speed * (R.Momentum - L.Momentum)) / 2,
             (A.Energy + B.Energy - Speed * (R.Energy - L.Energy)) / 2};
}

CASE(euler_flux_double) {
  constexpr int N = Size / 4;
  RandomArray<double> U(3 * N, 1, 2), Flux(3 * N);
  measure(Flux, [&] {
    computeFluxes<<<N / 128, 128>>>(reinterpret_cast<Conserved *>(U.data()),
                                    reinterpret_cast<Conserved *>(Flux.data()),
                                    N);
  });
}

__global__ void multiplyEllpack(int Rows, int Width, const int *Columns,
                                const double *Values, const double *X,
                                double *Y) {
  int Row = blockDim.x * blockIdx.x + threadIdx.x;
  if (Row >= Rows)
    return;
  double Dot = 0;
  for (int N = 0; N < Width; N++) {
    int Column = Columns[Rows * N + Row];
    if (Column >= 0)
      Dot += Values[Rows * N + Row] * X[Row / 256 * 256 + Column];
  }
  Y[Row] = Dot;
}

CASE(ellpack_double) {
  constexpr int Rows = 1 << 20;
  RandomArray<int> Columns(27 * Rows, -20, 256);
  RandomArray<double> Values(27 * Rows), X(Rows), Y(Rows);
  measure(Y, [&] {
    multiplyEllpack<<<Rows / 256, 256>>>(Rows, 27, Columns, Values, X, Y);
  });
}

__global__ void stepGradient(size_t N, const double *Alpha, const double *P,
                             const double *AP, double *X, double *R,
                             double *Norms) {
  __shared__ double Parts[256];
  double Norm = 0;
  for (size_t I = blockIdx.x * blockDim.x + threadIdx.x; I < N;
       I += gridDim.x * blockDim.x) {
    X[I] += *Alpha * P[I];
    R[I] -= *Alpha * AP[I];
    Norm += R[I] * R[I];
  }
  Parts[threadIdx.x] = Norm;
  for (int S = blockDim.x >> 1; S; S >>= 1) {
    __syncthreads();
    if (threadIdx.x < S)
      Parts[threadIdx.x] += Parts[threadIdx.x + S];
  }
  if (!threadIdx.x)
    Norms[blockIdx.x] = Parts[0];
}

CASE(conjugate_gradient) {
  constexpr int N = Size / 2;
  RandomArray<double> Alpha(1), P(N), AP(N), X(N), R(N), Norms(1024);
  measure(Norms,
          [&] { stepGradient<<<1024, 256>>>(N, Alpha, P, AP, X, R, Norms); });
}

__global__ void gemmComplex(const cuDoubleComplex *A, const cuDoubleComplex *B,
                            cuDoubleComplex *C, int N) {
  __shared__ cuDoubleComplex Left[16][16], Right[16][16];
  int TX = threadIdx.x, TY = threadIdx.y;
  int Row = blockIdx.y * 16 + TY, Column = blockIdx.x * 16 + TX;
  cuDoubleComplex Sum = make_cuDoubleComplex(0, 0);
  for (int T = 0; T < (N + 15) / 16; T++) {
    Left[TY][TX] = A[Row * N + T * 16 + TX];
    Right[TY][TX] = B[(T * 16 + TY) * N + Column];
    __syncthreads();
    for (int K = 0; K < 16; K++)
      Sum = cuCadd(Sum, cuCmul(Left[TY][K], Right[K][TX]));
    __syncthreads();
  }
  C[Row * N + Column] = Sum;
}

CASE(gemm_complex) {
  constexpr int N = 768;
  RandomArray<double> A(2 * N * N), B(2 * N * N), C(2 * N * N);
  auto Complex = [](double *P) { return reinterpret_cast<double2 *>(P); };
  measure(C, [&] {
    gemmComplex<<<dim3(N / 16, N / 16), dim3(16, 16)>>>(Complex(A), Complex(B),
                                                        Complex(C), N);
  });
}

template <int BM, int BN, int BK, int TM, int TN>
__global__ void gemmTransposed(const float *A, const float *B, float *C,
                               size_t M, size_t N, size_t K) {
  __shared__ float Left[BK][BM + 4], Right[BK][BN + 4];
  constexpr int Threads = BM * BN / (TM * TN);
  const size_t Top = blockIdx.y * BM, First = blockIdx.x * BN;
  const int Y = threadIdx.x / (BN / TN), X = threadIdx.x % (BN / TN);
  float Sums[TM][TN] = {};
  for (size_t Start = 0; Start < K; Start += BK) {
    for (int I = threadIdx.x; I < BM * BK; I += Threads)
      Left[I % BK][I / BK] =
          Top + I / BK < M ? A[(Top + I / BK) * K + Start + I % BK] : 0;
    for (int I = threadIdx.x; I < BN * BK; I += Threads)
      Right[I % BK][I / BK] =
          First + I / BK < N ? B[(First + I / BK) * K + Start + I % BK] : 0;
    __syncthreads();
#pragma unroll
    for (int D = 0; D < BK; ++D)
#pragma unroll
      for (int I = 0; I < TM; ++I)
#pragma unroll
        for (int J = 0; J < TN; ++J)
          Sums[I][J] += Left[D][Y * TM + I] * Right[D][X * TN + J];
    __syncthreads();
  }
  for (int I = 0; I < TM; ++I)
    for (int J = 0; J < TN; ++J)
      if (Top + Y * TM + I < M && First + X * TN + J < N)
        C[(Top + Y * TM + I) * N + First + X * TN + J] = Sums[I][J];
}

CASE(gemm_transposed_int64) {
  constexpr int N = 2048;
  RandomArray<float> A(N * N), B(N * N), C(N * N);
  measure(C, [&] {
    gemmTransposed<128, 64, 16, 8, 4>
        <<<dim3(N / 64, N / 128), 256>>>(A, B, C, N, N, N);
  });
}

__global__ void updateRank(const float *A, float *C, int N, int K, float Beta) {
  int J = blockIdx.x * blockDim.x + threadIdx.x;
  int I = blockIdx.y * blockDim.y + threadIdx.y;
  if (I < N && J < N) {
    C[I * N + J] *= Beta;
    for (int D = 0; D < K; D++)
      C[I * N + J] += A[D * N + I] * A[D * N + J];
  }
}

CASE(rank_update) {
  RandomArray<float> A(1024 * 256), C(1 << 20);
  measure(C, [&] {
    updateRank<<<dim3(32, 128), dim3(32, 8)>>>(A, C, 1024, 256, 0.5f);
  });
}

template <typename Real> struct Triple {
  Real X, Y, Z;
  __device__ Triple operator-(const Triple &O) const {
    return {X - O.X, Y - O.Y, Z - O.Z};
  }
  __device__ Real dot(const Triple &O) const {
    return X * O.X + Y * O.Y + Z * O.Z;
  }
  __device__ void add(const Triple &O, Real Scale) {
    X += Scale * O.X, Y += Scale * O.Y, Z += Scale * O.Z;
  }
};

template <typename Real>
__global__ void pullAndJerk(const Triple<Real> *Places,
                            const Triple<Real> *Speeds, Triple<Real> *Out,
                            unsigned N) {
  __shared__ Triple<Real> P[128], V[128];
  unsigned I = blockIdx.x * blockDim.x + threadIdx.x;
  Triple<Real> Pull{}, Jerk{}, Place = Places[I], Speed = Speeds[I];
  for (unsigned Tile = 0; Tile < N; Tile += blockDim.x) {
    P[threadIdx.x] = Places[Tile + threadIdx.x];
    V[threadIdx.x] = Speeds[Tile + threadIdx.x];
    __syncthreads();
    for (unsigned J = 0; J < blockDim.x; J++) {
      if (Tile + J == I)
        continue;
      Triple<Real> R = P[J] - Place, W = V[J] - Speed;
      Real Inverse = rsqrt(R.dot(R) + Real(0.01));
      Real Cubed = Inverse * Inverse * Inverse;
      Pull.add(R, Cubed);
      Jerk.add(W, Cubed);
      Jerk.add(R, -3 * R.dot(W) * Cubed * Inverse * Inverse);
    }
    __syncthreads();
  }
  Out[2 * I] = Pull;
  Out[2 * I + 1] = Jerk;
}

template <typename Real> static void measureHermite() {
  constexpr int N = 1 << 16;
  RandomArray<Real> Places(3 * N), Speeds(3 * N), Out(6 * N);
  auto Triples = [](Real *P) { return reinterpret_cast<Triple<Real> *>(P); };
  measure(Out, [&] {
    pullAndJerk<<<N / 128, 128>>>(Triples(Places), Triples(Speeds),
                                  Triples(Out), 1024);
  });
}

CASE(hermite_float) { measureHermite<float>(); }
CASE(hermite_double) { measureHermite<double>(); }

__global__ void bondForces(const float4 *Places, const int *Partners,
                           float *Forces, int Bonds, float Box) {
  for (int B = blockIdx.x * blockDim.x + threadIdx.x; B < Bonds;
       B += gridDim.x * blockDim.x) {
    int I = B / 4, J = I ^ Partners[B];
    float D[3] = {Places[J].x - Places[I].x, Places[J].y - Places[I].y,
                  Places[J].z - Places[I].z};
    float Square = 0.1f;
    for (float &Part : D) {
      Part -= Box * rintf(Part / Box);
      Square += Part * Part;
    }
    float Length = sqrtf(Square), Well = expf(0.5f - Length);
    for (int K = 0; K < 3; ++K) {
      atomicAdd(&Forces[3 * I + K], (1 - Well) * Well * D[K] / Length);
      atomicAdd(&Forces[3 * J + K], (Well - 1) * Well * D[K] / Length);
    }
  }
}

CASE(bond_atomics) {
  constexpr int N = 1 << 20;
  RandomArray<float> Places(4 * N), Forces(3 * N);
  RandomArray<int> Partners(4 * N, 1, 64);
  measure(Forces, [&] {
    bondForces<<<2048, 256>>>(reinterpret_cast<float4 *>(Places.data()),
                              Partners, Forces, 4 * N, 1.5f);
  });
}

__global__ void binWeights(const double *X, const double *Weights, double *Bins,
                           int64_t N, int Count, double Low, double High) {
  extern __shared__ double Own[];
  for (int B = threadIdx.x; B < Count; B += blockDim.x)
    Own[B] = 0;
  __syncthreads();
  for (int64_t I = blockIdx.x * blockDim.x + threadIdx.x; I < N;
       I += blockDim.x * gridDim.x)
    if (X[I] >= Low && X[I] < High)
      atomicAdd(&Own[int((X[I] - Low) / (High - Low) * Count)], Weights[I]);
  __syncthreads();
  for (int B = threadIdx.x; B < Count; B += blockDim.x)
    atomicAdd(&Bins[B], Own[B]);
}

CASE(histogram_double) {
  RandomArray<double> X(Size), Weights(Size, 0, 1), Bins(1000);
  measure(Bins, [&] {
    binWeights<<<1056, 256, 8000>>>(X, Weights, Bins, Size, 1000, -0.9, 0.9);
  });
}

__global__ void describeColumns(const float *__restrict__ In, float2 *Out,
                                int Rows, int Columns) {
  int Column = blockIdx.x * blockDim.x + threadIdx.x;
  float Least = INFINITY, Most = -INFINITY;
  double Sum = 0;
  for (int Row = blockIdx.y; Row < Rows; Row += gridDim.y) {
    float X = In[Row * Columns + Column];
    if (isnan(X))
      continue;
    Least = min(Least, X);
    Most = max(Most, X);
    Sum += X;
  }
  Out[blockIdx.y * Columns + Column] = {Most - Least, float(Sum)};
}

CASE(column_ranges) {
  RandomArray<float> In(2 * Size), Out(2 * 64 * 4096);
  measure(Out, [&] {
    describeColumns<<<dim3(16, 64), 256>>>(
        In, reinterpret_cast<float2 *>(Out.data()), 8192, 4096);
  });
}

__global__ void findVolatility(const double *Prices, double *Out, int Most) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  double Sigma = 0.5, Strike = 1 + I % 16 * 0.01;
  for (int Try = 0; Try < Most; Try++) {
    double D = log(1 / Strike) / Sigma + Sigma / 2;
    double Miss = normcdf(D) - Strike * normcdf(D - Sigma) - Prices[I];
    if (fabs(Miss) < 1e-12)
      break;
    Sigma -= Miss / (exp(-D * D / 2) / sqrt(2 * M_PI));
  }
  Out[I] = Sigma;
}

CASE(volatility_double) {
  constexpr int N = 1 << 21;
  RandomArray<double> Prices(N, 0.1, 0.3), Out(N);
  measure(Out, [&] { findVolatility<<<N / 256, 256>>>(Prices, Out, 20); });
}

__global__ void coupleOscillators(const double *Phases, double *Out, int Near,
                                  int N) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  double Pull = 0;
  for (int J = -Near; J <= Near; J++)
    Pull += sin(Phases[(I + J + N) % N] - Phases[I]) / (1.0 + abs(J));
  Out[I] = atan2(Pull, cos(Phases[I]) + 2);
}

CASE(oscillators_double) {
  constexpr int N = 1 << 20;
  RandomArray<double> Phases(N, 0, 6), Out(N);
  measure(Out,
          [&] { coupleOscillators<<<N / 256, 256>>>(Phases, Out, 16, N); });
}

__global__ void sumGaussians(const float *Points, const float *Centres,
                             float *Out, int Count, int Dimensions, float H) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  float Density = 0;
  for (int C = 0; C < Count; C++) {
    float Distance = 0;
    for (int D = 0; D < Dimensions; D++)
      Distance +=
          powf(Points[I * Dimensions + D] - Centres[C * Dimensions + D], 2);
    Density += expf(-Distance / (2 * H * H));
  }
  Out[I] = logf(Density / Count + 1e-9f);
}

CASE(kernel_density) {
  constexpr int N = 1 << 18;
  RandomArray<float> Points(3 * N), Centres(3 * 64), Out(N);
  measure(Out, [&] {
    sumGaussians<<<N / 256, 256>>>(Points, Centres, Out, 64, 3, 0.5f);
  });
}
