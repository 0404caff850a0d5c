// Which other bounds on a kernel's registers are worth a trial.

#ifndef SPANCC_LIB_DRIVER_REGISTERSTEPS_H
#define SPANCC_LIB_DRIVER_REGISTERSTEPS_H

#include "spancc/Support/LLVM.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace spancc {

struct Usage {
  unsigned Spilled = 0;
  unsigned Registers = 0; ///< ptxas gives them for kernels only.
};

/// The text of a kernel: from its name, and from its opening brace.
struct Kernel {
  StringRef Head, Body;
};

/// A file, and what ptxas said of it.
struct AssembledFile {
  StringRef PTX, Log;
};

/// Another head for a kernel, and what it changes.
struct Alternative {
  std::string Head, Change;
};

/// Whether the source has said how many threads it wants to fit.
bool statesRegisters(StringRef Head);

/// Whether a kernel of \p PTX may have alternatives, whatever its text.
bool mayGain(Usage Used, StringRef PTX);

/// The likeliest comes first.
std::vector<Alternative> listAlternatives(Kernel Text, Usage Used,
                                          AssembledFile File);

/// The most registers that a kernel may get to end a spill.
unsigned mostRegisters(Kernel Text, Usage Used);

} // namespace spancc

#endif
