// An index variable in a device function is no symbol for the device link.
// RUN: %nvcc -arch=sm_90 -rdc=true %s -o %t
// RUN: %nvcc -arch=sm_90 -rdc=true -ptx %s -o - | not grep threadIdx

__device__ unsigned thread() { return threadIdx.x; }
__global__ void kernel(unsigned *P) { *P = thread(); }

int main() { kernel<<<1, 1>>>(nullptr); }
