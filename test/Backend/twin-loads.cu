// What both arms of a branch load is loaded before it.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t

// CHECK-LABEL: .entry both(
// CHECK:     ld.global.b64
// CHECK:     bra
// CHECK-NOT: ld.global
// CHECK:     ret;
extern "C" __global__ void both(double *Next, const double *Last,
                                const int *Walls, double Loss) {
  int I = threadIdx.x, Count = Walls[I];
  if (Count < 6) {
    double Damping = Count * Loss;
    Next[I] = (Damping - 1) * Last[I] / (1 + Damping);
  } else {
    Next[I] = -Last[I];
  }
}

// Not past a store that may change it.
// CHECK-LABEL: .entry stored(
// CHECK-NOT: ld.global.b64
// CHECK:     bra
// CHECK:     ld.global.b64
// CHECK:     ld.global.b64
extern "C" __global__ void stored(double *Next, const double *Last,
                                  const int *Walls, double Loss) {
  int I = threadIdx.x, Count = Walls[I];
  if (Count < 6) {
    Next[0] = Loss;
    Next[I] = Last[I] / Count;
  } else {
    Next[I] = -Last[I];
  }
}
