// The device libraries choose their instructions by the target.
// RUN: %nvcc -arch=sm_75 --use_fast_math -ptx %s -o %t && FileCheck %s --check-prefix=NEW < %t
// RUN: %nvcc -arch=sm_75 --use_fast_math -G -ptx %s -o %t && FileCheck %s --check-prefix=NEW < %t
// RUN: %nvcc -arch=sm_70 --use_fast_math -ptx %s -o %t && FileCheck %s --check-prefix=OLD --implicit-check-not=tanh.approx < %t

// NEW: tanh.approx.f32
// OLD: ex2.approx
__global__ void squash(float *X) { *X = tanhf(*X); }
