// RUN: %nvcc -arch=sm_80 -c %s -o %t.o
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t

// nvcc needs no `template` before these dependent names.

template <class T> struct Pack {
  template <int N> static __device__ int scaled(T X) { return N * X; }
  template <int A, int B> static __device__ int between(T X) {
    return A * X + B;
  }
  template <int N> __device__ int shifted(T X) { return X << N; }
  template <class U> struct Inner {
    using Type = U;
  };
};

#define SCALE(X) Pack<T>::scaled<N>(X)

template <class T, int N> __device__ void fill(int *Out) {
  Pack<T> Object;
  typename Pack<T>::Inner<char>::Type Byte = 0;
  Out[0] = SCALE(3) + SCALE(100);
  Out[2] = Pack<T>::between<N, 2>(5);
  Out[4] = Object.shifted<N>(1) + sizeof Byte;
}

// CHECK-DAG: st.global.b32 [%rd{{[0-9]+}}], 412;
// CHECK-DAG: st.global.b32 [%rd{{[0-9]+}}+8], 22;
// CHECK-DAG: st.global.b32 [%rd{{[0-9]+}}+16], 17;
__global__ void kernel(int *Out) { fill<int, 4>(Out); }
