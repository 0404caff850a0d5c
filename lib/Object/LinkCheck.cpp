#include "spancc/Object/LinkCheck.h"
#include "spancc/Object/Inventory.h"
#include "spancc/Support/Message.h"
#include "spancc/Target/ArchTable.h"
#include "spancc/Target/RunsOn.h"
#include "llvm/ADT/StringExtras.h"

namespace spancc {

static constexpr size_t MaxListed = 8;

static bool couldRun(const ModuleShape &Shape, Arch GPU) {
  return llvm::any_of(Shape.Images, [&](const ImageTraits &Image) {
    // The device link can make of IR whatever it could make of PTX.
    ImageKind Kind = Image.Target.Kind == ImageKind::LTO ? ImageKind::PTX
                                                         : Image.Target.Kind;
    return runsOn(Kind, Image.Target.Code, GPU) != RunMode::No;
  });
}

std::optional<std::string> checkCommonGPU(ArrayRef<std::string> Paths) {
  std::map<ModuleShape, std::string> FirstOfShape;
  auto Note = [&](const Inventory &Binary) {
    if (Binary.isLinked())
      return;
    for (const auto &[Shape, Group] : Binary.Modules)
      if (Shape.isNeeded() && !Shape.Images.empty())
        FirstOfShape.emplace(Shape, Binary.Kind == BinaryKind::Archive
                                        ? quote(Binary.Path) + " (" +
                                              Group.Names.front() + ")"
                                        : quote(Binary.Path));
  };
  for (const std::string &Path : Paths)
    llvm::consumeError(scanPath(Path, {.VerifiedBytes = 0}, Note));

  auto SuitsAll = [&](const ArchInfo &GPU) {
    return llvm::all_of(llvm::make_first_range(FirstOfShape),
                        [&](const ModuleShape &Shape) {
                          return couldRun(Shape, {GPU.Number});
                        });
  };
  if (FirstOfShape.size() < 2 || llvm::any_of(allArchs(), SuitsAll))
    return std::nullopt;

  SmallVector<std::string> Parts;
  for (const auto &[Shape, Name] : FirstOfShape)
    if (Parts.size() < MaxListed)
      Parts.push_back(Name + " has " + Shape.targets().str());
  return "the linked objects have no GPU in common, so some kernels will fail "
         "on every GPU: " +
         llvm::join(Parts, "; ") + "; compile them for the same architectures";
}

} // namespace spancc
