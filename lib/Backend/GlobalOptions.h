// Some of what LLVM's passes do can only be chosen by its global options.

#ifndef SPANCC_LIB_BACKEND_GLOBALOPTIONS_H
#define SPANCC_LIB_BACKEND_GLOBALOPTIONS_H

#include "llvm/Support/CommandLine.h"

namespace spancc {

inline void setOption(llvm::StringRef Name, unsigned Value) {
  llvm::cl::getRegisteredOptions().lookup(Name)->addOccurrence(
      0, Name, std::to_string(Value));
}

/// Turns an option on while it lives, and then leaves the choice to LLVM again.
class TemporaryOption {
public:
  explicit TemporaryOption(llvm::StringRef Name) : Name(Name) {
    setOption(Name, true);
  }
  TemporaryOption(const TemporaryOption &) = delete;
  TemporaryOption &operator=(const TemporaryOption &) = delete;
  ~TemporaryOption() { llvm::cl::getRegisteredOptions().lookup(Name)->reset(); }

private:
  llvm::StringRef Name;
};

} // namespace spancc

#endif
