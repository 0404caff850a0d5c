// Dynamic shared memory has the widest alignment that any declaration asks for.
// RUN: %nvcc -ptx %s -o - | FileCheck %s
// CHECK: .extern .shared .align 128 .b8 Memory[];

__global__ void first(int *P) {
  extern __shared__ char Memory[];
  *P = Memory[*P];
}

__global__ void second(int *P) {
  extern __shared__ __align__(128) char Memory[];
  *P = Memory[*P];
}
