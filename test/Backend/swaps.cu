// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t

// CHECK-LABEL: .entry order(
// CHECK-NOT:   bra
// CHECK-DAG:   min.s32
// CHECK-DAG:   max.s32
// CHECK-NOT:   bra
extern "C" __global__ void order(int4 *Pairs) {
  auto [Key, Value, OtherKey, OtherValue] = Pairs[threadIdx.x];
  auto Swap = [](int &Left, int &Right) {
    int Old = Left;
    Left = Right;
    Right = Old;
  };
  if (Key > OtherKey) {
    Swap(Key, OtherKey);
    Swap(Value, OtherValue);
  }
  Pairs[threadIdx.x] = {Key, Value, OtherKey, OtherValue};
}
