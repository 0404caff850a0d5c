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
#include <ps_roi_pool_kernel.inc>
#include <roi_align_kernel.inc>
#include <roi_pool_kernel.inc>
// These have helpers with the names of roi_align's.
namespace deform {
#include <deform_conv2d_kernel.inc>
}
namespace ps {
#include <ps_roi_align_kernel.inc>
}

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

CASE(roi_pool_backward) {
  RandomArray<float> In(Features), Out(Outputs);
  DeviceArray<float> Boxes(boxes(Regions, 1));
  RandomArray<int> Chosen(Outputs, 0, Side * Side);
  measure(In, [&] {
    roi_pool_backward_kernel_impl<float><<<4096, 512>>>(
        Outputs, Out, Chosen, Regions, 1, Channels, Side, Side, Pooled, Pooled,
        In, Boxes, Outputs / Regions, Pooled * Pooled, Pooled, 1);
  });
}

/// A position-sensitive operator has an input channel for each of its outputs.
struct Sensitive {
  static constexpr int Maps = 21, Depth = Maps * Pooled * Pooled;
  static constexpr int Count = 2 * Regions * Depth;
  RandomArray<float> In{Depth * Side * Side}, Out{Count};
  DeviceArray<float> Boxes{boxes(2 * Regions, 1)};
  DeviceArray<int> Mapping{Count};

  void align() const {
    ps::ps_roi_align_forward_kernel_impl<float>
        <<<4096, 512>>>(Count, In, 1, Depth, Side, Side, Pooled, Pooled, 2,
                        Boxes, Maps, Out, Mapping);
  }
  void pool() const {
    ps_roi_pool_forward_kernel_impl<float>
        <<<4096, 512>>>(Count, In, 1, Depth, Side, Side, Pooled, Pooled, Boxes,
                        Maps, Out, Mapping);
  }
};

CASE(ps_roi_align) {
  Sensitive S;
  measure(S.Out, [&] { S.align(); });
}

CASE(ps_roi_align_backward) {
  Sensitive S;
  S.align();
  measure(S.In, [&] {
    ps::ps_roi_align_backward_kernel_impl<float><<<4096, 512>>>(
        Sensitive::Count, S.Out, S.Mapping, 1, Sensitive::Depth, Side, Side,
        Pooled, Pooled, 2, Sensitive::Maps, S.In, S.Boxes);
  });
}

CASE(ps_roi_pool) {
  Sensitive S;
  measure(S.Out, [&] { S.pool(); });
}

CASE(ps_roi_pool_backward) {
  Sensitive S;
  S.pool();
  measure(S.In, [&] {
    ps_roi_pool_backward_kernel_impl<float><<<4096, 512>>>(
        Sensitive::Count, S.Out, S.Mapping, Regions, 1, Sensitive::Depth, Side,
        Side, Pooled, Pooled, Sensitive::Maps, S.In, S.Boxes);
  });
}

/// For a 3 by 3 filter that keeps the image's size.
struct Deformed {
  static constexpr int Groups = 16, Taps = Groups * 9 * Side * Side;
  RandomArray<float> Image{Features}, Columns{9 * Features};
  RandomArray<float> Offsets{2 * Taps}, Mask{Taps};
};

CASE(deform_im2col) {
  Deformed D;
  measure(D.Columns, [&] {
    deform::deformable_im2col_kernel<float, int><<<Features / 512, 512>>>(
        Features, D.Image, D.Offsets, D.Mask, Side, Side, 3, 3, 1, 1, 1, 1, 1,
        1, 1, Channels, Deformed::Groups, Side, Side, true, D.Columns);
  });
}

CASE(deform_col2im) {
  Deformed D;
  measure(D.Image, [&] {
    deform::deformable_col2im_kernel<float, int><<<9 * Features / 512, 512>>>(
        9 * Features, D.Columns, D.Offsets, D.Mask, Channels, Side, Side, 3, 3,
        1, 1, 1, 1, 1, 1, 1, Deformed::Groups, Side, Side, true, D.Image);
  });
}

template <typename Index> void measureOffsets() {
  Deformed D;
  constexpr int Count = 2 * Deformed::Taps;
  DeviceArray<float> Out(Count), MaskOut(Deformed::Taps);
  measure(Out, [&] {
    deform::deformable_col2im_coord_kernel<float, Index><<<Count / 512, 512>>>(
        Count, D.Columns, D.Image, D.Offsets, D.Mask, Channels, Side, Side, 3,
        3, 1, 1, 1, 1, 1, 1, 1, 2 * 9 * Deformed::Groups, Deformed::Groups,
        Side, Side, true, Out, MaskOut);
  });
}

CASE(deform_offsets) { measureOffsets<int>(); }

CASE(deform_offsets_int64) { measureOffsets<int64_t>(); }

CASE(nms) {
  constexpr int Count = 16384, Blocks = Count / 64;
  DeviceArray<float> Boxes(boxes(Count, 0));
  DeviceArray<unsigned long long> Overlaps(Count * Blocks);
  measure(Overlaps, [&] {
    nms_kernel_impl<float>
        <<<dim3(Blocks, Blocks), 64>>>(Count, 0.5, Boxes, Overlaps);
  });
}
