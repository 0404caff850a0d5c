// Images and grids: filters, warps, pooling and cellular rules.

#include "speed.h"
#include <cstdint>

constexpr int Side = 4096;
const dim3 Tiles(Side / 32, Side / 8), Tile(32, 8);

__global__ void sobel(const uint8_t *In, uint8_t *Out, int Width, int Height) {
  int X = blockIdx.x * blockDim.x + threadIdx.x;
  int Y = blockIdx.y * blockDim.y + threadIdx.y;
  if (X < 1 || Y < 1 || X >= Width - 1 || Y >= Height - 1)
    return;
  const int Weights[3][3] = {{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}};
  int Across = 0, Down = 0;
  for (int V = -1; V <= 1; ++V)
    for (int U = -1; U <= 1; ++U) {
      int Pixel = In[(Y + V) * Width + X + U];
      Across += Pixel * Weights[V + 1][U + 1];
      Down += Pixel * Weights[U + 1][V + 1];
    }
  Out[Y * Width + X] = min(255, abs(Across) + abs(Down));
}

CASE(sobel) {
  RandomArray<uint8_t> In(Side * Side, 0, 256), Out(Side * Side, 0, 1);
  measure(Out, [&] { sobel<<<Tiles, Tile>>>(In, Out, Side, Side); });
}

__global__ void bilateral(const float *In, float *Out, int N, int Radius,
                          float Near, float Alike) {
  int X = blockIdx.x * blockDim.x + threadIdx.x;
  int Y = blockIdx.y * blockDim.y + threadIdx.y;
  float Centre = In[Y * N + X], Sum = 0, Total = 0;
  for (int V = -Radius; V <= Radius; ++V)
    for (int U = -Radius; U <= Radius; ++U) {
      if (X + U < 0 || X + U >= N || Y + V < 0 || Y + V >= N)
        continue;
      float Value = In[(Y + V) * N + X + U], Step = Value - Centre;
      float Weight = expf(-(U * U + V * V) * Near - Step * Step * Alike);
      Sum += Weight * Value;
      Total += Weight;
    }
  Out[Y * N + X] = Sum / Total;
}

CASE(bilateral_filter) {
  constexpr int N = 2048;
  RandomArray<float> In(N * N), Out(N * N);
  measure(Out, [&] {
    bilateral<<<dim3(N / 32, N / 8), Tile>>>(In, Out, N, 3, 0.1f, 2);
  });
}

__global__ void life(const char *In, char *Out, int N) {
  int X = blockIdx.x * blockDim.x + threadIdx.x;
  int Y = blockIdx.y * blockDim.y + threadIdx.y;
  int Alive = 0;
  for (int V = -1; V <= 1; ++V)
    for (int U = -1; U <= 1; ++U)
      if (U || V)
        Alive += In[(Y + V + N) % N * N + (X + U + N) % N];
  Out[Y * N + X] = Alive == 3 || (Alive == 2 && In[Y * N + X]);
}

CASE(game_of_life) {
  RandomArray<char> In(Side * Side, 0, 2), Out(Side * Side, 0, 1);
  measure(Out, [&] { life<<<Tiles, Tile>>>(In, Out, Side); });
}

__device__ uint8_t toByte(float Value) {
  return Value < 0 ? 0 : Value > 255 ? 255 : uint8_t(Value);
}

__global__ void toColour(const uint8_t *Luma, const uchar2 *Chroma, uchar4 *Out,
                         int Width) {
  int X = blockIdx.x * blockDim.x + threadIdx.x;
  int Y = blockIdx.y * blockDim.y + threadIdx.y;
  uchar2 C = Chroma[Y / 2 * (Width / 2) + X / 2];
  float L = 1.164f * (Luma[Y * Width + X] - 16), U = C.x - 128, V = C.y - 128;
  Out[Y * Width + X] =
      make_uchar4(toByte(L + 1.596f * V), toByte(L - 0.392f * U - 0.813f * V),
                  toByte(L + 2.017f * U), 255);
}

