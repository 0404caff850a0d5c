#include "DeviceFiles.h"
#include "Stubs.h"
#include "spancc/Object/DeviceCode.h"
#include "spancc/Support/File.h"
#include "spancc/Support/Message.h"

namespace spancc {

static Expected<Arch> readArch(const Input &In) {
  auto File = readFile(In.Text);
  if (!File)
    return File.takeError();
  StringRef Bytes = (*File)->getBuffer();
  Expected<DeviceCode> Code =
      In.Kind == InputKind::PTX ? readPTX(Bytes) : readCubin(Bytes);
  if (!Code)
    return makeError("cannot use " + quote(In.Text) + ": " +
                     llvm::toString(Code.takeError()));
  return Code->Code;
}

/// The one PTX serves every real architecture, and is embedded as what it is.
static Expected<std::vector<ImageFile>> planPTXFile(Planner &P, const Unit &U,
                                                    Arch Written, Goal Makes) {
  Expected<std::vector<Image>> Wanted = chooseImages(P, Makes);
  if (!Wanted)
    return Wanted.takeError();
  std::vector<Image> Images;
  llvm::copy_if(*Wanted, std::back_inserter(Images), [](const Image &I) {
    return I.Target.Kind == ImageKind::SASS;
  });
  // As in nvcc, the PTX that -arch=sm_NN implies is left out of a .fatbin.
  const ArchFlags &Flags = P.Inv.Archs;
  bool IsImplied = Makes == Goal::FatBinary && !Images.empty() &&
                   Flags.Codes.empty() && Flags.Gencodes.empty() &&
                   P.Found.Choice.Targets.size() == 2;
  if (Images.size() < Wanted->size() && !IsImplied)
    Images.push_back(chooseImage(P.assemblers(), CodeTarget::ptx(Written)));
  return planAssembly(P, U, U.Stem, U.Subject, Images);
}

Expected<std::string> planDeviceFile(Planner &P, const Input &In, Goal Makes) {
  if (In.Kind == InputKind::FatBinary)
    return makeError(quote(In.Text) +
                     " is already a fat binary; only -dlink takes one");
  Expected<Arch> Written = readArch(In);
  if (!Written)
    return Written.takeError();

  Unit U = {In.Text, P.claimStem(In.Text), P.Inv.CUDA.Device};
  std::vector<ImageFile> Files = {
      {{CodeTarget::sass(*Written), nullptr, *Written}, In.Text, ""}};
  if (In.Kind == InputKind::PTX)
    if (Error Failure = planPTXFile(P, U, *Written, Makes).moveInto(Files))
      return Failure;
  if (Makes == Goal::Cubin)
    return Files.front().Path;
  return planPacking(P, U, Files,
                     Makes == Goal::Object ? planModuleStub(P, U) : "");
}

} // namespace spancc
