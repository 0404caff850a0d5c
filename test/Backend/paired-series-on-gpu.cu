// Paired calls of exp give the bits of single ones, also in its special cases.
// REQUIRES: gpu
// RUN: %nvcc -arch=native -I%{kernels} %s -o %t && %t | FileCheck %s
// CHECK: PASS

#include "check.h"

__device__ __noinline__ double single(double X) { return exp(X); }

__global__ void countDifferences(const double *Xs, int N, unsigned *Count) {
  double X = Xs[blockIdx.x], Y = Xs[(blockIdx.x + threadIdx.x) % N];
  double First = exp(X), Second = exp(Y);
  auto Differs = [](double Got, double Argument) {
    return __double_as_longlong(Got) != __double_as_longlong(single(Argument));
  };
  atomicAdd(Count, Differs(First, X) + Differs(Second, Y));
}

int main() {
  requireGpu();
  std::vector<double> Values = {NAN, INFINITY, -INFINITY, -0.0, 1e-310};
  for (int Step = -500; Step < 500; ++Step)
    Values.push_back(1.51 * Step);
  DeviceArray<double> Xs(Values);
  DeviceArray<unsigned> Count(1);
  countDifferences<<<Values.size(), 1024>>>(Xs, Values.size(), Count);
  expect("differences", Count.read(), {0});
  return pass();
}
