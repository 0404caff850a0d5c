// A loop that multiplies its counter by 64-bit strides walks with pointers.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t

struct Tensor {
  float *Data;
  long Strides[3];
  __device__ float &at(long Plane, long Row, long Column) const {
    return Data[Plane * Strides[0] + Row * Strides[1] + Column * Strides[2]];
  }
};

// Also if it has no copies.
// CHECK-LABEL: .entry recurrence(
// CHECK:       $L__BB{{[0-9_]+}}:
// CHECK-NOT:   {{mul|mad}}.lo.s64
// CHECK:       ret;
extern "C" __global__ void recurrence(Tensor State, long Steps) {
  for (long Step = 1; Step < Steps; Step++) {
    __syncthreads();
    float Last = State.at(Step - 1, 0, threadIdx.x ^ 1);
    State.at(Step, 0, threadIdx.x) = sinpif(Last) * erff(Last) + tanhf(Last);
  }
}

// And with five of them, as their offsets took as many registers.
// CHECK-LABEL: .entry corners(
// CHECK:       $L__BB{{[0-9_]+}}:
// CHECK-NOT:   {{mul|mad}}.lo.s64
// CHECK:       st.global
extern "C" __global__ void corners(Tensor In, Tensor Out, const int4 *Boxes,
                                   int Planes) {
  int4 Box = Boxes[threadIdx.x];
  for (int Plane = 0; Plane < Planes; ++Plane)
    Out.at(Plane, threadIdx.y, threadIdx.x) =
        In.at(Plane, Box.x, Box.y) + In.at(Plane, Box.x, Box.w) +
        In.at(Plane, Box.z, Box.y) + In.at(Plane, Box.z, Box.w);
}

// The counter may start from another plane, as in a batch of images.
// CHECK-LABEL: .entry batched(
// CHECK:       $L__BB{{[0-9_]+}}:
// CHECK-NOT:   {{mul|mad}}.lo.s64
// CHECK:       st.global
extern "C" __global__ void batched(const float *In, float *Out, int Planes,
                                   int Area, int Limit) {
  int Place = threadIdx.x;
  for (int Plane = 0; Plane < Planes; ++Plane) {
    size_t Start = (size_t(blockIdx.x) * Planes + Plane) * Area;
    float Sum = 0;
#pragma unroll
    for (int Tap = 0; Tap < 4; ++Tap)
      if (Place + Tap < Limit)
        Sum += In[Start + Place + Tap];
    Out[Start + Place] = Sum;
  }
}
