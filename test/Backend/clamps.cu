// A clamp between zero and a bound is one instruction, however it is spelled.
// RUN: %nvcc -arch=sm_90 -cubin %s -o %t
// RUN: %cuobjdump -sass -fun pixels %t | FileCheck %s
// RUN: %cuobjdump -sass -fun anyBound %t | FileCheck %s --check-prefix=ANY

// CHECK-COUNT-3: VIMNMX.RELU
extern "C" __global__ void pixels(int *Data, const unsigned char *Tops) {
  Data[0] = min(max(Data[0], 0), 255);
  Data[1] = Data[1] < 0 ? 0 : Data[1] > 255 ? 255 : Data[1];
  Data[2] = min(max(Data[2], 0), int(*Tops));
}

// A bound below zero is the result.
// ANY-COUNT-2: VIMNMX R
extern "C" __global__ void anyBound(int *Data, int Top) {
  *Data = min(max(*Data, 0), Top);
}
