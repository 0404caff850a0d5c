// Numerical methods: special functions, geometry, particles and small matrices.

#include "speed.h"
#include <cuComplex.h>

constexpr int Size = 1 << 20;

struct Vector {
  float X, Y, Z;
  __device__ Vector operator+(Vector V) const {
    return {X + V.X, Y + V.Y, Z + V.Z};
  }
  __device__ Vector operator-(Vector V) const {
    return {X - V.X, Y - V.Y, Z - V.Z};
  }
  __device__ Vector operator*(float S) const { return {X * S, Y * S, Z * S}; }
  __device__ float dot(Vector V) const { return X * V.X + Y * V.Y + Z * V.Z; }
};

struct Sphere {
  Vector Centre;
  float Radius;

  __device__ bool isHit(const Vector &Ray, float &Distance) const {
    float Along = Ray.dot(Centre);
    float Square = Along * Along - Centre.dot(Centre) + Radius * Radius;
    if (Square < 0)
      return false;
    Distance = Along - sqrtf(Square);
    return Distance > 0;
  }
};

__global__ void trace(const Sphere *Spheres, int Count, float *Out, int N) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  Vector Ray = {float(I % N) / N, float(I / N) / N, 1};
  Ray = Ray * rsqrtf(Ray.dot(Ray));
  float Nearest = 100, Distance;
  for (int K = 0; K < Count; ++K)
    if (Spheres[K].isHit(Ray, Distance) && Distance < Nearest)
      Nearest = Distance;
  Out[I] = Nearest;
}

CASE(ray_spheres) {
  std::vector<float> Values = randomValues<float>(4 * 200, 1, 9);
  for (size_t I = 3; I < Values.size(); I += 4)
    Values[I] /= 32;
  DeviceArray<float> Spheres(Values), Out(Size);
  measure(Out, [&] {
    trace<<<Size / 256, 256>>>((Sphere *)Spheres.data(), 200, Out, 1024);
  });
}

__global__ void pressure(const Vector *Places, const float *Densities,
                         Vector *Forces, int Neighbours, float Reach) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  Vector Force = {};
  for (int J = I / 64 * 64; J < I / 64 * 64 + Neighbours; ++J) {
    if (J == I)
      continue;
    Vector Apart = Places[I] - Places[J];
    float Distance = sqrtf(Apart.dot(Apart));
    if (Distance < Reach)
      Force = Force + Apart * ((Densities[I] + Densities[J]) *
                               powf(Reach - Distance, 2) / Distance);
  }
  Forces[I] = Force;
}

CASE(fluid_particles) {
  RandomArray<float> Places(3 * Size), Densities(Size, 1, 2), Forces(3 * Size);
  measure(Forces, [&] {
    pressure<<<Size / 256, 256>>>((Vector *)Places.data(), Densities,
                                  (Vector *)Forces.data(), 64, 1);
  });
}

__global__ void potential(const double *X, const double *Y, const double *Z,
                          const double *Charges, double *Out, int N) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  double Sum = 0;
  for (int J = 0; J < N; ++J) {
    double U = X[I] - X[J], V = Y[I] - Y[J], W = Z[I] - Z[J];
    double Distance = sqrt(U * U + V * V + W * W);
    if (J != I)
      Sum += Charges[J] * erfc(0.3 * Distance) / Distance;
  }
  Out[I] = Sum;
}

CASE(ewald_double) {
  constexpr int N = 1 << 18;
  RandomArray<double> X(N), Y(N), Z(N), Charges(N), Out(N);
  measure(Out,
          [&] { potential<<<N / 128, 128>>>(X, Y, Z, Charges, Out, 128); });
}

template <typename Function>
__device__ double simpson(Function F, double From, double To, int Steps) {
  double Step = (To - From) / Steps, Sum = F(From) + F(To);
  for (int K = 1; K < Steps; ++K)
    Sum += (K % 2 ? 4 : 2) * F(From + K * Step);
  return Sum * Step / 3;
}

__global__ void incompleteGamma(const double *Shapes, double *Out, int Steps) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  double Shape = Shapes[I];
  auto Density = [=](double T) { return pow(T, Shape - 1) * exp(-T); };
  Out[I] = simpson(Density, 0.1, 4, Steps) / tgamma(Shape);
}

CASE(quadrature_double) {
  RandomArray<double> Shapes(Size, 1, 5), Out(Size);
  measure(Out, [&] { incompleteGamma<<<Size / 256, 256>>>(Shapes, Out, 24); });
}

__global__ void likelihood(const float *Rates, const float *Counts, float *Out,
                           int N) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  float Sum = 0;
  for (int K = 0; K < N; ++K) {
    float Rate = log1pf(expf(Rates[I] * Counts[K]));
    Sum += Counts[K] * logf(Rate) - Rate - lgammaf(Counts[K] + 1) +
           atanf(Rate) * erff(Rate);
  }
  Out[I] = Sum;
}

CASE(likelihood) {
  RandomArray<float> Rates(Size), Counts(40, 0, 9), Out(Size);
  measure(Out,
          [&] { likelihood<<<Size / 256, 256>>>(Rates, Counts, Out, 40); });
}

__global__ void fourier(const cuDoubleComplex *In, cuDoubleComplex *Out,
                        int N) {
  int K = threadIdx.x;
  cuDoubleComplex Sum = make_cuDoubleComplex(0, 0);
  for (int J = 0; J < N; ++J) {
    double Angle = -2 * M_PI * J * K / N;
    Sum = cuCadd(Sum, cuCmul(In[blockIdx.x * N + J],
                             make_cuDoubleComplex(cos(Angle), sin(Angle))));
  }
  Out[blockIdx.x * N + K] = Sum;
}

