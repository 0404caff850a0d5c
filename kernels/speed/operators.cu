// Operators as frameworks launch them: general loops on grids that leave each
// thread an element or two, and options that are tested in the kernel.

#include "speed.h"
#include <cstdint>
#include <cuda_fp16.h>

constexpr int Size = 1 << 25;

__global__ void leak(int N, const float *In, float *Out, float Slope) {
  EACH(I, N) Out[I] = In[I] > 0 ? In[I] : In[I] * Slope;
}

CASE(leaky_relu) {
  RandomArray<float> In(Size), Out(Size);
  measure(Out, [&] { leak<<<Size / 512, 512>>>(Size, In, Out, 0.1f); });
}

__global__ void differentiateSigmoid(int N, const half *X, const half *Gradient,
                                     half *Out) {
  EACH(I, N) {
    float Y = 1 / (1 + expf(-__half2float(X[I])));
    Out[I] = __half2float(Gradient[I]) * Y * (1 - Y);
  }
}

CASE(sigmoid_backward) {
  RandomArray<half> X(Size), Gradient(Size), Out(Size);
  measure(Out, [&] {
    differentiateSigmoid<<<Size / 512, 256>>>(Size, X, Gradient, Out);
  });
}

__global__ void narrow(size_t N, const float *In, half *Out) {
  for (size_t I = size_t(blockIdx.x) * blockDim.x + threadIdx.x; I < N;
       I += size_t(blockDim.x) * gridDim.x)
    Out[I] = In[I];
}

CASE(float_to_half) {
  RandomArray<float> In(Size);
  DeviceArray<half> Out(Size);
  measure(Out, [&] { narrow<<<2048, 256>>>(Size, In, Out); });
}

__global__ void measureDistances(const float *Points, const float *Weights,
                                 float *Out, int N, int Depth, int Norm) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  float Sum = 0;
  for (int D = 0; D < Depth; ++D) {
    float Gap = Points[D * N + I] - Points[D * N + blockIdx.y];
    if (Weights)
      Gap *= Weights[D];
    if (Norm == 1)
      Sum += fabsf(Gap);
    else if (Norm == 2)
      Sum = fmaf(Gap, Gap, Sum);
    else
      Sum = fmaxf(Sum, fabsf(Gap));
  }
  Out[blockIdx.y * N + I] = Sum;
}

CASE(pairwise_options) {
  constexpr int N = 2048, Depth = 64;
  RandomArray<float> Points(N * Depth), Out(N * N);
  measure(Out, [&] {
    measureDistances<<<dim3(N / 256, N), 256>>>(Points, nullptr, Out, N, Depth,
                                                2);
  });
}

struct Mesh {
  const int *Cells;
  const float *Masses;
  float *Density;
};

__global__ void deposit(const Mesh *Grids) {
  const Mesh &Mine = Grids[blockIdx.y];
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&Mine.Density[Mine.Cells[I]], Mine.Masses[I]);
}

CASE(deposit_atomics) {
  constexpr int Count = Size / 8, Cells = 1 << 16;
  RandomArray<int> Where(2 * Count, 0, Cells);
  RandomArray<float> Masses(2 * Count, 0, 1), Density(2 * Cells);
  DeviceArray<Mesh> Grids(
      std::vector<Mesh>{{Where, Masses, Density},
                        {Where + Count, Masses + Count, Density + Cells}});
  measure(Density, [&] { deposit<<<dim3(Count / 256, 2), 256>>>(Grids); });
}

