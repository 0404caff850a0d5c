// CUTLASS's warp-specialised half-precision GEMM for Hopper.

#include "speed.h"
#include <cute/tensor.hpp>
#include <cutlass/epilogue/collective/collective_builder.hpp>
#include <cutlass/gemm/collective/collective_builder.hpp>
#include <cutlass/gemm/device/gemm_universal_adapter.h>
#include <cutlass/gemm/kernel/gemm_universal.hpp>

namespace epilogue = cutlass::epilogue::collective;
namespace gemm = cutlass::gemm;
using cutlass::half_t;
using cutlass::arch::OpClassTensorOp;
using cutlass::arch::Sm90;
using cutlass::layout::ColumnMajor;
using cutlass::layout::RowMajor;

using Tile = cute::Shape<cute::_128, cute::_128, cute::_64>;
using Cluster = cute::Shape<cute::_2, cute::_1, cute::_1>;
using Epilogue =
    epilogue::CollectiveBuilder<Sm90, OpClassTensorOp, Tile, Cluster,
                                epilogue::EpilogueTileAuto, float, float, float,
                                RowMajor, 4, float, RowMajor, 4,
                                epilogue::EpilogueScheduleAuto>::CollectiveOp;
using Mainloop = gemm::collective::CollectiveBuilder<
    Sm90, OpClassTensorOp, half_t, RowMajor, 8, half_t, ColumnMajor, 8, float,
    Tile, Cluster,
    gemm::collective::StageCountAutoCarveout<sizeof(Epilogue::SharedStorage)>,
    gemm::collective::KernelScheduleAuto>::CollectiveOp;
using Gemm = gemm::device::GemmUniversalAdapter<gemm::kernel::GemmUniversal<
    cute::Shape<int, int, int>, Mainloop, Epilogue>>;

CASE(cutlass_sm90a) {
  constexpr int N = 4096;
  RandomArray<half_t> A(N * N), B(N * N);
  DeviceArray<float> C(N * N);
  Gemm::GemmKernel::StrideA Stride = {N, {}, 0};
  Gemm::Arguments Arguments = {gemm::GemmUniversalMode::kGemm,
                               {N, N, N},
                               {A, Stride, B, Stride},
                               {{1, 0}, C, Stride, C, Stride}};
  DeviceArray<char> Workspace(Gemm::get_workspace_size(Arguments) + 1);
  Gemm Product;
  if (Product.initialize(Arguments, Workspace) != cutlass::Status::kSuccess)
    CHECK(cudaErrorInvalidConfiguration);
  measure(C, [&] { Product.run(); });
}
