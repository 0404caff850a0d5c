// ptxas schedules a kernel to fill the registers that it may have, and only
// then allocates them. Now and then that leaves a few values over. Aimed at a
// lower number, or left to choose one, it often leaves none.
//
// It may also end a few registers past a number at which many more threads fit
// on the GPU, where that number would do.
//
// Or it may aim at fewer than a kernel gains from, which the backend then says.
//
// A kernel gets more registers than it had only if its largest block still
// fits, so it launches wherever it did.

#include "RegisterBounds.h"
#include "spancc/Backend/Marks.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"

namespace spancc {

/// In bytes. A kernel that spills more is short of registers, not of luck.
constexpr unsigned MaxSpill = 48;
/// The same under 64 registers, where ptxas mostly chose so few itself.
constexpr unsigned MaxSpillOfFew = 96;
/// The trials may assemble this much PTX, and half of the file's size.
constexpr size_t Allowance = 2 << 20;
/// With one register more, a block of 256 or 512 threads has one neighbour
/// less.
constexpr unsigned Steps[] = {32, 64, 128};
/// A larger file is not worth assembling twice for the sake of a step.
constexpr size_t MaxSizeForSteps = 1 << 20;
/// The same, where the bounds tell that a second or third block is at stake.
constexpr size_t MaxSizeForBlocks = 2 << 20;
/// The most with which a block of any size fits.
constexpr unsigned Roomy = 64;
/// No thread can have more registers.
constexpr unsigned Most = 255;

namespace {

struct Usage {
  unsigned Spilled = 0;
  unsigned Registers = 0; ///< ptxas gives them for kernels only.
};

/// The text of a kernel: from its name, and from its opening brace.
struct Kernel {
  StringRef Head, Body;
};

/// A file, and what ptxas said of it.
struct Assembled {
  StringRef PTX, Log;
};

} // namespace

using Report = llvm::MapVector<StringRef, Usage>;

static Report readReport(StringRef Log) {
  Report Functions;
  StringRef Name;
  for (StringRef Line : llvm::split(Log, '\n')) {
    StringRef Message = Line.split(": ").second;
    if (Message.consume_front("Function properties for "))
      Name = Message;
    else if (Message.consume_front("Used "))
      Message.consumeInteger(10, Functions[Name].Registers);
    else if (StringRef Rest = Line.split("bytes stack frame, ").second;
             !Rest.empty())
      Rest.consumeInteger(10, Functions[Name].Spilled);
  }
  return Functions;
}

static unsigned totalSpill(const Report &Functions) {
  unsigned Total = 0;
  for (const Usage &Used : llvm::make_second_range(Functions))
    Total += Used.Spilled;
  return Total;
}

bool takesLess(StringRef After, StringRef Before) {
  Report New = readReport(After), Old = readReport(Before);
  bool IsLess = totalSpill(New) < totalSpill(Old);
  for (const auto &[Name, Used] : Old) {
    unsigned Registers = New.lookup(Name).Registers;
    if (Registers > Used.Registers && !Used.Spilled)
      return false;
    IsLess |= !Used.Spilled && Registers < Used.Registers;
  }
  return IsLess && totalSpill(New) <= totalSpill(Old);
}

std::string withoutStatistics(StringRef Log) {
  const StringRef Statistics[] = {" bytes gmem",
                                  ": Compiling entry ",
                                  ": Function properties ",
                                  " bytes stack frame, ",
                                  ": Used ",
                                  ": Compile time ",
                                  ": Overriding "};
  std::string Rest;
  for (StringRef Line : llvm::split(Log, '\n'))
    if (!Line.empty() &&
        !((Line.starts_with("ptxas info") || Line.starts_with(' ')) &&
          llvm::any_of(Statistics,
                       [&](StringRef Words) { return Line.contains(Words); })))
      Rest += (Line + "\n").str();
  return Rest;
}

/// The block that \p Text opens with.
static StringRef takeBlock(StringRef Text) {
  unsigned Depth = 0;
  for (auto [Position, Letter] : llvm::enumerate(Text)) {
    Depth += Letter == '{';
    if (Letter == '}' && --Depth == 0)
      return Text.take_front(Position + 1);
  }
  return Text;
}

using Kernels = llvm::MapVector<StringRef, Kernel>;

static Kernels findKernels(StringRef PTX) {
  Kernels Found;
  while (!(PTX = PTX.split(".entry ").second).empty()) {
    StringRef Head = PTX.take_front(PTX.find_first_of(";{"));
    PTX = PTX.drop_front(Head.size());
    if (!PTX.starts_with('{'))
      continue;
    StringRef Body = takeBlock(PTX);
    Found[Head.split('(').first] = {Head, Body};
    PTX = PTX.drop_front(Body.size());
  }
  return Found;
}

/// \p PTX with what \p Edit makes of each kernel.
static std::string
editKernels(StringRef PTX, const Kernels &All,
            llvm::function_ref<Kernel(StringRef, Kernel)> Edit) {
  std::string Text;
  const char *Done = PTX.begin();
  for (const auto &[Name, Old] : All) {
    Kernel New = Edit(Name, Old);
    Text.append(Done, Old.Head.begin()).append(New.Head).append(New.Body);
    Done = Old.Body.end();
  }
  return Text.append(Done, PTX.end());
}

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

/// Whether the source has said how many threads it wants to fit.
static bool statesRegisters(StringRef Head) {
  return Head.contains(".minnctapersm") || Head.contains(".maxnreg");
}

/// The most registers that a kernel may get to end a spill. Where ptxas chose
/// the number itself, that is eight more if five blocks in six still fit.
/// Tensor cores are kept busy by fewer threads.
static unsigned mostRegisters(Kernel Text, Usage Used) {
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
  constexpr unsigned Near = 36;
  const StringRef SlowPaths[] = {"div.rn.", "rcp.rn.", "sqrt.rn."};
  return !Body.contains(RoomMark) &&
         (Registers <= Near || !Body.contains("bar.sync") ||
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
static unsigned chooseStep(Kernel Text, unsigned Registers, Assembled File) {
  if (wantsLastStep(Text, Registers) && File.PTX.size() <= MaxSizeForSteps)
    return Steps[2];
  if (statesRegisters(Text.Head))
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

/// Heads to try, the likeliest first, each with what it changes.
static std::vector<std::pair<std::string, std::string>>
listAlternatives(Kernel Text, Usage Used, Assembled File) {
  StringRef Head = Text.Head;
  std::vector<std::pair<std::string, std::string>> Heads;
  auto AddLimit = [&](unsigned Registers) {
    std::string Limit = ".maxnreg " + std::to_string(Registers);
    Heads.emplace_back(withoutDirective(Head, ".maxnreg") + Limit + " ",
                       "with " + Limit);
  };
  if (!Used.Spilled) {
    // Aimed one lower, ptxas may schedule so that nothing is left over.
    if (unsigned Step = chooseStep(Text, Used.Registers, File))
      for (unsigned Limit : {Step, Step - 1})
        AddLimit(Limit);
    return Heads;
  }
  if (Head.contains(".minnctapersm"))
    Heads.emplace_back(withoutDirective(Head, ".minnctapersm"),
                       "without .minnctapersm");
  // A stated limit is not the same to ptxas as one that it chose.
  for (unsigned Fewer : {1, 3, 7, 15, 0})
    if (Fewer <= Used.Registers / 8 && Used.Registers - Fewer != Most)
      AddLimit(Used.Registers - Fewer);
  if (unsigned More = mostRegisters(Text, Used); More > Used.Registers)
    AddLimit(More);
  return Heads;
}

/// The kernels that other bounds may help: the smallest spills first, and last
/// those that may be past a step.
static auto listCandidates(StringRef PTX, StringRef Log) {
  auto Found = readReport(Log).takeVector();
  llvm::erase_if(Found, [&](const auto &Function) {
    auto [Spilled, Registers] = Function.second;
    return Spilled ? Spilled > (Registers < Roomy ? MaxSpillOfFew : MaxSpill)
                   : Registers <= Steps[0] || (PTX.size() > MaxSizeForBlocks &&
                                               !isPastAnyBlock(Registers));
  });
  auto Rank = [](const auto &Function) {
    unsigned Spilled = Function.second.Spilled;
    return std::tuple(!Spilled, Spilled, Function.first);
  };
  llvm::sort(Found, [&](const auto &Left, const auto &Right) {
    return Rank(Left) < Rank(Right);
  });
  return Found;
}

static std::string describe(Usage Used) {
  return Used.Spilled ? llvm::formatv("spill {0} bytes", Used.Spilled).str()
                      : llvm::formatv("take {0} registers", Used.Registers);
}

std::optional<Rebounded> giveRoom(StringRef PTX, Trial Try, std::string &Log) {
  if (!PTX.contains(RoomMark))
    return std::nullopt;
  Kernels All = findKernels(PTX), Chosen = All;
  Chosen.remove_if([](const auto &Next) {
    return !Next.second.Body.contains(RoomMark) ||
           statesRegisters(Next.second.Head);
  });
  while (!Chosen.empty()) {
    Rebounded Result;
    std::string Head;
    Result.PTX = editKernels(PTX, All, [&](StringRef Name, Kernel Text) {
      if (!Chosen.contains(Name))
        return Text;
      StringRef Limit =
          Text.Body.split(RoomMark).second.take_while(llvm::isDigit);
      Result.Changes.push_back(
          llvm::formatv("'{0}' gains from more registers, so it is assembled "
                        "with .maxnreg {1}",
                        Name, Limit));
      Head = llvm::formatv("{0}.maxnreg {1} ", Text.Head, Limit);
      return Kernel{Head, Text.Body};
    });
    Log = Try(Result.PTX, "");
    if (Log.empty())
      break;
    Report Outcome = readReport(Log);
    Chosen.remove_if(
        [&](const auto &Next) { return Outcome.lookup(Next.first).Spilled; });
    if (Chosen.size() == Result.Changes.size())
      return Result;
  }
  return std::nullopt;
}

std::optional<Rebounded> chooseBounds(StringRef PTX, StringRef Log, Trial Try) {
  auto Candidates = listCandidates(PTX, Log);
  if (Candidates.empty())
    return std::nullopt;

  Kernels All = findKernels(PTX);
  size_t Room = Allowance + PTX.size() / 2;
  llvm::StringMap<std::string> Heads;
  Rebounded Result;
  for (const auto &[Name, Used] : Candidates) {
    Kernel Old = All.lookup(Name);
    // Warps that trade registers count on the number that they start with.
    if (Old.Body.empty() || Old.Body.contains("setmaxnreg"))
      continue;
    for (const auto &[Head, Change] : listAlternatives(Old, Used, {PTX, Log})) {
      if (Old.Body.size() > Room)
        break;
      Room -= Old.Body.size();
      std::string Said =
          Try(editKernels(PTX, All,
                          [&](StringRef Other, Kernel Text) {
                            return Other == Name
                                       ? Kernel{Head, Text.Body}
                                       : Kernel{Text.Head, "{ ret; }"};
                          }),
              Name);
      Report Outcome = readReport(Said);
      unsigned Registers = Outcome.lookup(Name).Registers;
      if (totalSpill(Outcome) || !Registers ||
          Registers > mostRegisters(Old, Used))
        continue;
      Heads[Name] = Head;
      Result.Changes.push_back(
          llvm::formatv("'{0}' would {1}, so it is assembled {2}", Name,
                        describe(Used), Change));
      break;
    }
  }
  if (Heads.empty())
    return std::nullopt;
  Result.PTX = editKernels(PTX, All, [&](StringRef Name, Kernel Text) {
    return Heads.contains(Name) ? Kernel{Heads[Name], Text.Body} : Text;
  });
  return Result;
}

} // namespace spancc
