// Loops are unrolled as under nvcc. Each copy of a body has one 16-bit load.
// RUN: %nvcc -arch=sm_80 -ptx %s -o %t
// RUN: FileCheck %s --implicit-check-not="ld.global.{{.}}16" < %t

#define KERNEL(Name)                                                           \
  extern "C" __global__ void Name(short *In, float *Out, int N)

// Four copies, and three for the remainder. ptxas unrolls further only if the
// conditional branch is the one that goes back.
// CHECK-LABEL: .entry counted(
// CHECK:         [[LOOP:\$L__BB[0-9_]+]]:
// CHECK-COUNT-4: ld.global.{{.}}16
// CHECK:         @%p{{[0-9]+}} bra [[LOOP]];
// CHECK-COUNT-3: ld.global.{{.}}16
KERNEL(counted) {
  float Sum = 0;
  for (int I = 0; I < N; ++I)
    Sum += In[64 * I];
  *Out = Sum;
}

// CHECK-LABEL: .entry forbidden(
// CHECK: .pragma "nounroll"
// CHECK: ld.global.{{.}}16
KERNEL(forbidden) {
#pragma unroll 1
  for (int I = 0; I < 4; ++I)
    Out[I] = In[64 * I];
}

// CHECK-LABEL: .entry endsEarly(
// CHECK-COUNT-24: ld.global.{{.}}16
KERNEL(endsEarly) {
#pragma unroll
  for (int I = 0; I < 24 && I < N; ++I)
    Out[I] = In[64 * I];
}

// CHECK-LABEL: .entry localArray(
// CHECK-NOT:      .local
// CHECK-COUNT-48: ld.global.{{.}}16
KERNEL(localArray) {
  float Values[48], Sum = 0;
  for (int I = 0; I < 48; ++I)
    Sum += Values[I] = expf(In[64 * I]);
  for (int I = 0; I < 48; ++I)
    Out[I] = Values[I] / Sum;
}

// CHECK-LABEL: .entry barrier(
// CHECK-COUNT-5: ld.global.{{.}}16
KERNEL(barrier) {
  for (int I = 0; I < N; I += 16) {
    Out[I] = In[I];
    __syncthreads();
  }
}

// Where threads make different numbers of trips, a remainder would part them.
// CHECK-LABEL: .entry divergent(
// CHECK: ld.global.{{.}}16
KERNEL(divergent) {
  for (int I = threadIdx.x; I < N; I += 32)
    Out[I] = __shfl_xor_sync(__activemask(), In[I], 1);
}

// CHECK-LABEL: .entry divergentAsked(
// CHECK-COUNT-3: ld.global.{{.}}16
KERNEL(divergentAsked) {
#pragma unroll 3
  for (int I = threadIdx.x; I < N; I += 32)
    Out[I] = __shfl_xor_sync(__activemask(), In[I], 1);
}

// A pragma that asks for too much code is obeyed in part.
// CHECK-LABEL: .entry huge(
// CHECK-COUNT-128: ld.global.{{.}}16
KERNEL(huge) {
  float Sum = 0;
#pragma unroll
  for (int I = 0; I < 1024; ++I) {
    float Value = In[I];
#pragma unroll
    for (int J = 0; J < 200; ++J)
      Sum = fmaf(Sum, Value, 1);
  }
  *Out = Sum;
}

// Counting these trips would take a division.
// CHECK-LABEL: .entry halo(
// CHECK: ld.global.{{.}}16
KERNEL(halo) {
  extern __shared__ float Row[];
  for (int I = threadIdx.x; I < blockDim.x + 16; I += blockDim.x)
    Row[I] = In[min(I, N)];
}

// An inner loop's remainder is unrolled, though its body is long.
// CHECK-LABEL: .entry filter(
// CHECK-COUNT-7: ld.global.{{.}}16
KERNEL(filter) {
  float Sum = 0;
  for (int V = 0; V < N; ++V)
    for (int U = 0; U < N; ++U)
      Sum += expf(In[64 * U] * Out[V]) * U;
  *Out = Sum;
}

// ptxas is kept from copying a 64-bit loop whose loads wait for its stores.
// CHECK-LABEL: .entry wide(
// CHECK:         "nounroll"
// CHECK-COUNT-7: ld.global.{{.}}16
extern "C" __global__ void wide(short *In, float *Out, long N) {
  for (long I = 0; I < N; ++I)
    Out[I] = In[64 * I];
}

