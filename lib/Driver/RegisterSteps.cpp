// ptxas schedules a kernel to fill the registers that it may have, and only
// then allocates them. Now and then that leaves a few values over. Aimed at a
// lower number, or left to choose one, it often leaves none.
//
// It may also end a few registers past a number at which many more threads fit
// on the GPU, where that number would do.
//
// A kernel gets more registers than it had only if its largest block still
// fits, so it launches wherever it did.

#include "RegisterSteps.h"
#include "spancc/Backend/Marks.h"
#include "llvm/ADT/StringExtras.h"

namespace spancc {

/// In bytes. A kernel that spills more is short of registers, not of luck.
constexpr unsigned MaxSpill = 48;
/// The same under 64 registers, where ptxas mostly chose so few itself.
constexpr unsigned MaxSpillOfFew = 96;
/// With one register more, a block of 256 or 512 threads has one neighbour
/// less.
constexpr unsigned Steps[] = {32, 64, 128};
/// Up to this many, the first step seldom costs anything.
constexpr unsigned NearFirstStep = 36;
/// A larger file is not worth assembling twice for the sake of a step.
constexpr size_t MaxSizeForSteps = 1 << 20;
/// The same, where the bounds tell that a second or third block is at stake.
constexpr size_t MaxSizeForBlocks = 2 << 20;
/// The most with which a block of any size fits.
constexpr unsigned Roomy = 64;
/// No thread can have more registers.
constexpr unsigned Most = 255;

static std::string withoutDirective(StringRef Head, StringRef Directive) {
  auto [Before, After] = Head.split(Directive);
  return (Before + After.substr(After.find('\n'))).str();
}

/// The warps in a block of the size that \p Head gives; one if it gives none.
static unsigned warpsPerBlock(StringRef Head) {
  unsigned Threads = 1;
  StringRef Sides = Head.split(".maxntid").second.split('\n').first;
  for (StringRef Side : llvm::split(Sides, ','))
    if (unsigned Length = 0; llvm::to_integer(Side.trim(), Length) && Length)
      Threads *= Length;
  return llvm::divideCeil(Threads, 32);
}

/// How many blocks a multiprocessor has registers for. Each of its four parts
/// has 512 for a lane, and gives them out in eights.
static unsigned blocksThatFit(StringRef Head, unsigned Registers) {
  return 4 * (512 / llvm::alignTo(Registers, 8)) / warpsPerBlock(Head);
}

/// The step that \p Registers is at most eight or an eighth past, or zero.
static unsigned stepBelow(unsigned Registers) {
  for (unsigned Step : Steps)
    if (Registers > Step && Registers <= Step + std::max(8U, Step / 8))
      return Step;
  return 0;
}

/// Where only one or two large blocks fit, the registers at which another does.
/// Zero unless \p Registers is at most a sixth past that.
static unsigned stepForBlock(StringRef Head, unsigned Registers) {
  constexpr unsigned Large = 8;
  unsigned Blocks = blocksThatFit(Head, Registers);
  if (warpsPerBlock(Head) < Large || Blocks > 2)
    return 0;
  for (unsigned Step = llvm::alignDown(Registers, 8);
       Step > Steps[0] && Registers <= Step + Step / 6; Step -= 8)
    if (blocksThatFit(Head, Step) > Blocks)
      return Step;
  return 0;
}

bool statesRegisters(StringRef Head) {
  return Head.contains(".minnctapersm") || Head.contains(".maxnreg");
}

/// Where ptxas chose the number itself, that is eight more if five blocks in
/// six still fit. Tensor cores are kept busy by fewer threads.
unsigned mostRegisters(Kernel Text, Usage Used) {
  StringRef Head = Text.Head;
  if (Used.Spilled && Used.Registers < Roomy && !statesRegisters(Head) &&
      Text.Body.contains("mma.sync"))
    return Roomy;
  unsigned More = llvm::alignTo(Used.Registers, 8) + 8;
  bool MayGrow =
      Used.Spilled && More < Most && Head.contains(".maxntid") &&
      !statesRegisters(Head) &&
      6 * blocksThatFit(Head, More) >= 5 * blocksThatFit(Head, Used.Registers);
  return MayGrow ? More : Used.Registers;
}

/// Whether the GPU that \p Log is about runs 2,048 threads on a multiprocessor.
/// Others are full at 40 registers or more.
static bool gainsFromFirstStep(StringRef Log) {
  unsigned Arch = 0;
  Log.split("' for 'sm_").second.consumeInteger(10, Arch);
  return Arch < 75 || llvm::is_contained({80U, 90U, 100U, 103U}, Arch);
}

/// Whether \p Body may be faster at the first step than with \p Registers. A
/// block that meets at barriers holds a tile or a row in the last few, unless
/// they went to the slow path of an exact division or root.
static bool wantsFirstStep(StringRef Body, unsigned Registers) {
  const StringRef SlowPaths[] = {"div.rn.", "rcp.rn.", "sqrt.rn."};
  return !Body.contains(RoomMark) &&
         (Registers <= NearFirstStep || !Body.contains("bar.sync") ||
          llvm::any_of(SlowPaths,
                       [&](StringRef Name) { return Body.contains(Name); }));
}

/// Whether \p Text works on tiles without tensor cores, and is up to a third
/// past the last step. ptxas then spends registers on loads from shared memory
/// that another block would cover. A minimum of one block asks for nothing.
static bool wantsLastStep(Kernel Text, unsigned Registers) {
  unsigned Step = Steps[2];
  StringRef Blocks = Text.Head.split(".minnctapersm ").second;
  return Registers > Step && Registers <= Step + Step / 3 &&
         Text.Body.contains("bar.sync") && !Text.Body.contains("mma.") &&
         !Text.Head.contains(".maxnreg") &&
         (Blocks.empty() || Blocks.take_while(llvm::isDigit) == "1") &&
         blocksThatFit(Text.Head, Step) > blocksThatFit(Text.Head, Registers);
}

/// Whether \p Registers are up to a quarter more than a block of any size gets.
static bool isPastAnyBlock(unsigned Registers) {
  return Registers > Roomy && Registers <= Roomy + Roomy / 4;
}

/// Whether \p Text suits blocks of any size, and so may be launched with one
/// that fitted nvcc's registers. Those that meet at barriers often have the
/// largest, and are worth assembling any file twice.
static bool takesAnyBlock(Kernel Text, StringRef PTX) {
  return !Text.Head.contains("ntid") && Text.Body.contains("%ntid") &&
         !Text.Body.contains("mma.") &&
         (PTX.size() <= MaxSizeForSteps || Text.Body.contains("bar.sync"));
}

/// Whether a second block of 1,024 threads is at stake, in a kernel that
/// strides by the grid and so has blocks enough.
static bool wantsSecondLargest(Kernel Text, unsigned Registers) {
  constexpr unsigned Largest = 32;
  return warpsPerBlock(Text.Head) == Largest &&
         Registers <= Steps[0] + Steps[0] / 2 && Text.Body.contains("%nctaid");
}

/// Fewer registers at which many more threads of \p Text fit, or zero.
static unsigned chooseStep(Kernel Text, unsigned Registers,
                           AssembledFile File) {
  if (wantsLastStep(Text, Registers) && File.PTX.size() <= MaxSizeForSteps)
    return Steps[2];
  // A minimum of blocks lets ptxas spend a few registers that it does not need.
  if (Text.Head.contains(".maxnreg") ||
      (statesRegisters(Text.Head) && Registers > NearFirstStep))
    return 0;
  if (isPastAnyBlock(Registers) && takesAnyBlock(Text, File.PTX))
    return Roomy;
  if (File.PTX.size() > MaxSizeForBlocks)
    return 0;
  if (unsigned Step = stepForBlock(Text.Head, Registers))
    return Step;
  if (wantsSecondLargest(Text, Registers) && gainsFromFirstStep(File.Log))
    return Steps[0];
  unsigned Step = stepBelow(Registers);
  if (!Step || File.PTX.size() > MaxSizeForSteps ||
      blocksThatFit(Text.Head, Step) == blocksThatFit(Text.Head, Registers))
    return 0;
  return Step > Steps[0] || (gainsFromFirstStep(File.Log) &&
                             wantsFirstStep(Text.Body, Registers))
             ? Step
             : 0;
}

std::vector<Alternative> listAlternatives(Kernel Text, Usage Used,
                                          AssembledFile File) {
  StringRef Head = Text.Head;
  std::vector<Alternative> Heads;
  auto AddLimit = [&](unsigned Registers) {
    std::string Limit = ".maxnreg " + std::to_string(Registers);
    Heads.push_back(
        {withoutDirective(Head, ".maxnreg") + Limit + " ", "with " + Limit});
  };
  if (!Used.Spilled) {
    // Aimed a little lower, ptxas may schedule so that nothing is left over.
    if (unsigned Step = chooseStep(Text, Used.Registers, File))
      for (unsigned Fewer = 0; Fewer <= Step / Steps[0]; ++Fewer)
        AddLimit(Step - Fewer);
    return Heads;
  }
  if (Head.contains(".minnctapersm"))
    Heads.push_back(
        {withoutDirective(Head, ".minnctapersm"), "without .minnctapersm"});
  // A stated limit is not the same to ptxas as one that it chose.
  for (unsigned Fewer : {1, 3, 7, 15, 0})
    if (Fewer <= Used.Registers / 8 && Used.Registers - Fewer != Most)
      AddLimit(Used.Registers - Fewer);
  if (unsigned More = mostRegisters(Text, Used); More > Used.Registers)
    AddLimit(More);
  return Heads;
}

bool mayGain(Usage Used, StringRef PTX) {
  auto [Spilled, Registers] = Used;
  return Spilled ? Spilled <= (Registers < Roomy ? MaxSpillOfFew : MaxSpill)
                 : Registers > Steps[0] && (PTX.size() <= MaxSizeForBlocks ||
                                            isPastAnyBlock(Registers));
}

} // namespace spancc
