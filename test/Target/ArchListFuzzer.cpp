// No text crashes the readers of architectures, and what they accept they can
// write again.
// RUN: rm -rf %t && mkdir %t
// RUN: echo '8.0;8.6+PTX 90a-real,Ampere,8.6(8.0),sm_100f,all' > %t/list
// RUN: echo '-gencode arch=compute_80,code=[sm_86,compute_80]' > %t/gencode
// RUN: ArchListFuzzer -seed=1 -verbosity=0 -runs=3000 -artifact_prefix=%t/ %t

#include "Property.h"
#include "spancc/Target/ArchParser.h"

using namespace spancc;

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  StringRef Text(Data, Size);
  llvm::consumeError(parseGencode(Text).takeError());
  llvm::consumeError(parseGPU(Text, "the input").takeError());
  if (auto Request = llvm::expectedToOptional(parseArchAndCode(Text, {}))) {
    std::string Line = Request->Targets.str();
    auto Again = llvm::expectedToOptional(parseArchList(Line, "the output"));
    test::require(Again && Again->Targets.str() == Line, "the list reads back",
                  Text);
  }
  return 0;
}
