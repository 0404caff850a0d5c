// A loop that has registers enough keeps its addresses through each trip.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t

// CHECK-LABEL: .entry scan(
// CHECK-NOT:   prmt
// CHECK:       ret;
extern "C" __global__ void scan(const float *Steps, const float *In,
                                const float *Decays, const float *B,
                                const float *C, float *Out, int Length,
                                int Width) {
  constexpr int States = 16;
  int Column = blockIdx.x * blockDim.x + threadIdx.x, Batch = blockIdx.y;
  float State[States] = {}, Decay[States];
  for (int I = 0; I < States; ++I)
    Decay[I] = Decays[Column * States + I] * 1.5f;
  for (int Time = 0; Time < Length; ++Time) {
    int Row = Batch * Length + Time;
    float Step = Steps[Row * Width + Column], Sum = 0;
    Step = Step <= 20 ? log1pf(expf(Step)) : Step;
    float Input = Step * In[Row * Width + Column];
#pragma unroll
    for (int I = 0; I < States; ++I) {
      State[I] =
          exp2f(Step * Decay[I]) * State[I] + Input * B[Row * States + I];
      Sum += State[I] * C[Row * States + I];
    }
    Out[Row * Width + Column] = Sum;
  }
}
