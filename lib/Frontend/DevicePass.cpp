// The device pass: from a CUDA source to bitcode.

#include "DeviceModule.h"
#include "Diagnostics.h"
#include "Parse.h"
#include "SpaceCheck.h"
#include "spancc/Support/File.h"
#include "spancc/Support/Message.h"
#include "clang/AST/Decl.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Module.h"

namespace spancc {

namespace {

struct DeviceResult {
  PassReport Report;
  SmallString<0> Bitcode;
  /// What shows that a skipped body was needed, if anything does.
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

static DeviceResult runDevicePass(const Source &Src, Arch Target,
                                  const Manifest *Host, bool SkipBodies) {
  DeviceResult Result;
  ParseRequest Request{.Src = Src,
                       .Target = Target,
                       .HasHostPass = Host != nullptr,
                       .KeptBodies = SkipBodies ? &Host->KeptBodies : nullptr};
  Request.Finish = [&](ParsedUnit &Unit, PassReport &Report) {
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
    llvm::raw_svector_ostream Out(Result.Bitcode);
    llvm::WriteBitcodeToFile(*M, Out);
  };
  Result.Report = parse(Request);
  return Result;
}

PassReport compileDevice(const Source &Src, Arch Target, StringRef ManifestPath,
                         StringRef BitcodePath) {
  std::optional<Manifest> Host;
  if (!ManifestPath.empty()) {
    if (Error Failure = readManifest(ManifestPath).moveInto(Host)) {
      PassReport Report;
      fail(Report, std::move(Failure));
      return Report;
    }
  }

  bool SkipBodies = Host && !Src.Plain;
  DeviceResult Result =
      runDevicePass(Src, Target, Host ? &*Host : nullptr, SkipBodies);
  if (SkipBodies && !Result.Gap.empty()) {
    std::string Remark =
        "parsing all host code for " + Target.virtualName() + ": " + Result.Gap;
    Result = runDevicePass(Src, Target, &*Host, /*SkipBodies=*/false);
    Result.Report.Remarks.push_back(Remark);
  }
  if (!Result.Report.Failed)
    if (Error Failure = writeFile(BitcodePath, Result.Bitcode))
      fail(Result.Report, std::move(Failure));
  return std::move(Result.Report);
}

} // namespace spancc
