// glibc 2.41 and later declare cospi, rsqrt and their kin, with a noexcept that
// NVIDIA's declarations lack.
// RUN: %nvcc -arch=sm_90 -I%S/Inputs/glibc-2.41 -c %s -o %t.o
// RUN: env SPANCC_CUDA_PATH=%{cuda12} %nvcc -arch=sm_90 -I%S/Inputs/glibc-2.41 -c %s -o %t.o
// RUN: env SPANCC_CUDA_PATH=%{cuda12} %nvcc -arch=sm_90 -I%S/Inputs/glibc-2.41 -ptx %s -o %t
// RUN: FileCheck %s < %t

#ifndef NEW_GLIBC
#error "the stand-in for glibc's header was not read"
#endif

// CHECK:     .entry
// CHECK-NOT: call
// CHECK:     rsqrt.approx
// CHECK-NOT: call
__global__ void kernel(double *X, float *Y) {
  *X = cospi(*X) + sinpi(*X) + rsqrt(*X);
  *Y = cospif(*Y) + sinpif(*Y) + rsqrtf(*Y);
}

double onHost(double X) { return cospi(X) + sinpif(X) + rsqrt(X); }
