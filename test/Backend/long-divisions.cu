// 128-bit numbers are divided by words, and not bit by bit.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t
// RUN: %nvcc -arch=sm_80 -cubin %s -o %t

using Long = unsigned __int128;

// CHECK-LABEL: .entry any(
// CHECK-NOT:   bra
// CHECK:       clz.b64
// CHECK-NOT:   {{bra|clz}}
// CHECK:       ret;
extern "C" __global__ void any(__int128 *Out, __int128 A, __int128 B) {
  Out[0] = A / B;
  Out[1] = A % B;
}

// CHECK-LABEL: .entry constant(
// CHECK-NOT:   {{bra|clz|div}}
// CHECK:       ret;
extern "C" __global__ void constant(Long *X) { *X /= 1000000007; }

// The loop's divisions share one reciprocal.
// CHECK-LABEL: .entry power(
// CHECK:       clz.b64
// CHECK:       .pragma "nounroll"
// CHECK-NOT:   {{clz|div}}
// CHECK:       ret;
extern "C" __global__ void power(size_t *Out, size_t Base, size_t Exponent,
                                 size_t Modulus) {
  size_t Power = 1;
#pragma unroll 1
  for (; Exponent; Exponent /= 2) {
    if (Exponent % 2)
      Power = Long(Power) * Base % Modulus;
    Base = Long(Base) * Base % Modulus;
  }
  *Out = Power;
}
