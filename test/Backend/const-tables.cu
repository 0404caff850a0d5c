// Only `__constant__` puts a table in constant memory, where a warp's different
// addresses wait for each other and 64 KB is all there is.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t
// RUN: %nvcc -arch=sm_90 -ptx -rdc=true %s -o %t && FileCheck %s < %t
// RUN: %nvcc -arch=sm_90 -ptx -G %s -o %t && FileCheck %s < %t
// RUN: %nvcc -arch=sm_90 -cubin -G %s -o %t

// CHECK-DAG: .global {{.*}}Static[16]
static const __device__ int Static[4] = {1, 2, 3, 4};
// CHECK-DAG: .global {{.*}}Exported[16]
extern const __device__ int Exported[4] = {1, 2, 3, 5};
// CHECK-DAG: .global {{.*}}Large[131072]
const __device__ int Large[1 << 15] = {1, 2, 3, 6};
// CHECK-DAG: .const {{.*}}Asked[16]
const __constant__ int Asked[4] = {1, 2, 3, 7};
// CHECK-DAG: .const {{.*}}Declared[16]
extern const __constant__ int Declared[4];
const __constant__ int Declared[4] = {1, 2, 3, 8};

// CHECK-DAG: .global {{.*}}Local[16]
// CHECK-DAG: .const {{.*}}Inner[16]
__global__ void lookUp(int *Values) {
  const int Local[4] = {1, 2, 3, 9};
  static const __constant__ int Inner[4] = {1, 2, 3, 10};
  int I = Values[threadIdx.x];
  Values[threadIdx.x] = __ldg(&Static[I]) + Exported[I] + Large[I] + Asked[I] +
                        Declared[I] + Local[I] + Inner[I];
}
