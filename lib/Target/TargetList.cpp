#include "spancc/Target/TargetList.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

namespace spancc {

std::string CodeTarget::name() const {
  switch (Kind) {
  case ImageKind::SASS:
    return Code.realName();
  case ImageKind::PTX:
    return Code.virtualName();
  case ImageKind::LTO:
    return "lto_" + Code.str();
  }
  llvm_unreachable("unknown kind of image");
}

TargetList::TargetList(std::initializer_list<CodeTarget> Targets) {
  for (CodeTarget Target : Targets)
    add(Target);
}

void TargetList::add(CodeTarget Target) {
  auto Place = llvm::lower_bound(Targets, Target);
  if (Place == Targets.end() || *Place != Target)
    Targets.insert(Place, Target);
}

void TargetList::add(const TargetList &Other) {
  for (CodeTarget Target : Other)
    add(Target);
}

bool TargetList::contains(ImageKind Kind, Arch Code) const {
  return llvm::any_of(Targets, [&](const CodeTarget &Target) {
    return Target.Kind == Kind && Target.Code == Code;
  });
}

std::vector<Arch> TargetList::virtualArchs() const {
  std::set<Arch> Archs;
  for (const CodeTarget &Target : Targets)
    Archs.insert(Target.Virtual);
  return {Archs.begin(), Archs.end()};
}

std::vector<std::string> TargetList::names() const {
  std::vector<std::string> Names;
  for (const CodeTarget &Target : Targets)
    Names.push_back(Target.name());
  Names.erase(llvm::unique(Names), Names.end());
  return Names;
}

std::string TargetList::str() const { return llvm::join(names(), " "); }

/// Joins one entry for each architecture of \p List.
static std::string
formatEach(const TargetList &List,
           llvm::function_ref<std::string(Arch)> FormatEntry) {
  std::set<Arch> Archs;
  for (const CodeTarget &Target : List)
    Archs.insert(Target.Code);
  SmallVector<std::string> Entries(llvm::map_range(Archs, FormatEntry));
  return llvm::join(Entries, ";");
}

std::string formatForTorch(const TargetList &List) {
  return formatEach(List, [&](Arch A) {
    return A.dottedName() + (List.contains(ImageKind::PTX, A) ? "+PTX" : "");
  });
}

std::string formatForCMake(const TargetList &List) {
  return formatEach(List, [&](Arch A) {
    if (!List.contains(ImageKind::PTX, A))
      return A.str() + "-real";
    return A.str() + (List.contains(ImageKind::SASS, A) ? "" : "-virtual");
  });
}

std::vector<std::string> formatAsGencode(const TargetList &List) {
  std::vector<std::string> Flags;
  for (const CodeTarget &Target : List)
    Flags.push_back("-gencode=arch=" + Target.Virtual.virtualName() +
                    ",code=" + Target.name());
  return Flags;
}

} // namespace spancc
