// On Hopper, the constants of double arithmetic come from a table.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t
// RUN: %nvcc -arch=sm_90 -cubin -lineinfo %s -o %t

// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s --check-prefix=NONE < %t
// RUN: %nvcc -arch=sm_90 -G -ptx %s -o %t
// RUN: FileCheck %s --check-prefix=NONE < %t
// RUN: %nvcc -arch=sm_90 -rdc=true -ptx %s -o %t
// RUN: FileCheck %s --check-prefix=NONE < %t
// RUN: %nvcc -arch=sm_90 -DFULL -ptx %s -o %t
// RUN: FileCheck %s --check-prefix=NONE < %t
// RUN: %nvcc -arch=sm_90 -DFULL -cubin %s -o %t
// NONE-NOT: __spancc_coefficients
// NONE:     0d3FB999999999999A
// NONE-NOT: __spancc_coefficients

#ifdef FULL
__constant__ char Full[64 << 10];
#endif

// CHECK: .const .align 8 .b64 __spancc_coefficients[] = {0x3FB999999999999A, 0x3FD3333333333333, {{.*}}};

// Each number stands once, and 1.5 fits in its instruction.
// CHECK-LABEL: .entry terms(
// CHECK: ld.const.f64 [[A:%[a-z0-9]+]], [__spancc_coefficients+0];
// CHECK-SAME: ld.const.f64 [[B:%[a-z0-9]+]], [__spancc_coefficients+8];
// CHECK-SAME: fma.rn.f64 %rd{{[0-9]+}}, %rd{{[0-9]+}}, [[A]], [[B]];
// CHECK: [__spancc_coefficients+0]; fma.rn.f64 {{.*}}, 0d3FF8000000000000;
extern "C" __global__ void terms(double *X) {
  *X = fma(fma(*X, 0.1, 0.3), 0.1, 1.5);
}

// CHECK-LABEL: .entry assembly(
// CHECK-NOT:   ld.const
// CHECK:       add.f64 {{.*}}, 0d3FB999999999999A;
extern "C" __global__ void assembly(double *X) {
  asm("add.f64 %0, %0, 0d3FB999999999999A;" : "+d"(*X));
}

// The arms of an `if` have entries of their own.
// CHECK-LABEL: .entry arms(
// CHECK:       [__spancc_coefficients+0]
// CHECK:       bra.uni
// CHECK:       [__spancc_coefficients+16]
// CHECK:       {{^\$L__.*}}:
// CHECK:       [__spancc_coefficients+0]
extern "C" __global__ void arms(double *X) {
  double V = *X;
  if (V > 1)
    V = sqrt(fma(V, 0.1, 1));
  else
    V = 1 / fma(V, V, 0.1);
  *X = V * 0.1;
}

// The table has 1,536 entries.
// CHECK-LABEL: .entry many(
// CHECK:       [__spancc_coefficients+12280]
// CHECK-NOT:   ld.const
// CHECK:       fma.rn.f64 {{.*}}, 0d
// CHECK-NOT:   ld.const
extern "C" __global__ void many(double *X) {
  double Sum = 0;
#pragma unroll
  for (int I = 0; I < 1600; ++I)
    Sum = fma(Sum, *X, I + 0.7);
  *X = Sum;
}
