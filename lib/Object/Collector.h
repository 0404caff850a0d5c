// Sums up the fat binaries of one binary as a reader finds them.

#ifndef SPANCC_LIB_OBJECT_COLLECTOR_H
#define SPANCC_LIB_OBJECT_COLLECTOR_H

#include "spancc/Object/DeviceCode.h"
#include "spancc/Object/FatBinary.h"
#include "spancc/Object/Inventory.h"

namespace spancc {

/// Where a fat binary lies, as far as the file around it tells.
struct ModulePlace {
  ModuleRole Role = ModuleRole::Ordinary;
  StringRef Member; ///< Of an archive.
  StringRef Source; ///< From the symbol table.
  uint64_t Offset = 0;
};

class Collector {
public:
  /// \p ReleasePages drops what has been read of the file from memory.
  Collector(Inventory &Result, uint64_t &VerifyBudget,
            llvm::function_ref<void()> ReleasePages)
      : Result(Result), VerifyBudget(VerifyBudget), ReleasePages(ReleasePages) {
  }

  Inventory &inventory() { return Result; }
  void releasePages() const { ReleasePages(); }

  Error addFatBinary(const FatBinary &Fat, const ModulePlace &Place);

  /// Adds a cubin or a PTX text that is a file by itself.
  Error addLoneImage(ImageKind Kind, StringRef Bytes);

private:
  /// What outlasts the decompressed image.
  struct Contents {
    std::string FirstKernel;
    bool IsEmpty = false;
  };

  Expected<Contents> open(const StoredImage &Image);
  Error sampleImages(const FatBinary &Fat);
  Expected<std::string> nameOf(const FatBinary &Fat, const ModulePlace &Place);

  Inventory &Result;
  uint64_t &VerifyBudget;
  llvm::function_ref<void()> ReleasePages;
};

/// Reads a 64-bit host object, shared library or executable.
Error collectELF(StringRef Bytes, StringRef Member, Collector &Out);

} // namespace spancc

#endif
