// A kernel that ends just past a step of registers is assembled with that limit.
// Real counts come by chance, so this ptxas claims USED in each file without one.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: sh %S/Inputs/wrap-ptxas.sh kit '. %S/Inputs/claim-registers.sh'
// DEFINE: %{claiming} = env SPANCC_PLAIN=1 SPANCC_TOOLKITS=%t/kit SPILL=0
// DEFINE: %{compile} = %nvcc -arch=sm_70 -cubin %s -v

// RUN: %{claiming} USED=72 %{compile} 2>&1 | FileCheck %s -DUSED=72 -DSTEP=64
// RUN: %{claiming} USED=129 %{compile} 2>&1 | FileCheck %s -DUSED=129 -DSTEP=128
// RUN: %{claiming} USED=72 SPILL=4 LUCKY=63 %{compile} 2>&1 | FileCheck %s -DUSED=72 -DSTEP=63
// RUN: %{claiming} USED=132 SPILL=4 LUCKY=124 %{compile} 2>&1 | FileCheck %s -DUSED=132 -DSTEP=124
// CHECK: 'copy' would take [[USED]] registers, so it is assembled with .maxnreg [[STEP]]

// Not if it is at the step or far past it, would spill, or asks for some blocks.
// RUN: %{claiming} USED=64 %{compile} 2>&1 | not grep would
// RUN: %{claiming} USED=73 %{compile} 2>&1 | not grep would
// RUN: %{claiming} USED=72 SPILL=4 %{compile} 2>&1 | not grep would
// RUN: %{claiming} USED=72 %{compile} '-DBOUNDS=BOTH' 2>&1 | not grep would

// Nor if no more blocks of its size would fit.
// RUN: %{claiming} USED=72 %{compile} -DBOUNDS=384 2>&1 | not grep would

// A large block's size may put a step elsewhere, at which a third one fits.
// RUN: %{claiming} USED=65 %{compile} -DBOUNDS=384 2>&1 | FileCheck %s -DUSED=65 -DSTEP=56
// RUN: %{claiming} USED=93 %{compile} 2>&1 | FileCheck %s -DUSED=93 -DSTEP=80
// RUN: %{claiming} USED=94 %{compile} 2>&1 | not grep would
// RUN: %{claiming} USED=170 %{compile} -DBOUNDS=128 2>&1 | not grep would

// The step at 32 is for a GPU that has the threads for it.
// RUN: %{claiming} USED=40 %{compile} 2>&1 | FileCheck %s -DUSED=40 -DSTEP=32
// RUN: %{claiming} USED=41 %{compile} 2>&1 | not grep would
// RUN: %{claiming} USED=34 %nvcc -arch=sm_86 -cubin %s -v 2>&1 | not grep would

// Under a minimum of blocks it is tried from close by.
// RUN: %{claiming} USED=36 %{compile} '-DBOUNDS=BOTH' 2>&1 | FileCheck %s -DUSED=36 -DSTEP=32
// RUN: %{claiming} USED=37 %{compile} '-DBOUNDS=BOTH' 2>&1 | not grep would

// A block with barriers keeps its last few, unless it divides exactly.
// RUN: %{claiming} USED=36 %{compile} -DMEETS=int 2>&1 | FileCheck %s -DUSED=36 -DSTEP=32
// RUN: %{claiming} USED=37 %{compile} -DMEETS=int 2>&1 | not grep would
// RUN: %{claiming} USED=37 %{compile} -DMEETS=double 2>&1 | FileCheck %s -DUSED=37 -DSTEP=32

// Such a block is tried with 128 from a third above, also if it asks for one.
// RUN: %{claiming} USED=168 %{compile} -DMEETS=int '-DBOUNDS=BOTH' 2>&1 | FileCheck %s -DUSED=168 -DSTEP=128
// RUN: %{claiming} USED=171 %{compile} -DMEETS=int 2>&1 | not grep would
// RUN: %{claiming} USED=168 %{compile} 2>&1 | not grep would

// One without bounds that suits any block is kept able to run the largest.
// RUN: %{claiming} USED=80 %{compile} -DANY_BLOCK 2>&1 | FileCheck %s -DUSED=80 -DSTEP=64
// RUN: %{claiming} USED=81 %{compile} -DANY_BLOCK 2>&1 | not grep would

// Blocks of 1,024 that stride by the grid are tried with 32 from up to 48.
// RUN: %{claiming} USED=48 %{compile} -DBOUNDS=1024 -DSTRIDES 2>&1 | FileCheck %s -DUSED=48 -DSTEP=32
// RUN: %{claiming} USED=49 %{compile} -DBOUNDS=1024 -DSTRIDES 2>&1 | not grep would
// RUN: %{claiming} USED=48 %{compile} -DBOUNDS=1024 2>&1 | not grep would

#ifdef ANY_BLOCK
extern "C" __global__ void copy(int *Data) { Data[0] = Data[blockDim.x]; }
#else
#define BOTH 256, 1
#ifndef BOUNDS
#define BOUNDS 256
#endif
extern "C" __global__ void __launch_bounds__(BOUNDS) copy(int *Data) {
  Data[0] = Data[1] / Data[2];
#ifdef STRIDES
  Data[gridDim.x] = 0;
#endif
#ifdef MEETS
  __syncthreads();
  Data[3] = MEETS(Data[4]) / Data[5];
#endif
}
#endif