// A large loop with this many loads gains nothing from a second copy.
// CHECK-LABEL: .entry many_loads(
// CHECK:     st.global
// CHECK-NOT: st.global
// CHECK:     ret;
extern "C" __global__ void many_loads(const float *In, float *Out, int N) {
  for (int I = 0; I < N; ++I) {
    float Sum = 0;
    for (int K = 0; K < 24; ++K)
      Sum += In[I + K * 100] * K;
    Out[I] = Sum * Sum / 3 + __expf(Sum) + __sinf(Sum) + floorf(Sum) + 1 / Sum;
  }
}

// A tiny search branches back once in four trips.
// CHECK-LABEL:   .entry search(
// CHECK-COUNT-4: ld.global
extern "C" __global__ void search(int *Values, int N, int Wanted) {
  int I = 0;
  while (I < N && Values[I] != Wanted)
    ++I;
  *Values = I;
}

// Each of the block's threads makes 19 trips.
// CHECK-LABEL: .entry evenTrips(
// CHECK-NOT: bra
// CHECK-COUNT-19: st.global
// CHECK-NOT: bra
// CHECK: ret;
extern "C" __global__ void __launch_bounds__(256) evenTrips(int *Out) {
  for (int I = threadIdx.x; I < 19 * 256; I += 256)
    Out[I] = I;
}

__constant__ float Taps[128];

// CHECK-LABEL: .entry constantTaps(
// CHECK-NOT: bra
// CHECK: ret;
extern "C" __global__ void constantTaps(float *Data) {
  float Sum = 0;
  for (int I = 0; I < 128; ++I)
    Sum += Taps[I] * Data[I];
  *Data = Sum;
}

// A tiny loop with a known count waits for memory once in 32 trips.
// CHECK-LABEL: .entry column(
// CHECK-COUNT-32: ld.global.b32
extern "C" __global__ void column(int *Out, const int (*In)[256]) {
  int Sum = 0;
  for (int Row = 0; Row < 4096; ++Row)
    Sum += In[Row][threadIdx.x];
  Out[threadIdx.x] = Sum;
}

// The last tile of any length gets no copy for each of its possible trips.
// CHECK-LABEL: .entry lastTile(
// CHECK-COUNT-5: ld.global.{{.}}16
extern "C" __global__ void lastTile(float *Out, const short *In, int Rest) {
  float Sum = 0;
#pragma unroll
  for (int I = 0; I < min(Rest, 128); ++I)
    Sum = fmaxf(__expf(Sum / In[I]), __sinf(Sum + 1) * __cosf(Sum - 1) + 3) /
          (Sum * Sum + 2);
  *Out = Sum;
}

// No batch can pass a store so near, so the loop is left to the unroller.
// CHECK-LABEL: .entry shifts(
// CHECK-NOT:     "nounroll"
// CHECK-COUNT-7: ld.global.{{.}}16
KERNEL(shifts) {
  for (int I = 0; I < N; ++I)
    In[I] = In[I + 2] + 1;
}

// An asynchronous copy involves no other thread.
// CHECK-LABEL: .entry copiesTile(
// CHECK-NOT:     bra
// CHECK-COUNT-4: cp.async
// CHECK-NOT:     bra
// CHECK:         ret;
extern "C" __global__ void __launch_bounds__(128) copiesTile(const int *In) {
  for (int I = threadIdx.x; I < 512; I += 128)
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(4 * I),
                 "l"(In + I));
}

// ptxas would copy these further, and run out of registers for the addresses.
// CHECK-LABEL: .entry gathersRows(
// CHECK:       .pragma "nounroll"
// CHECK-COUNT-4: ld.global.b32
extern "C" __global__ void gathersRows(float *Table, const long *Rows, long N,
                                       long Width) {
  float Sum = 0;
  for (long I = 0; I < N; ++I)
    Sum += Table[Rows[I] * Width];
  *Table = Sum;
}

