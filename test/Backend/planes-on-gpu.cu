// Loops that read the same places in each plane give what the host computes.
// REQUIRES: gpu
// RUN: %nvcc -arch=native -I%{kernels} %s -o %t && %t | FileCheck %s
// CHECK: PASS

#include "check.h"

constexpr int Points = 256;

enum class Form { Narrow, Wide, Guarded };

static __host__ __device__ int clamp(int X, int Size) {
  return min(max(X, 0), Size - 1);
}

template <Form Kind, int Side>
static __host__ __device__ void sample(const unsigned *In, const int *Places,
                                       unsigned *Out, int Point, int Planes,
                                       int H, int W) {
  int Left = Places[2 * Point], Top = Places[2 * Point + 1];
  for (int Plane = 0; Plane < Planes; ++Plane) {
    unsigned Sum = 0;
#pragma unroll
    for (int Item = 0; Item < Side * Side; ++Item) {
      int X = Left + Item % Side, Y = Top + Item / Side;
      Sum *= 3;
      if (Kind == Form::Narrow)
        Sum += In[(Plane * H + clamp(Y, H)) * W + clamp(X, W)];
      else if (Kind == Form::Wide)
        Sum += In[(long(Plane) * H + clamp(Y, H)) * W + clamp(X, W)];
      else if (X >= 0 && X < W && Y >= 0 && Y < H)
        Sum += (In + long(Plane) * H * W)[Y * W + X];
    }
    Out[Plane * Points + Point] = Sum;
  }
}

template <Form Kind, int Side>
__global__ void sampleAll(const unsigned *In, const int *Places, unsigned *Out,
                          int Planes, int H, int W) {
  sample<Kind, Side>(In, Places, Out, threadIdx.x, Planes, H, W);
}

template <Form Kind, int Side> static void check(int Planes) {
  constexpr int H = 13, W = 17;
  auto Image = randomValues<unsigned>(Planes * H * W, 0, 1e9);
  auto Places = randomValues<int>(2 * Points, -6, 22);
  std::vector<unsigned> Wanted(Planes * Points);
  for (int Point = 0; Point < Points; ++Point)
    sample<Kind, Side>(Image.data(), Places.data(), Wanted.data(), Point,
                       Planes, H, W);
  DeviceArray<unsigned> In(Image), Out(Wanted.size());
  DeviceArray<int> Where(Places);
  sampleAll<Kind, Side><<<1, Points>>>(In, Where, Out, Planes, H, W);
  expect("sums", Out.read(), Wanted);
}

template <int Side> static void checkForms() {
  for (int Planes : {1, 2, 7}) {
    check<Form::Narrow, Side>(Planes);
    check<Form::Wide, Side>(Planes);
    check<Form::Guarded, Side>(Planes);
  }
}

int main() {
  requireGpu();
  checkForms<2>();
  checkForms<3>();
  checkForms<4>();
  return pass();
}
