// From the ways in which people and build systems name architectures to types.
// Every error quotes the entry and says where it came from.

#ifndef SPANCC_TARGET_ARCHPARSER_H
#define SPANCC_TARGET_ARCHPARSER_H

#include "spancc/Target/TargetList.h"
#include "llvm/Support/VersionTuple.h"

namespace spancc {

/// A parsed list. Some words need more than the text to become targets.
struct ArchRequest {
  TargetList Targets;
  bool All = false;      ///< all, All: expand() adds them.
  bool AllMajor = false; ///< all-major: expand() adds them.
  bool Common = false;   ///< Common: expand() adds them.
  bool Native = false;   ///< native, Auto: the caller asks the GPUs.
  bool Torch = false;    ///< torch: the caller reads libtorch.

  /// Whether the text named nothing, as a blank variable does.
  bool empty() const;
  void add(const ArchRequest &Other);

  /// Targets, with All, AllMajor and Common as that CUDA release means them.
  TargetList expand(llvm::VersionTuple Toolkit) const;
};

/// Parses a list in the union of PyTorch's, CMake's and nvcc's grammars, such
/// as "8.0;8.6+PTX", "80-real 90a", "sm_80,compute_80", "Ampere", or pasted
/// -gencode flags (so libtorch's NVCC_FLAGS_EXTRA too). Here sm_80 is SASS
/// alone. \p Origin is for errors: "TORCH_CUDA_ARCH_LIST".
Expected<ArchRequest> parseArchList(StringRef Text, StringRef Origin);

/// Parses the value of one -gencode: "arch=compute_80,code=[sm_80,compute_80]".
Expected<TargetList> parseGencode(StringRef Value);

/// Parses the last -arch with the values of every -code; one of the two may be
/// empty. As in nvcc, -arch=sm_90 alone gives SASS and PTX. Without -code,
/// -arch also takes all that parseArchList does.
Expected<ArchRequest> parseArchAndCode(StringRef ArchValue,
                                       ArrayRef<std::string> CodeValues);

/// Parses one exact name: "sm_90a", "compute_86", "lto_80".
Expected<CodeTarget> parseTargetName(StringRef Name, StringRef Origin);

/// Parses one GPU: "sm_86", "8.6", "86", or a product such as "RTX 3090".
Expected<Arch> parseGPU(StringRef Text, StringRef Origin);

} // namespace spancc

#endif
