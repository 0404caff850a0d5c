// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t

// All 55 steps are unrolled, and each has one branch for its comparisons.
// CHECK-LABEL:    .entry bitonic(
// CHECK:          bar.sync
// CHECK:          ld.shared
// CHECK-NOT:      bra
// CHECK:          setp.{{[a-z]+}}.f32
// CHECK-NOT:      bra
// CHECK:          setp.{{[a-z]+}}.f32
// CHECK:          bra
// CHECK-NOT:      bra
// CHECK:          st.shared
// CHECK-COUNT-55: bar.sync
extern "C" __global__ void bitonic(float *Data) {
  __shared__ float Keys[1024];
  int Own = threadIdx.x;
  Keys[Own] = Data[Own];
  __syncthreads();
  auto Swap = [&](int Other) {
    float Old = Keys[Own];
    Keys[Own] = Keys[Other];
    Keys[Other] = Old;
  };
  for (int Size = 2; Size <= 1024; Size *= 2)
    for (int Step = Size / 2; Step > 0; Step /= 2) {
      if (int Other = Own ^ Step; Other > Own) {
        if ((Own & Size) == 0) {
          if (Keys[Own] > Keys[Other])
            Swap(Other);
        } else if (Keys[Own] < Keys[Other]) {
          Swap(Other);
        }
      }
      __syncthreads();
    }
  Data[Own] = Keys[Own];
}
