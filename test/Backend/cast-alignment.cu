// A cast to a vector type gives a vector access, whatever it is applied to.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t

// CHECK-LABEL: .entry pointer(
// CHECK: ld.global.v4.b32
// CHECK: st.shared.v4.b32
extern "C" __global__ void pointer(short *Data, int I) {
  __shared__ short Tile[64][40];
  *reinterpret_cast<uint4 *>(&Tile[threadIdx.x][I]) = *(uint4 *)&Data[I];
  __syncthreads();
  *Data = Tile[I][I];
}

// CHECK-LABEL: .entry reference(
// CHECK: ld.global.v4.b32
// CHECK: st.global.v4.b32
extern "C" __global__ void reference(float *Data, int I) {
  auto Copy = [&](auto &To) {
    reinterpret_cast<float4 &>(To) = reinterpret_cast<float4 &>(Data[I]);
  };
  Copy(Data[threadIdx.x]);
}

// CHECK-LABEL: .entry loose(
// CHECK-NOT: .v4
// CHECK:     ret;
extern "C" __global__ void loose(float *Data, int I) {
  struct Four {
    float Values[4];
  };
  reinterpret_cast<Four &>(Data[threadIdx.x]) =
      reinterpret_cast<Four &>(Data[I]);
}
