// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t

// CHECK-LABEL: .entry window(
// CHECK:      {{(or|and)}}.pred
// CHECK:      selp
// CHECK-NOT:  selp
extern "C" __global__ void window(float *Scores, int Left, int Right) {
  int Column = threadIdx.x;
  float Score = 2 * Scores[Column];
  Scores[Column] = Column < Left || Column >= Right ? -INFINITY : Score;
}
