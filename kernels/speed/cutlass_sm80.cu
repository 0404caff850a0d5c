// CUTLASS's half-precision GEMM as written for Ampere.

#include "speed.h"
#include <cutlass/gemm/device/gemm.h>

using cutlass::half_t;
using cutlass::gemm::GemmShape;
using cutlass::layout::ColumnMajor;
using cutlass::layout::RowMajor;

using Gemm =
    cutlass::gemm::device::Gemm<half_t, RowMajor, half_t, ColumnMajor, float,
                                RowMajor, float, cutlass::arch::OpClassTensorOp,
                                cutlass::arch::Sm80, GemmShape<128, 128, 32>,
                                GemmShape<64, 64, 32>, GemmShape<16, 8, 16>>;

CASE(cutlass_sm80) {
  constexpr int N = 4096;
  RandomArray<half_t> A(N * N), B(N * N);
  DeviceArray<float> C(N * N);
  Gemm::Arguments Arguments({N, N, N}, {A, N}, {B, N}, {C, N}, {C, N}, {1, 0});
  measure(C, [&] {
    if (Gemm()(Arguments) != cutlass::Status::kSuccess)
      CHECK(cudaErrorLaunchFailure);
  });
}
