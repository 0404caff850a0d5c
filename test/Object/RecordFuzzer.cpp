// No text crashes the record's reader, and what it accepts reads back.
// RUN: rm -rf %t && mkdir %t
// RUN: llvm-strings %S/Inputs/record-v1.o | grep decided_by > %t/record
// RUN: RecordFuzzer -seed=1 -verbosity=0 -runs=5000 -artifact_prefix=%t/ %t

#include "Property.h"
#include "spancc/Object/Record.h"

using namespace spancc;

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  StringRef Text(Data, Size);
  if (auto R = llvm::expectedToOptional(readRecord(Text))) {
    std::string Written;
    llvm::raw_string_ostream(Written) << toJSON(*R);
    test::require(llvm::expectedToOptional(readRecord(Written)) == R,
                  "the record reads back", Text);
  }
  return 0;
}
