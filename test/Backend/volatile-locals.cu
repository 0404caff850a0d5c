// A volatile local variable is kept in a register, as under nvcc.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t

// CHECK-LABEL: .entry local(
// CHECK-NOT:   .local
// CHECK:       ret;
extern "C" __global__ void local(int *Data) {
  volatile int Index = threadIdx.x, Pair[2] = {Data[0], Data[1]};
  Data[Index] = Pair[0] + Pair[1];
}

// CHECK-LABEL:   .entry chosen(
// CHECK-COUNT-2: ld.volatile
extern "C" __global__ void chosen(int *Data, bool IsOwn) {
  int Own = Data[0];
  volatile int *Place = IsOwn ? &Own : Data;
  Data[9] = *Place + *Place;
}
