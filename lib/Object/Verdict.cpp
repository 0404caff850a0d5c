#include "spancc/Object/Verdict.h"
#include "spancc/Target/ArchTable.h"
#include "llvm/Support/FormatVariadic.h"

namespace spancc {

namespace {
struct Way {
  RunMode Mode = RunMode::No;
  unsigned Driver = UINT_MAX;
};
} // namespace

static unsigned firstDriverFor(const ImageTraits &Image,
                               const Inventory &Binary) {
  unsigned Driver = Image.UsesZstd ? FirstDriverForZstd : 0;
  if (Image.Target.Kind == ImageKind::PTX)
    return std::max(Driver, firstDriverForPTX(Image.PTXVersion));
  auto Toolkit = Binary.CubinToolkits.find(Image.Target.Code);
  if (Toolkit == Binary.CubinToolkits.end())
    return Driver;
  return std::max(Driver, firstDriverForToolkit(Toolkit->second));
}

/// The best way that needs no driver after \p Newest. Where there is none, its
/// Driver is the first that would give one.
static Way bestWay(const ModuleShape &Shape, const Inventory &Binary, Arch GPU,
                   unsigned Newest) {
  Way Best;
  for (const ImageTraits &Image : Shape.Images) {
    // A device link is yet to turn IR into machine code.
    ImageKind Kind = Image.Target.Kind == ImageKind::LTO ? ImageKind::SASS
                                                         : Image.Target.Kind;
    Way Next = {runsOn(Kind, Image.Target.Code, GPU),
                firstDriverFor(Image, Binary)};
    if (Next.Mode == RunMode::No)
      continue;
    if (Next.Driver > Newest)
      Next.Mode = RunMode::No;
    if (Next.Mode > Best.Mode ||
        (Next.Mode == Best.Mode && Next.Driver < Best.Driver))
      Best = Next;
  }
  return Best;
}

/// The driver can repeat a device link if every input of it suits the GPU.
static Way relink(const Inventory &Binary, Arch GPU, unsigned Newest) {
  Way Result = {RunMode::JIT, 0};
  for (const ModuleShape &Shape : llvm::make_first_range(Binary.Modules)) {
    if (Shape.Role != ModuleRole::Prelinked)
      continue;
    Way Part = bestWay(Shape, Binary, GPU, Newest);
    Result = {std::min(Result.Mode, Part.Mode),
              std::max(Result.Driver, Part.Driver)};
  }
  return Result;
}

static std::string describeImages(const ModuleShape &Shape) {
  return Shape.Images.empty() ? "no image" : Shape.targets().str();
}

static std::string needsDriver(const Twine &What, unsigned Needed,
                               unsigned Newest, Arch GPU) {
  std::string Text = (What + " needs driver " + Twine(Needed)).str();
  if (lastDriverForArch(GPU) == Newest)
    return llvm::formatv("{0}, but {1} is the last for {2}", Text, Newest,
                         GPU.realName());
  return llvm::formatv("{0}, not {1}", Text, Newest);
}

/// Applies what holds whatever the images are.
static void judgeDriver(const Inventory &Binary, Arch GPU, unsigned Newest,
                        Verdict &Result) {
  auto Require = [&](const Twine &What, unsigned Needed) {
    Result.Driver = std::max(Result.Driver, Needed);
    if (Needed > Newest)
      Result.Obstacles.push_back({needsDriver(What, Needed, Newest, GPU)});
  };
  Require("the GPU", firstDriverForArch(GPU));
  // An object's runtime is not chosen until it is linked.
  if (auto Toolkit = Binary.toolkit(); Toolkit && Binary.isLinked()) {
    std::string Release = "CUDA " + std::to_string(Toolkit->getMajor());
    Require("the runtime of " + Release, firstDriverForToolkit(*Toolkit));
    // A runtime may well start on a GPU that its release has dropped.
    if (auto Last = lastToolkit(GPU);
        Last && Last->getMajor() < Toolkit->getMajor())
      Result.Caveat = "unsupported by " + Release;
  }
  if (std::optional<unsigned> Last = lastDriverForArch(GPU);
      Last && Newest > *Last)
    Result.Obstacles.push_back({llvm::formatv("driver {0} is the last for {1}",
                                              *Last, GPU.realName())});
}

Verdict judge(const Inventory &Binary, Arch GPU,
              std::optional<unsigned> Driver) {
  unsigned Newest =
      Driver.value_or(lastDriverForArch(GPU).value_or(UINT_MAX - 1));
  Verdict Result;
  judgeDriver(Binary, GPU, Newest, Result);
  for (const auto &[Shape, Group] : Binary.Modules) {
    if (!Shape.isNeeded())
      continue;
    Way Best = bestWay(Shape, Binary, GPU, Newest);
    if (Best.Mode == RunMode::No && Shape.Role == ModuleRole::DeviceLinked)
      if (Way Again = relink(Binary, GPU, Newest); Again.Driver < Best.Driver)
        Best = Again;

    if (Best.Driver == UINT_MAX)
      Result.Obstacles.push_back({"no image for " + GPU.realName() + " (has " +
                                      describeImages(Shape) + ")",
                                  &Group});
    else if (Best.Mode == RunMode::No)
      Result.Obstacles.push_back(
          {needsDriver("the image", Best.Driver, Newest, GPU), &Group});
    Result.Mode = std::min(Result.Mode, Best.Mode);
    Result.Driver = std::max(Result.Driver, Best.Driver);
  }
  if (!Result.Obstacles.empty()) {
    Result.Mode = RunMode::No;
    Result.Driver = 0;
    Result.Caveat.clear();
  }
  return Result;
}

static bool provides(const TargetList &Images, const CodeTarget &Wanted) {
  // Family code runs wherever the plain cubin of its number does.
  bool FamilyServes = Wanted.Kind == ImageKind::SASS &&
                      Wanted.Code.Scope == ArchScope::Portable;
  return Images.contains(Wanted.Kind, Wanted.Code) ||
         (FamilyServes && Images.contains(Wanted.Kind, {Wanted.Code.Number,
                                                        ArchScope::Family}));
}

/// The images that every input of the device link has.
static TargetList prelinkedImages(const Inventory &Binary) {
  std::optional<TargetList> Common;
  for (const ModuleShape &Shape : llvm::make_first_range(Binary.Modules)) {
    if (Shape.Role != ModuleRole::Prelinked)
      continue;
    TargetList Shared;
    for (const CodeTarget &Image : Shape.targets())
      if (!Common || Common->contains(Image.Kind, Image.Code))
        Shared.add(Image);
    Common = Shared;
  }
  return Common.value_or(TargetList());
}

std::vector<Obstacle> findMissing(const Inventory &Binary,
                                  const TargetList &Required) {
  std::vector<Obstacle> Obstacles;
  for (const auto &[Shape, Group] : Binary.Modules) {
    TargetList Images = Shape.targets();
    if (Shape.Role == ModuleRole::DeviceLinked)
      Images.add(prelinkedImages(Binary));
    TargetList Missing;
    for (const CodeTarget &Wanted : Required)
      if (!provides(Images, Wanted))
        Missing.add(Wanted);
    if (Shape.isNeeded() && !Missing.empty())
      Obstacles.push_back(
          {"missing " + Missing.str() + " (has " + describeImages(Shape) + ")",
           &Group});
  }
  return Obstacles;
}

} // namespace spancc
