// Structs are copied and cleared as widely as their alignment allows.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t

template <typename T, int Size> struct Record {
  T Values[Size];
};

// CHECK-LABEL: .entry copy(
// CHECK-COUNT-8: ld.global.v4.b32
// CHECK-COUNT-8: st.global.v4.b32
// CHECK:         ld.global.v4.b32
// CHECK:         st.global.v4.b32
// CHECK-NEXT:    ret;
extern "C" __global__ void copy(Record<float4, 9> *Records) {
  Records[threadIdx.x] = Records[threadIdx.y];
}

// CHECK-LABEL: .entry clear(
// CHECK-NOT: .b8 [
// CHECK:     st.global.b32
// CHECK:     bra
// CHECK-NOT: .b8 [
// CHECK:     ret;
extern "C" __global__ void clear(Record<int, 3001> *Records) {
  Records[threadIdx.x] = {};
}

// CHECK-LABEL: .entry bytes(
// CHECK-NOT: st.global.{{v|b16|b32|b64}}
// CHECK:     ret;
extern "C" __global__ void bytes(Record<char, 200> *Records) {
  Records[threadIdx.x] = {};
}

// CHECK-LABEL: .entry oneField(
// CHECK: ld.global.v4.b32
// CHECK: st.global.v4.b32
extern "C" __global__ void oneField(float4 *Data) {
  float4 Value = Data[threadIdx.x];
  Value.x += 1;
  Data[threadIdx.y] = Value;
}
