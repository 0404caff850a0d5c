// A loaded byte or short that is widened anyway stays in a word.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t && FileCheck %s < %t

// CHECK-LABEL: .entry guarded(
// CHECK-NOT:   %rs
// CHECK:       ld.global.b8 [[KEY:%r[0-9]+]],
// CHECK-NOT:   %rs
// CHECK:       st.global.b8 {{.*}}, [[KEY]];
extern "C" __global__ void guarded(unsigned char *Keys, int *Counts, int N) {
  unsigned char Key = threadIdx.x < N ? Keys[threadIdx.x] : 255;
  Keys[atomicAdd(&Counts[unsigned(Key) >> N], 1)] = Key;
}

// CHECK-LABEL: .entry flipped(
// CHECK:       xor.b32 [[KEY:%r[0-9]+]],
// CHECK-NOT:   cvt.u32.u16
// CHECK:       st.global.b16 {{.*}}, [[KEY]];
extern "C" __global__ void flipped(unsigned short *Keys, int *Counts, int N) {
  unsigned short Key = threadIdx.x < N ? Keys[threadIdx.x] : 0x7fff;
  Key ^= short(Key) < 0 ? 0xffff : 0x8000;
  Keys[atomicAdd(&Counts[unsigned(Key) >> N], 1)] = Key;
}

// One that is never widened keeps its own size.
// CHECK-LABEL: .entry copied(
// CHECK:       ld.global.b16 %rs
extern "C" __global__ void copied(short *Out, const short *In, int N) {
  Out[threadIdx.x] = threadIdx.x < N ? In[threadIdx.x] : short(-1);
}

// LLVM adds in bytes, since only one is stored.
// CHECK-LABEL: .entry sums(
// CHECK-NOT:   {{(add|mul.lo|mad.lo).s16}}
// CHECK:       ret;
extern "C" __global__ void sums(unsigned char *Data, int N) {
  int Sum = Data[0];
  if (N > 1)
    Sum += 5 * Data[64];
  if (N > 2)
    Sum += 3 * Data[128];
  Data[N] = Sum;
}
