// The options of Options.td, as identifiers and as an llvm::opt table.

#ifndef SPANCC_LIB_OPTIONS_TABLE_H
#define SPANCC_LIB_OPTIONS_TABLE_H

#include "spancc/Support/LLVM.h"
#include "llvm/Option/Option.h"

namespace spancc {

enum OptionID : uint16_t {
  OPT_INVALID = 0,
#define OPTION(...) LLVM_MAKE_OPT_ID(__VA_ARGS__),
#include "Options.inc"
#undef OPTION
};

// Each is the first bit that llvm::opt leaves free in its mask.
constexpr unsigned SharedWithGCC = 1 << 4;
constexpr unsigned NeverSuggested = 1 << 1;

const llvm::opt::OptTable &optionTable();

} // namespace spancc

#endif
