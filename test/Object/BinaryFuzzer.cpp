// No file crashes the readers of fat binaries and of their containers.
// RUN: rm -rf %t && mkdir %t && cd %t && cp %S/Inputs/record-v1.o .
// RUN: ptxas -arch=sm_100a %S/Inputs/fill.ptx -o cubin
// RUN: for mode in none speed size; do fatbinary -64 --create=$mode \
// RUN:   -compress-all --compress-mode=$mode --ident=fill.cu \
// RUN:   --image3=kind=elf,sm=100a,file=cubin \
// RUN:   --image3=kind=ptx,sm=75,file=%S/Inputs/fill.ptx; done
// RUN: llvm-ar rc archive record-v1.o
// RUN: %{python} -m zipfile -c wheel record-v1.o
// RUN: BinaryFuzzer -seed=1 -verbosity=0 -runs=4000 -artifact_prefix=%t/ %t

#include "spancc/Object/Report.h"

using namespace spancc;

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  llvm::consumeError(
      scanBytes("input", StringRef(Data, Size), {}, [](const Inventory &Found) {
        printReport(Found, llvm::nulls());
        llvm::nulls() << toJSON(Found);
      }));
  return 0;
}
