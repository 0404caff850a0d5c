#include "spancc/Object/Inventory.h"

namespace spancc {

using llvm::VersionTuple;

TargetList ModuleShape::targets() const {
  TargetList Targets;
  for (const ImageTraits &Image : Images)
    Targets.add(Image.Target);
  return Targets;
}

bool Inventory::isLinked() const {
  return Kind == BinaryKind::SharedLibrary || Kind == BinaryKind::Executable;
}

bool Inventory::usesCUDA() const {
  return !Modules.empty() || !Libraries.empty() || !Records.empty() ||
         NewerRecords > 0;
}

uint64_t Inventory::neededModules() const {
  uint64_t Count = 0;
  for (const auto &[Shape, Group] : Modules)
    if (Shape.isNeeded())
      Count += Group.Count;
  return Count;
}

TargetList Inventory::targets() const {
  TargetList Targets;
  for (CodeTarget Target : llvm::make_first_range(Images))
    Targets.add(Target);
  return Targets;
}

/// The newest release that compiled a part of \p Binary, or an empty version.
static VersionTuple newestCompiler(const Inventory &Binary) {
  VersionTuple Newest;
  for (const Record &R : Binary.Records)
    if (VersionTuple Version; !Version.tryParse(R.Toolkit))
      Newest = std::max(Newest, Version);
  // Unlike ours, nvcc's cubins come from the same release as its headers.
  if (Newest.empty())
    for (VersionTuple Version : llvm::make_second_range(Binary.CubinToolkits))
      Newest = std::max(Newest, Version);
  return Newest;
}

std::optional<VersionTuple> Inventory::toolkit() const {
  VersionTuple Compiler = newestCompiler(*this);
  for (StringRef Library : Libraries) {
    // Wheels rename what they bundle: libcudart-d0da41ae.so.11.0.
    VersionTuple Runtime;
    if (Library.starts_with("libcudart") &&
        !Runtime.tryParse(Library.split(".so.").second) &&
        Runtime.getMajor() != Compiler.getMajor())
      return Runtime;
  }
  return Compiler.empty() ? std::nullopt : std::optional(Compiler);
}

} // namespace spancc