// The division that gives a loop its bounds does not keep it from being counted.
// CHECK-LABEL: .entry chunk(
// CHECK-COUNT-7: ld.global.{{.}}16
KERNEL(chunk) {
  int Size = (N + gridDim.x - 1) / gridDim.x, First = blockIdx.x * Size;
  float Sum = 0;
  for (int I = First; I < min(First + Size, N); ++I)
    Sum += In[I];
  *Out = Sum;
}

// One trip of a march through planes has loads enough.
// CHECK-LABEL:    .entry marches(
// CHECK-COUNT-16: ld.global.{{.}}16
KERNEL(marches) {
  for (int I = 0; I < N; ++I) {
    int Sum = 0;
    for (int J = 0; J < 16; ++J)
      Sum += In[I + 4096 * J];
    Out[I] = Sum;
  }
}

// Divisions count for what ptxas makes of them.
// CHECK-LABEL: .entry dividesOften(
// CHECK-COUNT-12: div.rn.f32
// CHECK-NOT:      div.rn.f32
// CHECK:          ret;
extern "C" __global__ void dividesOften(float *Out, float X, int N) {
  for (int I = 0; I < N; ++I)
#pragma unroll
    for (int J = 0; J < 12; ++J)
      X = 3 / (X + J);
  *Out = X;
}

// Two copies give the memory enough to do; a third is the remainder.
// CHECK-LABEL: .entry manyLoads(
// CHECK-COUNT-30: ld.global.{{.}}16
KERNEL(manyLoads) {
  int Sum = 0;
  for (int I = 0; I < N; ++I)
#pragma unroll
    for (int J = 0; J < 10; ++J)
      Sum += In[I + 1000 * J];
  *Out = Sum;
}

// A loop that may end early gets copies that divide its bound.
// CHECK-LABEL: .entry converges(
// CHECK-COUNT-10: ld.global.{{.}}16
KERNEL(converges) {
  float Sum = *Out;
  for (int I = 0; I < 50; ++I) {
    Sum = Sum * Sum + In[64 * I];
    if (Sum > 4)
      break;
  }
  *Out = Sum;
}

// Its index may wrap, so that its trips cannot be counted.
// CHECK-LABEL: .entry uncounted(
// CHECK:       ld.global.{{.}}16
// CHECK-NOT:   bra
// CHECK:       ld.global.{{.}}16
// CHECK:       bra
// CHECK:       ld.global.{{.}}16
KERNEL(uncounted) {
  float Sum = 0;
#pragma unroll 2
  for (unsigned I = threadIdx.x; I < N; I += 32)
    Sum += In[I];
  *Out = Sum;
}

// A window that an edge may cut has a copy for each trip, and no loop.
// CHECK-LABEL: .entry window(
// CHECK-COUNT-3: ld.global.{{.}}16
KERNEL(window) {
  float Sum = 0;
  for (long I = N; I < N + 3L && I < long(Out[1]); ++I)
    Sum += In[I];
  *Out = Sum;
}

// What a pragma's count leaves of a constant number of trips has none either.
// CHECK-LABEL: .entry leftOver(
// CHECK-COUNT-7: ld.global.{{.}}16
KERNEL(leftOver) {
  float Sum = 0;
#pragma unroll 4
  for (int I = 0; I < 7; ++I)
    Sum += In[I * N];
  *Out = Sum;
}

// A struct's copy counts as a read of the tile: a batch, and a loop for the rest.
// CHECK-LABEL: .entry packets(
// CHECK:         ld.global.v4
// CHECK-NOT:     bra
// CHECK:         ld.global.v4
// CHECK-NOT:     bra
// CHECK:         ld.global.v4
// CHECK-NOT:     bra
// CHECK:         ld.global.v4
KERNEL(packets) {
  extern __shared__ int4 Packets[];
#pragma unroll
  for (int I = threadIdx.x; I < 512; I += 128)
    Packets[I] = reinterpret_cast<int4 *>(In)[I / 8 * N + I % 8];
}

// A stencil with guards waits for its store in each trip, and gets no copies.
// CHECK-LABEL: .entry guardedStencil(
// CHECK-COUNT-6: ld.global.{{.}}16
KERNEL(guardedStencil) {
  for (int I = 0; I < N; ++I) {
    short *Row = In + I * N + threadIdx.x;
    Out[I] = (threadIdx.x ? Row[-1] : 0) + Row[0] + Row[1] + Row[N] + Row[-N] +
             Row[2 * N];
  }
}