__global__ void resize(const uchar4 *In, int Width, int Height, uchar4 *Out,
                       float Scale) {
  int X = blockIdx.x * blockDim.x + threadIdx.x;
  int Y = blockIdx.y * blockDim.y + threadIdx.y;
  float U = X * Scale, V = Y * Scale, Across = U - floorf(U),
        Down = V - floorf(V);
  int Left = U, Right = min(Left + 1, Width - 1);
  const uchar4 *Top = In + int(V) * Width;
  const uchar4 *Bottom = In + min(int(V) + 1, Height - 1) * Width;
  uchar4 A = Top[Left], B = Top[Right], C = Bottom[Left], D = Bottom[Right];
  auto Mix = [&](float P, float Q, float R, float S) -> unsigned char {
    float Upper = fmaf(Across, Q - P, P), Lower = fmaf(Across, S - R, R);
    return fmaf(Down, Lower - Upper, Upper);
  };
  Out[Y * gridDim.x * blockDim.x + X] = {
      Mix(A.x, B.x, C.x, D.x), Mix(A.y, B.y, C.y, D.y), Mix(A.z, B.z, C.z, D.z),
      Mix(A.w, B.w, C.w, D.w)};
}

CASE(bilinear_resize) {
  constexpr int N = 4096;
  RandomArray<uint8_t> In(4 * 3072 * 3072, 0, 256), Out(4 * N * N);
  auto Pixels = [](uint8_t *P) { return reinterpret_cast<uchar4 *>(P); };
  measure(Out, [&] {
    resize<<<dim3(N / 32, N / 8), dim3(32, 8)>>>(Pixels(In), 3072, 3072,
                                                 Pixels(Out), 0.75f);
  });
}

/// Philox, as in cuRAND.
__device__ uint4 randomWords(uint4 Counter, uint2 Key) {
  for (int Round = 0; Round < 10; ++Round) {
    Counter = {__umulhi(0xcd9e8d57, Counter.z) ^ Counter.y ^ Key.x,
               0xcd9e8d57 * Counter.z,
               __umulhi(0xd2511f53, Counter.x) ^ Counter.w ^ Key.y,
               0xd2511f53 * Counter.x};
    Key = {Key.x + 0x9e3779b9, Key.y + 0xbb67ae85};
  }
  return Counter;
}

__global__ void dropOut(int N, const half2 *In, half2 *Out, uint2 Seed) {
  EACH(I, N) {
    uint4 Bits = randomWords({unsigned(I), 0, 0, 0}, Seed);
    auto Keep = [](unsigned Word) { return Word < 0xe0000000 ? 8 / 7.0f : 0; };
    Out[I] = __hmul2(In[I], __floats2half2_rn(Keep(Bits.x), Keep(Bits.w)));
  }
}

CASE(dropout) {
  RandomArray<half> In(Size), Out(Size);
  auto Pairs = [](half *P) { return reinterpret_cast<half2 *>(P); };
  measure(Out, [&] {
    dropOut<<<4096, 256>>>(Size / 2, Pairs(In), Pairs(Out), {1, 2});
  });
}

__global__ void solveTridiagonal(const double *Diagonal, double *Values,
                                 int Count, int N) {
  int Me = blockIdx.x * blockDim.x + threadIdx.x;
  double Factors[64], Sides[64];
  Factors[0] = 1 / Diagonal[Me];
  Sides[0] = Values[Me] * Factors[0];
  for (int I = 1; I < N; ++I) {
    Factors[I] = 1 / (Diagonal[I * Count + Me] - Factors[I - 1]);
    Sides[I] = (Values[I * Count + Me] - Sides[I - 1]) * Factors[I];
  }
  double X = 0;
  for (int I = N - 1; I >= 0; --I)
    Values[I * Count + Me] = X = Sides[I] - Factors[I] * X;
}

CASE(tridiagonal) {
  constexpr int Count = 1 << 17, N = 48;
  RandomArray<double> Diagonal(Count * N, 3, 4), Values(Count * N);
  measure(Values, [&] {
    solveTridiagonal<<<Count / 128, 128>>>(Diagonal, Values, Count, N);
  });
}

__global__ void correctGamma(int N, const float *In, float *Out, float Gamma) {
  EACH(I, N) Out[I] = powf(In[I], Gamma);
}

CASE(gamma_correction) {
  RandomArray<float> In(Size, 0, 1), Out(Size);
  measure(Out, [&] { correctGamma<<<Size / 512, 512>>>(Size, In, Out, 2.2f); });
}
