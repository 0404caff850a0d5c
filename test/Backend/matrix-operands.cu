// Parts of a matrix that are not loaded into neighbours are copied once.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s < %t

template <int High> __device__ void multiplyTwice(float *Out, unsigned *In) {
  unsigned B[4];
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
               : "=r"(B[0]), "=r"(B[1]), "=r"(B[2]), "=r"(B[3])
               : "r"(In[0]));
  for (int I = 0; I < 8; I += 4)
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
        "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8, %9}, {%0,%1,%2,%3};"
        : "+f"(Out[I]), "+f"(Out[I + 1]), "+f"(Out[I + 2]), "+f"(Out[I + 3])
        : "r"(In[I]), "r"(In[I + 1]), "r"(In[I + 2]), "r"(In[I + 3]), "r"(B[0]),
          "r"(B[High]));
}

// CHECK-LABEL: .entry scattered(
// CHECK:         ldmatrix
// CHECK-COUNT-2: // copy
// CHECK-NOT:     // copy
// CHECK-COUNT-2: mma.sync
extern "C" __global__ void scattered(float *Out, unsigned *In) {
  multiplyTwice<2>(Out, In);
}

// CHECK-LABEL: .entry neighbours(
// CHECK-NOT: // copy
// CHECK:     ret;
extern "C" __global__ void neighbours(float *Out, unsigned *In) {
  multiplyTwice<1>(Out, In);
}