CASE(yuv_to_rgb) {
  RandomArray<uint8_t> In(2 * Side * Side, 0, 256), Out(4 * Side * Side, 0, 1);
  measure(Out, [&] {
    toColour<<<Tiles, Tile>>>(In, (uchar2 *)(In + Side * Side),
                              (uchar4 *)Out.data(), Side);
  });
}

__global__ void matchBlocks(const uint8_t *Left, const uint8_t *Right, int *Out,
                            int N, int Shifts) {
  int X = blockIdx.x * blockDim.x + threadIdx.x;
  int Y = blockIdx.y * blockDim.y + threadIdx.y;
  if (X < Shifts + 2 || X >= N - 2 || Y < 2 || Y >= N - 2)
    return;
  int Best = 0, Least = INT32_MAX;
  for (int Shift = 0; Shift < Shifts; ++Shift) {
    int Cost = 0;
    for (int V = -2; V <= 2; ++V)
      for (int U = -2; U <= 2; ++U)
        Cost +=
            abs(Left[(Y + V) * N + X + U] - Right[(Y + V) * N + X + U - Shift]);
    if (Cost < Least) {
      Least = Cost;
      Best = Shift;
    }
  }
  Out[Y * N + X] = Best;
}

CASE(stereo_match) {
  constexpr int N = 1024;
  RandomArray<uint8_t> Left(N * N, 0, 256), Right(N * N, 0, 256);
  DeviceArray<int> Out(N * N);
  measure(Out, [&] {
    matchBlocks<<<dim3(N / 32, N / 8), Tile>>>(Left, Right, Out, N, 32);
  });
}

struct Convolution {
  int Inputs, Outputs, Height, Width, Size, Padding;
};

__global__ void convolveChannels(const float *In, const float *Weights,
                                 float *Out, Convolution Shape, int Total) {
  int I = blockIdx.x * blockDim.x + threadIdx.x;
  if (I >= Total)
    return;
  int X = I % Shape.Width, Y = I / Shape.Width % Shape.Height;
  int Plane = I / (Shape.Width * Shape.Height);
  int To = Plane % Shape.Outputs, Image = Plane / Shape.Outputs;
  float Sum = 0;
  for (int From = 0; From < Shape.Inputs; ++From)
    for (int V = 0; V < Shape.Size; ++V)
      for (int U = 0; U < Shape.Size; ++U) {
        int Row = Y + V - Shape.Padding, Column = X + U - Shape.Padding;
        if (Row >= 0 && Row < Shape.Height && Column >= 0 &&
            Column < Shape.Width)
          Sum += In[((Image * Shape.Inputs + From) * Shape.Height + Row) *
                        Shape.Width +
                    Column] *
                 Weights[((To * Shape.Inputs + From) * Shape.Size + V) *
                             Shape.Size +
                         U];
      }
  Out[I] = Sum;
}

CASE(convolution_channels) {
  constexpr int Total = 8 * 32 * 56 * 56;
  RandomArray<float> In(Total / 2), Weights(16 * 32 * 9), Out(Total);
  measure(Out, [&] {
    convolveChannels<<<blocksFor(Total), 256>>>(In, Weights, Out,
                                                {16, 32, 56, 56, 3, 1}, Total);
  });
}

__constant__ float Taps[17];

__global__ void blurRows(const float *In, float *Out, int Width) {
  extern __shared__ float Row[];
  int Start = blockIdx.x * blockDim.x;
  for (int I = threadIdx.x; I < blockDim.x + 16; I += blockDim.x)
    Row[I] = In[blockIdx.y * Width + min(max(Start + I - 8, 0), Width - 1)];
  __syncthreads();
  float Sum = 0;
  for (int K = 0; K < 17; ++K)
    Sum += Taps[K] * Row[threadIdx.x + K];
  Out[blockIdx.y * Width + Start + threadIdx.x] = Sum;
}

