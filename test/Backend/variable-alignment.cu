// Accesses to shared memory become vectors where, and only where, they are aligned.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t

template <int Stride> __device__ void store(int *Out, int Value) {
  __shared__ __align__(16) int Tile[4096];
  int Start = (threadIdx.x / 32 * 32 + __popc(Value) % 32) * Stride;
  for (int I = 0; I < 4; ++I)
    Tile[Start + I] = Value + I;
  __syncthreads();
  *Out = Tile[Value];
}

// CHECK-LABEL: .entry aligned(
// CHECK: st.shared.v4
extern "C" __global__ void aligned(int *Out) { store<12>(Out, *Out); }

// CHECK-LABEL: .entry odd(
// CHECK-NOT: st.shared.v
extern "C" __global__ void odd(int *Out) { store<13>(Out, *Out); }

// The variable gets the alignment that the program takes it to have.
// CHECK-LABEL: .entry undeclared(
// CHECK: .shared .align 16
// CHECK: st.shared.v4.b32
extern "C" __global__ void undeclared(float4 *Data, int I) {
  __shared__ float Tile[256];
  float *Start = Tile;
  reinterpret_cast<float4 *>(Start)[I] = *Data;
  __syncthreads();
  Data->x = Tile[threadIdx.x];
}

template <int Length> __device__ void addBytes(int *Out) {
  __shared__ unsigned char Row[Length];
  Row[threadIdx.x] = *Out;
  __syncthreads();
  for (int I = 0; I < 4; ++I)
    *Out = *Out * 1000 + Row[4 * threadIdx.x + I];
}

// CHECK-LABEL: .entry bytes(
// CHECK: .shared .align 4
// CHECK: ld.shared.b32
extern "C" __global__ void bytes(int *Out) { addBytes<1024>(Out); }

// The next array would need padding.
// CHECK-LABEL: .entry oddBytes(
// CHECK: .shared .align 1
extern "C" __global__ void oddBytes(int *Out) { addBytes<1023>(Out); }
