// The job that writes a fat binary, and puts it and the record into an object.

#include "DeviceJobs.h"
#include "LTO.h"
#include "spancc/Object/Embed.h"
#include "spancc/Support/File.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include <deque>

namespace spancc {

namespace {

struct Packing {
  std::vector<ImageFile> Images;
  FatBinaryOptions Options;
  DeviceOptions Device;
  std::string AssemblerOptions;
  Record Note; ///< It lacks what was produced.
  std::string FatBinary;
  std::string HostObject; ///< Empty where the fat binary is all that is made.
  std::string Object;

  Error run() const;
};

} // namespace

static Expected<unsigned> ptxVersionOf(const ImageFile &File) {
  if (File.PTX.empty())
    return 0;
  auto PTX = readFile(File.PTX);
  if (!PTX)
    return PTX.takeError();
  return readPTXVersion((*PTX)->getBuffer()).value_or(0);
}

Error Packing::run() const {
  Record R = Note;
  std::deque<std::string> Contents;
  std::vector<DeviceImage> Entries;
  for (const ImageFile &File : Images) {
    const auto &[Target, Ptxas, AssembledAs] = File.What;
    auto Bytes = readFile(File.Path);
    if (!Bytes)
      return Bytes.takeError();
    Expected<unsigned> Version = ptxVersionOf(File);
    if (!Version)
      return Version.takeError();
    Contents.push_back(Target.Kind == ImageKind::LTO
                           ? wrapBitcode((*Bytes)->getBuffer(), Device)
                           : (*Bytes)->getBuffer().str());
    Entries.push_back({Target.Kind, Target.Code, Contents.back(), *Version,
                       AssemblerOptions});
    R.Produced.push_back(
        {Target.name(), *Version, Ptxas ? Ptxas->Version.getAsString() : ""});
  }

  Expected<std::string> Packed = writeFatBinary(Entries, Options);
  if (!Packed)
    return Packed.takeError();
  if (Error Failure = writeFile(FatBinary, *Packed))
    return Failure;
  if (HostObject.empty())
    return Error::success();

  auto Host = readFile(HostObject);
  if (!Host)
    return Host.takeError();
  Expected<std::string> Whole = embedFatBinary(
      (*Host)->getBuffer(), fatBinarySection(Device), *Packed, R);
  return Whole ? writeFile(Object, *Whole) : Whole.takeError();
}

static Record describeUnit(const Setup &Found, const Unit &U) {
  Record Note;
  Note.Source = llvm::sys::path::filename(U.Subject);
  Note.DecidedBy = Found.Choice.DecidedBy;
  Note.Requested = Found.Choice.Targets.names();
  Note.Toolkit = Found.Kit.Version.getAsString();
  Note.Torch = Found.Choice.TorchVersion;
  return Note;
}

std::string planPacking(Planner &P, const Unit &U, ArrayRef<ImageFile> Images,
                        StringRef HostObject) {
  Packing Work;
  Work.Images = Images;
  llvm::sort(Work.Images, [](const ImageFile &A, const ImageFile &B) {
    return A.What.Target < B.What.Target;
  });
  Work.Device = U.Device;
  Work.Device.Relocatable &= !U.IsLinked;
  Work.Note = describeUnit(P.Found, U);
  Work.Options = P.Inv.Packing;
  Work.Options.Relocatable = Work.Device.Relocatable;
  Work.Options.Debug = U.Device.DebugInfo == DeviceDebugInfo::Full;
  Work.Options.Identifier = Work.Note.Source;
  Work.AssemblerOptions = llvm::join(codeFlagsForPtxas(P.Inv, U.Device), " ");
  Work.FatBinary = U.Stem + ".fatbin";
  Work.HostObject = HostObject;
  Work.Object = U.Stem + ".o";

  Job J = {.Step = "packing",
           .Subject = U.Subject,
           .Outputs = {Work.FatBinary},
           .Command = {"spancc:pack"},
           .Action = [Work] { return toReport(Work.run()); }};
  for (const ImageFile &File : Work.Images) {
    J.Inputs.push_back(File.Path);
    J.Command.push_back(File.What.Target.name() + "=" + File.Path);
    if (Work.Device.Relocatable)
      P.addRelocatableImage(Work.Object, File.What.Target);
  }
  if (!HostObject.empty()) {
    J.Inputs.push_back(Work.HostObject);
    J.Command.push_back(Work.HostObject);
    J.Outputs.push_back(Work.Object);
    P.keep(Work.FatBinary);
  }
  std::string Made = J.Outputs.back();
  llvm::append_values(J.Command, "-o", Made);
  P.add(std::move(J));
  return Made;
}

} // namespace spancc