CASE(separable_blur) {
  RandomArray<float> In(Side * Side), Out(Side * Side);
  CHECK(cudaMemcpyToSymbol(Taps, In, sizeof Taps, 0, cudaMemcpyDeviceToDevice));
  measure(Out, [&] {
    blurRows<<<dim3(Side / 256, Side), 256, 272 * 4>>>(In, Out, Side);
  });
}

__global__ void backProject(const float *Rays, const float *Angles, float *Out,
                            int N, int Views) {
  int X = blockIdx.x * blockDim.x + threadIdx.x;
  int Y = blockIdx.y * blockDim.y + threadIdx.y;
  float Sum = 0;
  for (int View = 0; View < Views; ++View) {
    float Sine, Cosine;
    sincosf(Angles[View], &Sine, &Cosine);
    float Place = (X - N / 2) * Cosine + (Y - N / 2) * Sine + N;
    int Cell = floorf(Place);
    float Part = Place - Cell;
    Sum += (1 - Part) * Rays[View * 2 * N + Cell] +
           Part * Rays[View * 2 * N + Cell + 1];
  }
  Out[Y * N + X] = Sum;
}

CASE(back_projection) {
  constexpr int N = 1024, Views = 90;
  RandomArray<float> Rays(2 * N * Views, 0, 1), Angles(Views, 0, 3), Out(N * N);
  measure(Out, [&] {
    backProject<<<dim3(N / 32, N / 8), Tile>>>(Rays, Angles, Out, N, Views);
  });
}

__global__ void collide(const float *In, float *Out, int N, float Rate) {
  const int U[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
  const int V[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
  int X = blockIdx.x * blockDim.x + threadIdx.x;
  int Y = blockIdx.y * blockDim.y + threadIdx.y;
  float Flow[9], Density = 0, Right = 0, Up = 0;
  for (int K = 0; K < 9; ++K) {
    Flow[K] = In[(K * N + (Y - V[K] + N) % N) * N + (X - U[K] + N) % N];
    Density += Flow[K];
    Right += U[K] * Flow[K];
    Up += V[K] * Flow[K];
  }
  Right /= Density;
  Up /= Density;
  for (int K = 0; K < 9; ++K) {
    float Along = 3 * (U[K] * Right + V[K] * Up);
    float Weight = K == 0 ? 4.0f / 9 : K < 5 ? 1.0f / 9 : 1.0f / 36;
    float Calm =
        Weight * Density *
        (1 + Along + 0.5f * Along * Along - 1.5f * (Right * Right + Up * Up));
    Out[(K * N + Y) * N + X] = Flow[K] + Rate * (Calm - Flow[K]);
  }
}

CASE(lattice_boltzmann) {
  constexpr int N = 2048;
  RandomArray<float> In(9 * N * N, 0.5, 1), Out(9 * N * N);
  measure(Out,
          [&] { collide<<<dim3(N / 32, N / 8), Tile>>>(In, Out, N, 1.2f); });
}

__global__ void smooth27(const float *In, float *Out, size_t N) {
  size_t X = blockIdx.x * blockDim.x + threadIdx.x + 1;
  size_t Y = blockIdx.y * blockDim.y + threadIdx.y + 1, Z = blockIdx.z + 1;
  if (X >= N - 1 || Y >= N - 1 || Z >= N - 1)
    return;
  float Sum = 0;
  for (int K = -1; K <= 1; ++K)
    for (int J = -1; J <= 1; ++J)
      for (int I = -1; I <= 1; ++I)
        Sum += In[((Z + K) * N + Y + J) * N + X + I] /
               (1 << (abs(I) + abs(J) + abs(K)));
  Out[(Z * N + Y) * N + X] = Sum / 8;
}

CASE(stencil_27) {
  constexpr int N = 256;
  RandomArray<float> In(N * N * N), Out(N * N * N);
  measure(Out, [&] { smooth27<<<dim3(N / 32, N / 8, N), Tile>>>(In, Out, N); });
}
