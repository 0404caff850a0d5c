// Finding a libtorch and reading what it was built for. It is read from files,
// never imported or loaded.

#ifndef SPANCC_TOOLKIT_TORCH_H
#define SPANCC_TOOLKIT_TORCH_H

#include "spancc/Target/TargetList.h"
#include "llvm/Support/VersionTuple.h"
#include <optional>
#include <string>

namespace spancc {

struct Torch {
  std::string Home;    ///< The folder that holds include/ and lib/.
  std::string Version; ///< "2.11.0+cu130"; empty where no file tells.
  bool HasCUDA = false;
  /// The CUDA release that built it, where a file tells.
  std::optional<llvm::VersionTuple> CUDAVersion;

  /// "torch 2.11.0+cu130 in '/path'".
  std::string describe() const;
};

/// The torch that a compilation is against: the first that \p IncludeDirs (its
/// -I and -isystem folders) show, else the one that SPANCC_TORCH names.
Expected<std::optional<Torch>> findTorch(ArrayRef<std::string> IncludeDirs);

/// As findTorch, and then in the active Python environment.
Expected<std::optional<Torch>>
findActiveTorch(ArrayRef<std::string> IncludeDirs = {});

/// As findActiveTorch, for `-arch=torch`: finding none is an error.
Expected<Torch> requireTorch(ArrayRef<std::string> IncludeDirs = {});

/// The architectures that \p Library was built for. A CPU-only one is an error
/// that says so.
Expected<TargetList> readTorchTargets(const Torch &Library);

/// Where the launcher fills in TORCH_CUDA_ARCH_LIST, it puts a copy here.
constexpr llvm::StringLiteral DefaultListVariable = "SPANCC_DEFAULT_ARCH_LIST";

/// Whether TORCH_CUDA_ARCH_LIST is the user's own, and not the launcher's.
bool userSetTorchList();

} // namespace spancc

#endif
