#include "spancc/Target/RunsOn.h"
#include "spancc/Target/ArchTable.h"
#include <algorithm>

namespace spancc {

static bool isTegra(Arch A) {
  const ArchInfo *Info = findArch({A.Number});
  return Info && Info->IsTegra;
}

/// Machine code serves the later minors of its major. NVIDIA does not promise
/// that to or from a Tegra.
static bool isBinaryCompatible(Arch Code, Arch GPU) {
  if (Code.Number == GPU.Number)
    return true;
  return Code.Scope != ArchScope::Specific && Code.Number < GPU.Number &&
         Code.Number / 10 == GPU.Number / 10 && !isTegra(Code) && !isTegra(GPU);
}

static bool canCompilePTX(Arch Code, Arch GPU) {
  return Code.Scope == ArchScope::Portable ? Code.Number <= GPU.Number
                                           : isBinaryCompatible(Code, GPU);
}

RunMode runsOn(ImageKind Kind, Arch Code, Arch GPU) {
  if (Kind == ImageKind::SASS && isBinaryCompatible(Code, GPU))
    return RunMode::Native;
  if (Kind == ImageKind::PTX && canCompilePTX(Code, GPU))
    return RunMode::JIT;
  return RunMode::No;
}

RunMode runsOn(const TargetList &Images, Arch GPU) {
  RunMode Best = RunMode::No;
  for (const CodeTarget &Image : Images)
    Best = std::max(Best, runsOn(Image.Kind, Image.Code, GPU));
  return Best;
}

bool canAssemble(Arch Virtual, Arch Real) {
  return canCompilePTX(Virtual, Real) && Virtual.Scope <= Real.Scope;
}

} // namespace spancc
