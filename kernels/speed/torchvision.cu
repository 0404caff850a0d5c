// torchvision's own kernels, which scripts/kernel-speed cuts out of its sources
// so that they build without torch.

#include "speed.h"
#include <cfloat>
#include <cuda_helpers.h>

using vision::ops::ceil_div;

// All that the kernels use of torch, for floats.
#define gpuAtomicAdd atomicAdd
namespace at {
template <typename T, bool> using acc_type = T;
}

#include <nms_kernel.inc>
#include <roi_align_kernel.inc>
#include <roi_pool_kernel.inc>

constexpr int Channels = 256, Side = 100, Regions = 1000, Pooled = 7;
constexpr int Features = Channels * Side * Side;
constexpr int Outputs = Regions * Channels * Pooled * Pooled;

/// Rows of four corner coordinates, after \p Leading zeros.
static std::vector<float> boxes(int Count, int Leading) {
  auto Values = randomValues<float>(4 * Count, 1, Side / 2);
  std::vector<float> Rows;
  for (const float *V = Values.data(); Count--; V += 4) {
    Rows.insert(Rows.end(), Leading, 0);
    Rows.insert(Rows.end(), {V[0], V[1], V[0] + V[2], V[1] + V[3]});
  }
  return Rows;
}

CASE(roi_align) {
  RandomArray<float> In(Features), Out(Outputs);
  DeviceArray<float> Boxes(boxes(Regions, 1));
  measure(Out, [&] {
    roi_align_forward_kernel_impl<float>
        <<<4096, 512>>>(Outputs, In, 1, Channels, Side, Side, Pooled, Pooled, 2,
                        true, Boxes, Out);
  });
}

CASE(roi_align_backward) {
  RandomArray<float> In(Features), Out(Outputs);
  DeviceArray<float> Boxes(boxes(Regions, 1));
  measure(In, [&] {
    roi_align_backward_kernel_impl<float><<<4096, 512>>>(
        Outputs, Out, 1, Channels, Side, Side, Pooled, Pooled, 2, true, In,
        Boxes, Outputs / Regions, Pooled * Pooled, Pooled, 1);
  });
}

CASE(roi_pool) {
  RandomArray<float> In(Features), Out(Outputs);
  DeviceArray<float> Boxes(boxes(Regions, 1));
  DeviceArray<int> Chosen(Outputs);
  measure(Out, [&] {
    roi_pool_forward_kernel_impl<float>
        <<<4096, 512>>>(Outputs, In, 1, Channels, Side, Side, Pooled, Pooled,
                        Boxes, Out, Chosen);
  });
}

CASE(nms) {
  constexpr int Count = 16384, Blocks = Count / 64;
  DeviceArray<float> Boxes(boxes(Count, 0));
  DeviceArray<unsigned long long> Overlaps(Count * Blocks);
  measure(Overlaps, [&] {
    nms_kernel_impl<float>
        <<<dim3(Blocks, Blocks), 64>>>(Count, 0.5, Boxes, Overlaps);
  });
}
