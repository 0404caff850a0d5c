// The device pass: from a CUDA source to bitcode, for one architecture or for
// all at once.

#include "DevicePass.h"
#include "DeviceModule.h"
#include "Diagnostics.h"
#include "MergedBodies.h"
#include "Parse.h"
#include "ParsedUnit.h"
#include "SpaceCheck.h"
#include "spancc/Support/File.h"
#include "spancc/Support/Message.h"
#include "clang/AST/Decl.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

namespace spancc {

namespace {

struct DeviceResult {
  PassReport Report;
  std::vector<SmallString<0>> Bitcode; ///< For each variant; empty if dropped.
  /// What shows that a shortcut may have changed the code, if anything does.
  std::string Gap;
};

} // namespace

/// The proof that skipping lost nothing: the module has all that the host
/// registers.
static std::string findMissingSymbol(const llvm::Module &M,
                                     const Manifest &Host) {
  for (StringRef Name : Host.Symbols.keys()) {
    const llvm::GlobalValue *Value = M.getNamedValue(Name);
    if (!Value || Value->isDeclaration())
      return "the host registers " + quote(llvm::demangle(Name)) +
             ", which the device code lacks";
  }
  return "";
}

/// An instantiation that the host does not know may be one variant's alone.
static std::string findStrayKernel(const llvm::Module &M,
                                   const ParsedUnit &Unit,
                                   const Manifest &Host) {
  for (const llvm::Function &F : M) {
    const auto *D = dyn_cast_or_null<clang::FunctionDecl>(Unit.declOf(F));
    if (D && spaceOf(*D) == Space::Kernel && !F.isDeclaration() &&
        !Host.Symbols.contains(F.getName()) &&
        D->getTemplateSpecializationKind() == clang::TSK_ImplicitInstantiation)
      return "the host does not register " + quote(llvm::demangle(F.getName()));
  }
  return "";
}

/// The newest has the most declarations, so it is the base.
static std::vector<Arch> variantOrder(const Source &Src) {
  return {Src.Archs.rbegin(), Src.Archs.rend()};
}

static void writeBitcode(const llvm::Module &M, DeviceResult &Result) {
  llvm::raw_svector_ostream Out(Result.Bitcode.emplace_back());
  llvm::WriteBitcodeToFile(M, Out);
}

static DeviceResult runDevicePass(const Source &Src, ArrayRef<Arch> Targets,
                                  const Manifest *Host, bool SkipBodies) {
  DeviceResult Result;
  std::vector<Arch> Family;
  if (Targets.size() == 1 && SkipBodies && mayShareDevicePass(Src))
    Family = variantOrder(Src);
  ParseRequest Request{.Src = Src,
                       .Target = Targets.front(),
                       .Others = Targets.drop_front(),
                       .Family = Family,
                       .HasHostPass = Host != nullptr,
                       .KeptBodies = SkipBodies ? &Host->KeptBodies : nullptr};
  Request.Finish = [&](ParsedUnit &Unit, PassReport &Report) {
    Result = {}; // An attempt before this one may have come so far.
    keepDeviceVariables(Unit, Host);
    ReachedCode Reached = checkSpaces(Unit);
    if (Reached.Skipped && SkipBodies) {
      Result.Gap = "device code calls " +
                   quote(Reached.Skipped->getQualifiedNameAsString());
      return;
    }
    llvm::Module *M = Report.Failed
                          ? nullptr
                          : generateDeviceModule(Unit, Reached, Src, Host);
    if (!M)
      return;
    if (Host)
      Result.Gap = findMissingSymbol(*M, *Host);
    if (Unit.Variant)
      selectVariant(*M, *Unit.Variant);
    if (Targets.size() == 1)
      return writeBitcode(*M, Result);
    if (Result.Gap.empty())
      Result.Gap = findStrayKernel(*M, Unit, *Host);
    for (unsigned Variant = 0; Variant != Targets.size() && Result.Gap.empty();
         ++Variant) {
      if (!Unit.Variants.has(Variant)) {
        Result.Bitcode.emplace_back();
        Report.Remarks.push_back("leaving out " +
                                 Targets[Variant].virtualName() + ": " +
                                 Unit.Variants.Reason);
        continue;
      }
      std::unique_ptr<llvm::Module> Copy = llvm::CloneModule(*M);
      selectVariant(*Copy, Variant);
      writeBitcode(*Copy, Result);
    }
  };
  Result.Report = parse(Request);
  return Result;
}

static PassReport failed(Error Failure) {
  PassReport Report;
  fail(Report, std::move(Failure));
  return Report;
}

PassReport compileDevice(const Source &Src, Arch Target, StringRef ManifestPath,
                         StringRef BitcodePath) {
  std::optional<Manifest> Host;
  if (!ManifestPath.empty())
    if (Error Failure = readManifest(ManifestPath).moveInto(Host))
      return failed(std::move(Failure));

  bool SkipBodies = Host && !Src.Plain;
  DeviceResult Result =
      runDevicePass(Src, Target, Host ? &*Host : nullptr, SkipBodies);
  if (SkipBodies && !Result.Gap.empty()) {
    std::string Remark = "parsing all host code: " + Result.Gap;
    Result = runDevicePass(Src, Target, &*Host, /*SkipBodies=*/false);
    Result.Report.Remarks.push_back(Remark);
  }
  if (!Result.Report.Failed)
    if (Error Failure = writeFile(BitcodePath, Result.Bitcode.at(0)))
      fail(Result.Report, std::move(Failure));
  return std::move(Result.Report);
}

bool mayShareDevicePass(const Source &Src) {
  // Debug info would show the branches that stand for the variants.
  return !Src.Plain && Src.Archs.size() > 1 &&
         Src.Archs.size() <= MostVariants &&
         Src.Device.DebugInfo != DeviceDebugInfo::Full;
}

void prepareDevicePass(const Source &Src, PassReport &Notes) {
  std::vector<Arch> Targets = variantOrder(Src);
  if (!mayShareDevicePass(Src))
    Targets = {Src.Archs.front()};
  llvm::StringSet<> None;
  preparePreamble({.Src = Src,
                   .Target = Targets.front(),
                   .Others = ArrayRef(Targets).drop_front(),
                   .HasHostPass = true,
                   .KeptBodies = &None},
                  Notes);
}

PassReport compileDevices(const Source &Src, StringRef ManifestPath,
                          ArrayRef<std::string> BitcodePaths) {
  Expected<Manifest> Host = readManifest(ManifestPath);
  if (!Host)
    return failed(Host.takeError());
  std::vector<Arch> Targets = variantOrder(Src);
  DeviceResult Result =
      runDevicePass(Src, Targets, &*Host, /*SkipBodies=*/true);
  PassReport &Report = Result.Report;

  if (Report.Failed) {
    // Errors that the first and the last architecture both have are taken for
    // everyone's.
    auto HasSame = [&](Arch Target) {
      return runDevicePass(Src, Target, &*Host, /*SkipBodies=*/true)
                 .Report.Diagnostics == Report.Diagnostics;
    };
    if (HasSame(Targets.front()) && HasSame(Targets.back()))
      return std::move(Report);
    Result.Gap = "together they give " + firstError(Report);
  }
  if (!Result.Gap.empty())
    Report.Remarks.push_back(unsharedRemark(Result.Gap));
  if (!Result.Gap.empty() || Result.Bitcode.empty())
    return {.Remarks = std::move(Report.Remarks)};
  for (auto [Path, Bitcode] :
       llvm::zip(llvm::reverse(BitcodePaths), Result.Bitcode))
    if (Error Failure =
            Bitcode.empty() ? Error::success() : writeFile(Path, Bitcode))
      return failed(std::move(Failure));
  return std::move(Report);
}

} // namespace spancc
