// A kernel that spills a little is assembled with other bounds. Real spills come by
// chance, so this ptxas claims SPILL bytes in each file that lacks the word MENDS.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: sh %S/Inputs/wrap-ptxas.sh kit '. %S/Inputs/claim-spills.sh'
// DEFINE: %{spilling} = env SPANCC_CACHE_DIR=%t/cache SPANCC_TOOLKITS=%t/kit SPILL=8 MENDS=maxnreg
// DEFINE: %{flags} = -arch=sm_70 -fatbin %s

// -v tells of it, --keep has the PTX, and the report is that of the cubin.
// RUN: %{spilling} %nvcc %{flags} -o first -v --keep -Xptxas -v 2>&1 | FileCheck %s
// CHECK-NOT: 8 bytes spill stores
// CHECK:     Used {{[0-9]+}} registers
// CHECK:     'crowded' would spill 8 bytes, so it is assembled with .maxnreg
// RUN: FileCheck %s --check-prefix=KEPT < spills.sm_70.bounded.ptx
// KEPT: .maxntid 64
// KEPT: .minnctapersm 2
// KEPT: .maxnreg

// The embedded PTX keeps the source's bounds.
// RUN: %cuobjdump -ptx first | FileCheck %s --check-prefix=EMBEDDED
// EMBEDDED:     .minnctapersm 2
// EMBEDDED-NOT: .maxnreg

// The cache runs no ptxas and says the same. It changes no byte, nor does the
// plain path. Nothing is printed unless asked for.
// RUN: rm runs
// RUN: %{spilling} %nvcc %{flags} -o warm -v -Xptxas -v 2>&1 | FileCheck %s
// RUN: test ! -e runs
// RUN: %{spilling} %nvcc %{flags} -o cached
// RUN: %{spilling} SPANCC_PLAIN=1 %nvcc %{flags} -o plain 2>&1 | count 0
// RUN: cmp cached plain

// The number of registers that ptxas chose is tried as a limit too.
// RUN: %{spilling} SPILL=0 SPANCC_PLAIN=1 %nvcc %{flags} -Xptxas -v 2>&1 | sed -n 's/.*Used \([0-9]*\) .*/\1/p' > chosen
// RUN: %{spilling} MENDS="maxnreg %{readfile:%t/chosen} " SPANCC_PLAIN=1 %nvcc %{flags} -v -Xptxas -v 2>&1 | FileCheck %s

// At last it gets more than ptxas chose, but not if the source states how many
// blocks are to fit, or leaves their size open.
// RUN: %{spilling} SPILL=0 SPANCC_PLAIN=1 %nvcc %{flags} -DBOUNDS='__launch_bounds__(64)' -Xptxas -v 2>&1 \
// RUN:   | awk '/Used/ { printf "%%d", int(($5 + 15) / 8) * 8 }' > more
// DEFINE: %{wanting-more} = %{spilling} MENDS="maxnreg %{readfile:%t/more} " SPANCC_PLAIN=1 %nvcc %{flags} -v -Xptxas -v
// RUN: %{wanting-more} -DBOUNDS='__launch_bounds__(64)' 2>&1 | FileCheck %s
// RUN: %{wanting-more} 2>&1 | FileCheck %s --check-prefix=STAYS
// RUN: %{wanting-more} -DBOUNDS= 2>&1 | FileCheck %s --check-prefix=STAYS

// With under 64 registers, a larger spill is worth a trial.
// RUN: %{spilling} SPILL=96 SPANCC_PLAIN=1 %nvcc %{flags} -v 2>&1 | grep "would spill 96 bytes"

// Where no bound helps, the first cubin stands.
// RUN: %{spilling} MENDS=nothing SPANCC_PLAIN=1 %nvcc %{flags} -v -Xptxas -v 2>&1 | FileCheck %s --check-prefix=STAYS
// STAYS:     8 bytes spill stores
// STAYS-NOT: would spill

// No spill, a large one, relocatable code and the user's own PTX take one run.
// RUN: rm runs
// RUN: %{spilling} SPILL=0 SPANCC_PLAIN=1 %nvcc %{flags}
// RUN: %{spilling} SPILL=400 SPANCC_PLAIN=1 %nvcc %{flags}
// RUN: %{spilling} SPANCC_PLAIN=1 %nvcc %{flags} -rdc=true -Xptxas -v
// RUN: %{spilling} SPANCC_PLAIN=1 %nvcc -arch=sm_70 -cubin spills.ptx -Xptxas -v
// RUN: count 4 < runs

#ifndef BOUNDS
#define BOUNDS __launch_bounds__(64, 2)
#endif
extern "C" __global__ void BOUNDS crowded(volatile int *Data) {
  int Values[48];
  for (int &Value : Values)
    Value = *Data;
  for (int Value : Values)
    *Data = Value;
}
