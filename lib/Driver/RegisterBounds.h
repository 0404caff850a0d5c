// Giving a kernel other bounds on its registers, where ptxas chose badly.

#ifndef SPANCC_LIB_DRIVER_REGISTERBOUNDS_H
#define SPANCC_LIB_DRIVER_REGISTERBOUNDS_H

#include "spancc/Support/LLVM.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace spancc {

/// PTX in which some kernels have other bounds on their registers. Its lines
/// keep their numbers.
struct Rebounded {
  std::string PTX;
  std::vector<std::string> Changes; ///< One sentence for each kernel.
  auto fields() { return std::tie(PTX, Changes); }
};

/// Assembles one kernel of some PTX, or all if it has no name, and returns what
/// `ptxas --verbose` said; nothing if it failed.
using Trial = llvm::function_ref<std::string(StringRef PTX, StringRef Kernel)>;

/// Assembles \p PTX with more registers for the kernels that are marked to gain
/// from them and do not spill then, and sets \p Log. None if there are none.
std::optional<Rebounded> giveRoom(StringRef PTX, Trial Try, std::string &Log);

/// Looks for bounds with which the kernels that spill a little in \p Log,
/// ptxas's report on \p PTX, do not, or with which many more threads fit. None
/// if it finds no such bounds.
std::optional<Rebounded> chooseBounds(StringRef PTX, StringRef Log, Trial Try);

/// Whether ptxas reports in \p After fewer spills, or fewer registers for a
/// kernel that had none; and neither more spills, nor more registers for such a
/// kernel.
bool takesLess(StringRef After, StringRef Before);

/// \p Log without what ptxas says only under `--verbose`.
std::string withoutStatistics(StringRef Log);

} // namespace spancc

#endif