CASE(fourier_double) {
  RandomArray<double> In(Size), Out(Size);
  measure(Out, [&] {
    fourier<<<Size / 2 / 128, 128>>>((double2 *)In.data(),
                                     (double2 *)Out.data(), 128);
  });
}

__global__ void fastFourier(const float2 *In, float2 *Out, int Bits) {
  extern __shared__ float2 Values[];
  int N = 1 << Bits;
  for (int I = threadIdx.x; I < N; I += blockDim.x)
    Values[__brev(I) >> (32 - Bits)] = In[blockIdx.x * N + I];
  for (int Stage = 0; Stage < Bits; ++Stage) {
    __syncthreads();
    int Half = 1 << Stage, K = threadIdx.x & (Half - 1);
    int I = (threadIdx.x >> Stage << (Stage + 1)) + K;
    float2 Root, A = Values[I];
    __sincosf(-3.14159265f * K / Half, &Root.y, &Root.x);
    float2 B = cuCmulf(Root, Values[I + Half]);
    Values[I] = cuCaddf(A, B);
    Values[I + Half] = cuCsubf(A, B);
  }
  __syncthreads();
  for (int I = threadIdx.x; I < N; I += blockDim.x)
    Out[blockIdx.x * N + I] = Values[I];
}

CASE(fft_shared) {
  RandomArray<float> In(16 * Size), Out(16 * Size);
  measure(Out, [&] {
    fastFourier<<<8 * Size / 512, 256, 512 * 8>>>((float2 *)In.data(),
                                                  (float2 *)Out.data(), 9);
  });
}

__global__ void priceOnTree(const float *Prices, float *Out, int Steps,
                            float Up, float Chance) {
  __shared__ float Values[257];
  int I = threadIdx.x;
  float Price = Prices[blockIdx.x] * powf(Up, 2 * I - Steps);
  Values[I] = fmaxf(20 - Price, 0);
  for (int Step = Steps; Step > 0; --Step) {
    __syncthreads();
    float Held =
        I < Step ? Chance * Values[I + 1] + (1 - Chance) * Values[I] : 0;
    __syncthreads();
    Price *= Up;
    if (I < Step)
      Values[I] = fmaxf(Held, 20 - Price);
  }
  if (I == 0)
    Out[blockIdx.x] = Values[0];
}

CASE(binomial_tree) {
  RandomArray<float> Prices(8192, 10, 30), Out(8192);
  measure(Out,
          [&] { priceOnTree<<<8192, 256>>>(Prices, Out, 255, 1.01f, 0.5f); });
}

template <int N> __global__ void cholesky(const double *In, double *Out) {
  int I = blockIdx.x * blockDim.x + threadIdx.x, All = gridDim.x * blockDim.x;
  double L[N][N], Determinant = 0;
  for (int R = 0; R < N; ++R)
    for (int C = 0; C <= R; ++C) {
      double Sum = In[(R * N + C) * All + I] + (R == C ? N : 0);
      for (int K = 0; K < C; ++K)
        Sum -= L[R][K] * L[C][K];
      L[R][C] = R == C ? sqrt(Sum) : Sum / L[C][C];
    }
  for (int R = 0; R < N; ++R)
    Determinant += 2 * log(L[R][R]);
  Out[I] = Determinant;
}

CASE(cholesky_double) {
  RandomArray<double> In(36 * Size), Out(Size);
  measure(Out, [&] { cholesky<6><<<Size / 128, 128>>>(In, Out); });
}

__global__ void chebyshev(const double *In, const double *Terms, double *Out,
                          int Degree, int N) {
  for (int I = blockIdx.x * blockDim.x + threadIdx.x; I < N;
       I += blockDim.x * gridDim.x) {
    double A = 0, B = 0;
    for (int K = Degree; K >= 1; --K) {
      double Next = 2 * In[I] * A - B + Terms[K];
      B = A;
      A = Next;
    }
    Out[I] = In[I] * A - B + Terms[0];
  }
}

CASE(chebyshev_double) {
  RandomArray<double> In(8 * Size), Terms(64), Out(8 * Size);
  measure(Out, [&] { chebyshev<<<2048, 256>>>(In, Terms, Out, 63, 8 * Size); });
}

__global__ void pairDistances(const float3 *Points, int N, float Scale,
                              unsigned long long *Bins) {
  __shared__ unsigned Counts[512];
  for (int B = threadIdx.x; B < 512; B += blockDim.x)
    Counts[B] = 0;
  __syncthreads();
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  float3 P = Points[I];
  for (int J = 0; J < N; ++J) {
    float3 Q = Points[J];
    int Bin = norm3df(P.x - Q.x, P.y - Q.y, P.z - Q.z) * Scale;
    if (Bin < 512)
      atomicAdd(&Counts[Bin], 1);
  }
  __syncthreads();
  for (int B = threadIdx.x; B < 512; B += blockDim.x)
    atomicAdd(&Bins[B], Counts[B]);
}

CASE(pair_histogram) {
  RandomArray<float> Points(3 * Size / 4);
  DeviceArray<unsigned long long> Bins(512);
  measure(Bins, [&] {
    pairDistances<<<1024, 256>>>((float3 *)Points.data(), 400, 200, Bins);
  });
}
