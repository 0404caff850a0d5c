// Has ptxas assemble kernels with other bounds, and reads from its reports
// which to keep.

#include "RegisterBounds.h"
#include "RegisterSteps.h"
#include "spancc/Backend/Marks.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"

namespace spancc {

/// The trials may assemble this much PTX, and half of the file's size.
constexpr size_t Allowance = 2 << 20;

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

/// The kernels that other bounds may help: the smallest spills first, and last
/// those that may be past a step.
static auto listCandidates(StringRef PTX, StringRef Log) {
  auto Found = readReport(Log).takeVector();
  llvm::erase_if(Found, [&](const auto &Function) {
    return !mayGain(Function.second, PTX);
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
