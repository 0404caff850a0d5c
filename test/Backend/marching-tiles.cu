// A march through planes with a shared tile waits for memory once in a trip.
// RUN: %nvcc -arch=sm_90 -ptx %s -o %t.ptx
// RUN: FileCheck %s --check-prefix=PTX < %t.ptx
// RUN: %nvcc -arch=sm_90 -cubin %s -o %t
// RUN: %cuobjdump -sass %t | FileCheck %s

// The halo's loads are stored at once, and so stay read-only.
// PTX-NOT: ld.global.{{b32|L2}}

// CHECK:     BAR.SYNC
// CHECK:     BAR.SYNC
// CHECK-NOT: LDG
// CHECK:     STG
extern "C" __global__ void wave(const float *__restrict__ Now,
                                const float *__restrict__ Last,
                                const float *__restrict__ Speed,
                                float *__restrict__ Next, int Width, int Area,
                                int Depth) {
  constexpr int Reach = 4;
  __shared__ float Tile[8 + 2 * Reach][32 + 2 * Reach];
  int X = threadIdx.x + Reach, Y = threadIdx.y + Reach;
  int At = (blockIdx.y * 8 + Y) * Width + blockIdx.x * 32 + X;
  float Column[2 * Reach + 1] = {};
  for (int Z = 0; Z < Depth; ++Z, At += Area) {
    for (int I = 0; I < 2 * Reach; ++I)
      Column[I] = Column[I + 1];
    Column[2 * Reach] = Now[At + Reach * Area];
    __syncthreads();
    Tile[Y][X] = Column[Reach];
    if (threadIdx.y < Reach) {
      Tile[Y - Reach][X] = Now[At - Reach * Width];
      Tile[Y + 8][X] = Now[At + 8 * Width];
    }
    if (threadIdx.x < Reach) {
      Tile[Y][X - Reach] = Now[At - Reach];
      Tile[Y][X + 32] = Now[At + 32];
    }
    __syncthreads();
    float Sum = 0;
    for (int I = 1; I <= Reach; ++I)
      Sum += I * (Column[Reach - I] + Column[Reach + I] + Tile[Y - I][X] +
                  Tile[Y + I][X] + Tile[Y][X - I] + Tile[Y][X + I]);
    Next[At] = Speed[At] * Sum - Last[At];
  }
}
