#include "LTO.h"
#include "Modules.h"
#include "spancc/Support/File.h"
#include "spancc/Support/Message.h"
#include "spancc/Target/RunsOn.h"
#include "llvm/ADT/StringExtras.h"

namespace spancc {

/// The options that a source is compiled with and the backend acts on, by the
/// flag that turns each from its default.
static constexpr std::pair<llvm::StringLiteral, bool DeviceOptions::*>
    StoredOptions[] = {{"-ftz=true", &DeviceOptions::FlushDenormals},
                       {"-prec-div=false", &DeviceOptions::PreciseDivision},
                       {"-prec-sqrt=false", &DeviceOptions::PreciseSqrt},
                       {"-fmad=false", &DeviceOptions::FuseMultiplyAdd},
                       {"-use_fast_math", &DeviceOptions::FastMath},
                       {"-restrict", &DeviceOptions::RestrictPointers}};

std::string wrapBitcode(StringRef Bitcode, const DeviceOptions &Options) {
  std::vector<StringRef> Flags;
  for (auto [Flag, Field] : StoredOptions)
    if (Options.*Field != DeviceOptions().*Field)
      Flags.push_back(Flag);
  return llvm::join(Flags, " ") + "\n" + Bitcode.str();
}

static void applyFlags(StringRef Flags, DeviceOptions &Options) {
  for (auto [Flag, Field] : StoredOptions)
    Options.*Field = DeviceOptions().*Field !=
                     llvm::is_contained(llvm::split(Flags, ' '), Flag);
}

static Expected<std::string> extractIR(StringRef Path, Arch Real) {
  Expected<RelocatableCode> Code = readRelocatableCode(Path);
  if (!Code)
    return Code.takeError();
  const StoredImage *Best = nullptr;
  for (const StoredImage &Image : Code->Images)
    if (Image.IsOurs && canAssemble(Image.Code, Real) &&
        (!Best || Best->Code < Image.Code))
      Best = &Image;
  if (!Best)
    return makeError(quote(Path) + " has no IR for " + Real.realName());
  return extractImage(*Best);
}

static Error optimize(BackendJob Work, ArrayRef<std::string> Objects,
                      StringRef PTX) {
  std::string Common;
  for (auto [Index, Path] : llvm::enumerate(Objects)) {
    Expected<std::string> Payload = extractIR(Path, Work.Target);
    if (!Payload)
      return Payload.takeError();
    auto [Flags, Bitcode] = StringRef(*Payload).split('\n');
    if (Index != 0 && Flags != Common)
      return makeError("-dlto needs the same floating-point options in all "
                       "objects, but " +
                       quote(Objects.front()) + " has " + quote(Common) +
                       " and " + quote(Path) + " has " + quote(Flags));
    Common = Flags;
    Work.Inputs.push_back((PTX + "." + Twine(Index) + ".bc").str());
    if (Error Failure = writeFile(Work.Inputs.back(), Bitcode))
      return Failure;
  }
  applyFlags(Common, Work.Options);
  return writePTX(Work, PTX);
}

std::string planLTO(Planner &P, const Unit &U, const Image &Real,
                    ArrayRef<std::string> Objects, bool IsWhole) {
  BackendJob Work = describeBackend(P, U, Real.Target.Code);
  Work.Options.Relocatable = !IsWhole;
  std::string PTX = U.Stem + "." + Real.Target.name() + ".lto.ptx";
  Job J = {.Step = "link-time optimisation",
           .Subject = U.Subject,
           .Target = Real.Target.Code.realName(),
           .Inputs = Objects,
           .Outputs = {PTX},
           .Command = {"spancc:lto", "-arch=" + Real.Target.Code.realName()},
           .Action = [=, Objects = Objects.vec()] {
             return toReport(optimize(Work, Objects, PTX));
           }};
  llvm::append_range(J.Command, Objects);
  llvm::append_values(J.Command, "-o", PTX);
  P.add(std::move(J));
  P.keep(PTX);
  return PTX;
}

} // namespace spancc
