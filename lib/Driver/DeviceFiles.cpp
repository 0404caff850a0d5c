#include "DeviceFiles.h"
#include "Stubs.h"
#include "spancc/Object/DeviceCode.h"
#include "spancc/Support/File.h"
#include "spancc/Support/Message.h"

namespace spancc {

using ImageFiles = std::vector<ImageFile>;

static Expected<ImageFiles> describeCubin(StringRef Path) {
  auto File = readFile(Path);
  if (!File)
    return File.takeError();
  Expected<DeviceCode> Cubin = readCubin((*File)->getBuffer());
  if (!Cubin)
    return makeError("cannot use " + quote(Path) + ": " +
                     llvm::toString(Cubin.takeError()));
  return ImageFiles{
      {{CodeTarget::sass(Cubin->Code), nullptr, Cubin->Code}, Path.str(), ""}};
}

/// The one PTX serves every target.
static Expected<ImageFiles> planPTXFile(Planner &P, const Unit &U, Goal Makes) {
  Expected<std::vector<Image>> Images = chooseImages(P, Makes);
  if (!Images)
    return Images.takeError();
  if (Images->back().Target.Kind == ImageKind::LTO)
    return makeError(quote(U.Subject) +
                     " is PTX, which cannot become IR; leave out -dlto");
  return planAssembly(P, U, U.Stem, U.Subject, *Images);
}

Expected<std::string> planDeviceFile(Planner &P, const Input &In, Goal Makes) {
  if (In.Kind == InputKind::FatBinary)
    return makeError(quote(In.Text) +
                     " is already a fat binary; only -dlink takes one");
  Unit U = {In.Text, P.claimStem(In.Text), P.Inv.CUDA.Device};
  Expected<ImageFiles> Files = In.Kind == InputKind::PTX
                                   ? planPTXFile(P, U, Makes)
                                   : describeCubin(In.Text);
  if (!Files)
    return Files.takeError();
  if (Makes == Goal::Cubin)
    return Files->front().Path;
  return planPacking(
      P, U, *Files, Makes == Goal::Object ? planModuleStub(P, U, In.Text) : "");
}

} // namespace spancc
