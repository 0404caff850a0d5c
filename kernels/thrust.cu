// Thrust's algorithms: kernels instantiated only by a header's host code.

#include "check.h"
#include <algorithm>
#include <thrust/device_vector.h>
#include <thrust/functional.h>
#include <thrust/sort.h>
#include <thrust/transform_reduce.h>

struct Square {
  __host__ __device__ long long operator()(int X) const { return 1LL * X * X; }
};

int main() {
  requireGpu();
  auto Values = randomValues<int>(100000, -1000, 1000);
  thrust::device_vector<int> Device(Values.begin(), Values.end());
  long long Got = thrust::transform_reduce(
      Device.begin(), Device.end(), Square(), 0LL, thrust::plus<long long>());
  long long Expected = 0;
  for (int Value : Values)
    Expected += Square()(Value);
  expect<long long>("sum of squares", {Got}, {Expected});

  thrust::sort(Device.begin(), Device.end());
  std::vector<int> Sorted(Values.size());
  thrust::copy(Device.begin(), Device.end(), Sorted.begin());
  std::sort(Values.begin(), Values.end());
  expect("sorted", Sorted, Values);
  return pass();
}
