// The lower a file's PTX ISA, the older the drivers that can load it.

#include "Steps.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Regex.h"

namespace spancc {

using namespace llvm;

/// What CUDA 10.0 reads. It has the synchronising warp operations, which
/// NVIDIA's headers use on every architecture.
static constexpr unsigned BaseVersion = 63;

static unsigned requiredBy(const Function &F) {
  StringRef Name = F.getName();
  if (F.hasFnAttribute("nvvm.blocksareclusters"))
    return 90;
  if (Name.starts_with("llvm.nvvm.barrier.cluster") && Name.contains("relaxed"))
    return 80;
  if (any_of(F.args(), [&](const Argument &A) {
        return F.getAttributes().hasParamAttr(A.getArgNo(),
                                              "nvvm.grid_constant");
      }))
    return 77;
  for (const Instruction &I : instructions(F))
    if (const auto *Stack = dyn_cast<AllocaInst>(&I);
        Stack && !isa<Constant>(Stack->getArraySize()))
      return 73;
  if (Name.starts_with("llvm.tanh."))
    return 70;
  return BaseVersion;
}

unsigned requiredPTXVersion(const Module &M, Arch Target) {
  unsigned Version = std::max(firstPTXVersion(Target), BaseVersion);
  for (const Function &F : M)
    if (!F.isDeclaration() || !F.use_empty())
      Version = std::max(Version, requiredBy(F));
  return Version;
}

static unsigned parseVersion(StringRef Major, StringRef Minor) {
  return (Major.back() - '0') * 10 + (Minor.front() - '0');
}

static const Regex &directive() {
  static const Regex Pattern("^\\.version ([0-9])\\.([0-9])", Regex::Newline);
  return Pattern;
}

std::optional<unsigned> readPTXVersion(StringRef PTX) {
  SmallVector<StringRef, 3> Parts;
  if (!directive().match(PTX, &Parts))
    return std::nullopt;
  return parseVersion(Parts[1], Parts[2]);
}

std::optional<std::string> raisePTXVersion(StringRef PTX, StringRef Log) {
  unsigned Current = readPTXVersion(PTX).value_or(0);
  unsigned Needed = Current;
  Regex Complaint("requires PTX ISA \\.?version ([0-9])\\.([0-9])");
  for (SmallVector<StringRef, 3> Parts; Complaint.match(Log, &Parts);
       Log = Log.substr(Parts[0].end() - Log.begin()))
    Needed = std::max(Needed, parseVersion(Parts[1], Parts[2]));
  if (Needed == Current)
    return std::nullopt;
  return directive().sub(
      (".version " + Twine(Needed / 10) + "." + Twine(Needed % 10)).str(), PTX);
}

} // namespace spancc
