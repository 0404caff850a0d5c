#include "Inputs.h"
#include "spancc/Support/Message.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace spancc {

InputKind classifyInput(StringRef Path, StringRef Language) {
  using enum InputKind;
  StringRef Name = llvm::sys::path::filename(Path);
  InputKind Kind =
      llvm::StringSwitch<InputKind>(llvm::sys::path::extension(Name))
          .Case(".cu", CUDA)
          .Case(".c", C)
          .Cases({".cc", ".cpp", ".cxx", ".c++", ".C"}, CXX)
          .Case(".i", PreprocessedC)
          .Case(".ii", PreprocessedCXX)
          .Case(".ptx", PTX)
          .Case(".cubin", Cubin)
          .Case(".fatbin", FatBinary)
          .Cases({".o", ".obj", ".lo", ".a", ".lib", ".so"}, Object)
          .Default(Name.contains(".so.") ? Object : Unknown);
  if (Language.empty() || Kind == Object)
    return Kind;
  return Language == "cu" ? CUDA : Language == "c" ? C : CXX;
}

/// Whether \p Inv has any use for device code that is already compiled.
static bool takesDeviceFile(const Invocation &Inv, InputKind Kind) {
  return Inv.DeviceLink || Inv.Makes == Goal::FatBinary ||
         (Inv.Makes == Goal::Cubin && Kind == InputKind::PTX) ||
         (Inv.Makes >= Goal::Object && Inv.CUDA.Device.Relocatable);
}

static Error checkInput(const Invocation &Inv, const Input &In) {
  switch (In.Kind) {
  case InputKind::Unknown:
    if (!llvm::sys::fs::exists(In.Text))
      return makeError(quote(In.Text) +
                       " is neither a file nor a command; see --help");
    return makeError("the suffix of " + quote(In.Text) +
                     " does not say what it is; name its language with -x");
  case InputKind::PTX:
  case InputKind::Cubin:
  case InputKind::FatBinary:
    if (!takesDeviceFile(Inv, In.Kind))
      return makeError(quote(In.Text) + " is device code alone; it needs " +
                       (In.Kind == InputKind::PTX ? "-cubin, " : "") +
                       "-fatbin, -dc or -dlink");
    return Error::success();
  default:
    return Error::success();
  }
}

Error checkInputs(const Invocation &Inv) {
  auto Files = llvm::make_filter_range(
      Inv.Inputs, [](const Input &In) { return In.isFile(); });
  if (Inv.Makes == Goal::LinkerScript)
    return Files.empty() ? Error::success()
                         : makeError("'gen-lcs' takes no input files");
  if (Files.empty())
    return makeError("no input files; see --help");

  Error Failures = Error::success();
  for (const Input &In : Files)
    Failures = llvm::joinErrors(std::move(Failures), checkInput(Inv, In));
  if (Failures)
    return Failures;

  auto Sources = llvm::count_if(
      Files, [](const Input &In) { return In.Kind != InputKind::Object; });
  bool OneOutputEach = !Inv.DeviceLink && Inv.Makes <= Goal::Object;
  if (Sources > 1 && OneOutputEach && !Inv.Output.empty())
    return makeError("-o names one output, but each of the " + Twine(Sources) +
                     " inputs has its own; use -odir, or one command for each");
  if (Sources > 1 && !Inv.Dependencies.File.empty())
    return makeError("-MF names one file, but each of the " + Twine(Sources) +
                     " inputs has its own");
  return Error::success();
}

} // namespace spancc
