// A pointer from memory is global, unless the kernel may have put another there.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t && FileCheck %s --check-prefixes=CHECK,GLOBAL < %t
// RUN: %nvcc -arch=sm_90 -ptx -DCONSTANT %s -o %t && FileCheck %s --check-prefixes=CHECK,GENERIC < %t

#define KERNEL(Name, ...)                                                      \
  extern "C" __global__ void Name(int **Table, size_t *Numbers) {              \
    __VA_ARGS__;                                                               \
    __syncthreads();                                                           \
    *Table[threadIdx.y] = 77;                                                  \
  }

__shared__ int Tile[32];
__constant__ int Factors[32];

#ifdef CONSTANT
__device__ int *Saved = Factors;
#endif

// CHECK-LABEL: .entry usesOthers(
// GLOBAL:  st.global.b32 {{.*}}, 77;
// GENERIC: st.b32 {{.*}}, 77;
KERNEL(usesOthers, Tile[threadIdx.x] = Factors[threadIdx.x];
       *Numbers = Tile[threadIdx.y])

// CHECK-LABEL: .entry storesShared(
// CHECK: st.b32 {{.*}}, 77;
KERNEL(storesShared, Table[threadIdx.x] = Tile + threadIdx.z)

// CHECK-LABEL: .entry storesNumber(
// CHECK: st.b32 {{.*}}, 77;
KERNEL(storesNumber, *Numbers = reinterpret_cast<size_t>(Tile))

// CHECK-LABEL: .entry storesLocal(
// CHECK: st.b32 {{.*}}, 77;
KERNEL(storesLocal, int Local[4] = {}; Table[threadIdx.x] = Local)

// CHECK-LABEL: .entry storesCast(
// CHECK: st.b32 {{.*}}, 77;
KERNEL(storesCast,
       *Table = static_cast<int *>(__cvta_shared_to_generic(*Numbers)))

// CHECK-LABEL: .entry assembly(
// CHECK: st.b32 {{.*}}, 77;
KERNEL(assembly, asm("cvta.shared.u64 %0, 0;" : "=l"(*Numbers)))

__device__ __noinline__ void publish(int **Table) { *Table = Tile; }

// CHECK-LABEL: .entry callsLeak(
// CHECK: st.b32 {{.*}}, 77;
KERNEL(callsLeak, publish(Table))

// CHECK-LABEL: .entry callsUnknown(
// CHECK: st.b32 {{.*}}, 77;
KERNEL(callsUnknown, reinterpret_cast<void (*)()>(*Numbers)())
