// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t
// RUN: %nvcc -arch=sm_90 -cubin %s -o %t

extern __shared__ int Tree[];

// CHECK-LABEL: .entry scan(
// CHECK:       st.shared
// CHECK:       pmevent.mask 0;
extern "C" __global__ void scan(int N, int Step) {
  for (int Active = 1, T = threadIdx.x; Active < N; Active *= 2, Step /= 2) {
    __syncthreads();
    if (T < Active) {
      int Left = Tree[Step * (2 * T + 1)], Right = Tree[Step * (2 * T + 2)];
      Tree[Step * (2 * T + 1)] = Right;
      Tree[Step * (2 * T + 2)] = Left + Right;
    }
  }
}

// CHECK-LABEL: .entry reduce(
// CHECK-NOT:   pmevent
extern "C" __global__ void reduce(unsigned N) {
  for (unsigned Active = N / 2; Active; Active /= 2) {
    __syncthreads();
    if (threadIdx.x < Active)
      Tree[threadIdx.x] += Tree[threadIdx.x + Active];
  }
}
