// The objects with relocatable device code among a link's inputs.

#ifndef SPANCC_LIB_DRIVER_MODULES_H
#define SPANCC_LIB_DRIVER_MODULES_H

#include "Planner.h"
#include "llvm/Support/MemoryBuffer.h"

namespace spancc {

/// One object, on its own or in an archive, that awaits a device link.
struct Module {
  std::string Name;            ///< For messages: "libm.a(a.o)".
  std::string Path;            ///< Empty for a member of an archive.
  StringRef Member;            ///< The bytes of such a member.
  std::shared_ptr<void> Owner; ///< Keeps those bytes alive.

  TargetList Images;       ///< Those that nvlink reads, NVIDIA's LTO included.
  std::vector<Arch> OurIR; ///< Our own LTO images.
};

/// Searches \p Folders for lib\p Name.a, as nvlink does for -l.
std::optional<std::string> findArchive(ArrayRef<std::string> Folders,
                                       StringRef Name);

/// The modules of \p Inputs, less those that an earlier device link among the
/// inputs has taken. Files that cannot be read are left to the linkers.
std::vector<Module> findModules(const Planner &P, ArrayRef<Input> Inputs);

/// What an object holds for the device link.
struct RelocatableCode {
  std::unique_ptr<llvm::MemoryBuffer> File; ///< Where the images lie.
  std::vector<StoredImage> Images;
  /// Each names a fat binary, whose object calls
  /// __cudaRegisterLinkedBinary<id>.
  std::vector<std::string> IDs;
  /// The IDs for which this object, made by a device link, defines that.
  std::vector<std::string> LinkedIDs;
};

Expected<RelocatableCode> readRelocatableCode(StringRef Path);

} // namespace spancc

#endif
