#include "spancc/Target/ArchTable.h"
#include "llvm/ADT/STLExtras.h"
#include <algorithm>

namespace spancc {

using llvm::VersionTuple;

namespace {
struct Release {
  VersionTuple Toolkit;
  unsigned PTX;    ///< The newest ISA that it reads.
  unsigned Driver; ///< The branch that came with it.
};
} // namespace

// LLVM writes no ISA before 3.2, so that is where sm_30 and sm_35 start.
// clang-format off
static constexpr ArchInfo Archs[] = {
  //    generation  PTX  last CUDA, driver; Tegra
  { 30, "Kepler",    32, 10, 470, false, "K10,GTX 660,GTX 670,GTX 680,GTX 760,GTX 770,GTX 780M,K520,K2000,K4000,K5000"},
  { 32, "Kepler",    40, 10, 470, true,  "TK1"},
  { 35, "Kepler",    32, 11, 470, false, "K20,K20X,K40,K6000,GTX 780,GTX TITAN"},
  { 37, "Kepler",    41, 11, 470, false, "K80"},
  { 50, "Maxwell",   40, 12, 580, false, "M10,GTX 750,GTX 950M,GTX 960M,K620,K2200"},
  { 52, "Maxwell",   41, 12, 580, false, "M4,M6,M40,M60,M4000,M6000,GTX 950,GTX 960,GTX 970,GTX 980,GTX TITAN X"},
  { 53, "Maxwell",   42, 12, 580, true,  "TX1,Nano"},
  { 60, "Pascal",    50, 12, 580, false, "P100,GP100"},
  { 61, "Pascal",    50, 12, 580, false, "P4,P6,P40,P2000,P4000,P5000,P6000,GT 1030,GTX 1050,GTX 1060,GTX 1070,GTX 1080,TITAN Xp"},
  { 62, "Pascal",    50, 12, 580, true,  "TX2"},
  { 70, "Volta",     60, 12, 580, false, "V100,V100S,GV100,TITAN V"},
  { 72, "Volta",     61, 12, 580, true,  "Xavier"},
  { 75, "Turing",    63, {}, {},  false, "T4,T4G,T400,T600,T1000,GTX 1630,GTX 1650,GTX 1660,RTX 2060,RTX 2070,RTX 2080,TITAN RTX,"
                                         "Quadro RTX 4000,Quadro RTX 5000,Quadro RTX 6000,RTX 8000"},
  { 80, "Ampere",    70, {}, {},  false, "A30,A100,A800"},
  { 86, "Ampere",    71, {}, {},  false, "A2,A10,A10G,A16,A40,A2000,A4000,A4500,A5000,A5500,A6000,RTX 3050,RTX 3060,RTX 3070,RTX 3080,RTX 3090"},
  { 87, "Ampere",    74, {}, {},  true,  "Orin,Orin Nano"},
  { 88, "Ampere",    90, {}, {},  false, ""},
  { 89, "Ada",       78, {}, {},  false, "L4,L20,L40,L40S,RTX 4050,RTX 4060,RTX 4070,RTX 4080,RTX 4090,"
                                         "RTX 2000 Ada,RTX 4000 Ada,RTX 4000 SFF Ada,RTX 4500 Ada,RTX 5000 Ada,RTX 6000 Ada"},
  { 90, "Hopper",    78, {}, {},  false, "H20,H100,H200,H800,GH200"},
  {100, "Blackwell", 86, {}, {},  false, "B100,B200,GB200"},
  {101, "Blackwell", 86, 12, {},  true,  ""}, // CUDA 13 calls it sm_110.
  {103, "Blackwell", 88, {}, {},  false, "B300,GB300"},
  {110, "Blackwell", 90, {}, {},  true,  "Thor"},
  {120, "Blackwell", 87, {}, {},  false, "RTX 5050,RTX 5060,RTX 5070,RTX 5080,RTX 5090,RTX PRO 4000,RTX PRO 5000,RTX PRO 6000"},
  {121, "Blackwell", 88, {}, {},  false, "GB10,DGX Spark"},
};
// clang-format on

static constexpr Release Releases[] = {
    {VersionTuple(10, 1), 64, 418}, {VersionTuple(10, 2), 65, 440},
    {VersionTuple(11, 0), 70, 450}, {VersionTuple(11, 1), 71, 455},
    {VersionTuple(11, 2), 72, 460}, {VersionTuple(11, 3), 73, 465},
    {VersionTuple(11, 4), 74, 470}, {VersionTuple(11, 5), 75, 495},
    {VersionTuple(11, 6), 76, 510}, {VersionTuple(11, 7), 77, 515},
    {VersionTuple(11, 8), 78, 520}, {VersionTuple(12, 0), 80, 525},
    {VersionTuple(12, 1), 81, 530}, {VersionTuple(12, 2), 82, 535},
    {VersionTuple(12, 3), 83, 545}, {VersionTuple(12, 4), 84, 550},
    {VersionTuple(12, 5), 85, 555}, {VersionTuple(12, 6), 85, 560},
    {VersionTuple(12, 8), 87, 570}, {VersionTuple(12, 9), 88, 575},
    {VersionTuple(13, 0), 90, 580}, {VersionTuple(13, 1), 91, 590},
};

/// The first release that \p Matches, or else the newest.
static const Release &
firstRelease(llvm::function_ref<bool(const Release &)> Matches) {
  const Release *Newest = std::prev(std::end(Releases));
  return *std::find_if(std::begin(Releases), Newest, Matches);
}

/// The last release that is not newer than \p Toolkit, or else the oldest.
static const Release &releaseOf(VersionTuple Toolkit) {
  const Release *Found = Releases;
  for (const Release &R : Releases)
    if (R.Toolkit <= Toolkit)
      Found = &R;
  return *Found;
}

static const Release &firstReleaseWithPTX(unsigned PTXVersion) {
  return firstRelease([&](const Release &R) { return R.PTX >= PTXVersion; });
}

ArrayRef<ArchInfo> allArchs() { return Archs; }

const ArchInfo *findArch(Arch A) {
  if ((A.Scope == ArchScope::Specific && A.Number < 90) ||
      (A.Scope == ArchScope::Family && A.Number < 100))
    return nullptr;
  const ArchInfo *Info = llvm::find_if(
      Archs, [&](const ArchInfo &Row) { return Row.Number == A.Number; });
  return Info == std::end(Archs) ? nullptr : Info;
}

unsigned firstPTXVersion(Arch A) {
  const ArchInfo *Info = findArch(A);
  unsigned ForSuffix = A.Scope == ArchScope::Family     ? 88
                       : A.Scope == ArchScope::Specific ? 80
                                                        : 0;
  return std::max(Info ? Info->FirstPTX : 0, ForSuffix);
}

Abilities abilitiesOf(Arch A) {
  return {.TensorCores = A.Number >= 70,
          .FP16 = A.Number >= 53,
          .BF16 = A.Number >= 80,
          .Int8DotProduct = A.Number >= 61,
          .FP8 = A.Number >= 89,
          .Clusters = A.Number >= 90};
}

VersionTuple firstToolkit(Arch A) {
  return firstReleaseWithPTX(firstPTXVersion(A)).Toolkit;
}

std::optional<VersionTuple> lastToolkit(Arch A) {
  const ArchInfo *Info = findArch(A);
  if (!Info || !Info->LastToolkitMajor)
    return std::nullopt;
  return releaseOf(VersionTuple(*Info->LastToolkitMajor, 99)).Toolkit;
}

bool toolkitSupports(VersionTuple Toolkit, Arch A) {
  const ArchInfo *Info = findArch(A);
  return Info && Toolkit >= firstToolkit(A) &&
         Toolkit.getMajor() <= Info->LastToolkitMajor.value_or(UINT_MAX);
}

std::vector<Arch> toolkitArchs(VersionTuple Toolkit) {
  std::vector<Arch> Supported;
  for (const ArchInfo &Info : Archs)
    if (toolkitSupports(Toolkit, {Info.Number}))
      Supported.push_back({Info.Number});
  return Supported;
}

Arch defaultArch(VersionTuple Toolkit) {
  unsigned Major = Toolkit.getMajor();
  return {Major >= 13 ? 75U : Major >= 11 ? 52U : 30U};
}

std::string formatPTXVersion(unsigned PTXVersion) {
  return VersionTuple(PTXVersion / 10, PTXVersion % 10).getAsString();
}

unsigned ptxVersionNumber(VersionTuple Version) {
  return (Version.getMajor() * 10) + Version.getMinor().value_or(0);
}

unsigned newestPTXVersion(VersionTuple Toolkit) {
  return releaseOf(Toolkit).PTX;
}

unsigned firstDriverForPTX(unsigned PTXVersion) {
  return firstReleaseWithPTX(PTXVersion).Driver;
}

unsigned driverOfToolkit(VersionTuple Toolkit) {
  return releaseOf(Toolkit).Driver;
}

VersionTuple lastKnownToolkit() { return ArrayRef(Releases).back().Toolkit; }

std::optional<unsigned> lastDriverForArch(Arch A) {
  const ArchInfo *Info = findArch(A);
  return Info ? Info->LastDriver : std::nullopt;
}

unsigned firstDriverForToolkit(VersionTuple Toolkit) {
  // From CUDA 11 on, the first driver of a major serves all its releases.
  unsigned Major = Toolkit.getMajor();
  return driverOfToolkit(Major >= 11 ? VersionTuple(Major, 0) : Toolkit);
}

unsigned firstDriverForArch(Arch A) {
  return firstDriverForPTX(firstPTXVersion({A.Number}));
}

} // namespace spancc
