#include "Packages.h"
#include "llvm/ADT/STLExtras.h"

namespace spancc {

static StringRef packageOf(ToolkitPiece Piece, bool Unified) {
  switch (Piece) {
  case ToolkitPiece::Runtime:
    return "nvidia-cuda-runtime";
  case ToolkitPiece::CompilerHeaders:
    return Unified ? "nvidia-cuda-crt" : "nvidia-cuda-nvcc";
  case ToolkitPiece::Libdevice:
    return Unified ? "nvidia-nvvm" : "nvidia-cuda-nvcc";
  case ToolkitPiece::CCCL:
    return "nvidia-cuda-cccl";
  case ToolkitPiece::Assembler:
    return "nvidia-cuda-nvcc";
  }
  llvm_unreachable("unknown piece");
}

std::vector<std::string> requirementsFor(ArrayRef<ToolkitPiece> Pieces,
                                         llvm::VersionTuple Release) {
  unsigned Major = Release.getMajor();
  bool Unified = Major >= FirstUnifiedMajor;
  std::string Suffix = Unified ? "" : "-cu" + std::to_string(Major);
  // Of CUDA 11 only the last releases have wheels.
  if (Major > FirstWheelMajor)
    Suffix += "==" + Release.getAsString() + ".*";
  std::vector<std::string> Requirements;
  for (ToolkitPiece Piece : Pieces)
    if (std::string Name = (packageOf(Piece, Unified) + Suffix).str();
        !llvm::is_contained(Requirements, Name))
      Requirements.push_back(Name);
  return Requirements;
}

} // namespace spancc
