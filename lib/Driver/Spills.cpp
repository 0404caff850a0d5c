// ptxas schedules a kernel to fill the registers that it may have, and only
// then allocates them. Now and then that leaves a few values over. Aimed at a
// lower number, or left to choose one, it often leaves none.
//
// A kernel never gets more registers than it had, so it launches wherever it
// did.

#include "Spills.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"

namespace spancc {

/// In bytes. A kernel that spills more is short of registers, not of luck.
constexpr unsigned MaxSpill = 48;
/// The trials may assemble this much PTX, and half of the file's size.
constexpr size_t Allowance = 2 << 20;

namespace {

struct Usage {
  unsigned Spilled = 0;
  unsigned Registers = 0; ///< ptxas gives them for kernels only.
};

/// The text of a kernel: from its name, and from its opening brace.
struct Kernel {
  StringRef Head, Body;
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

bool spillsLess(StringRef After, StringRef Before) {
  Report New = readReport(After), Old = readReport(Before);
  return totalSpill(New) < totalSpill(Old) &&
         llvm::all_of(
             Old,
             [&](const auto &Function) {
               return New.lookup(Function.first).Registers <=
                      Function.second.Registers;
             });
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

/// Heads to try, the likeliest first, each with what it changes.
static std::vector<std::pair<std::string, std::string>>
listAlternatives(StringRef Head, unsigned Registers) {
  std::vector<std::pair<std::string, std::string>> Heads;
  if (Head.contains(".minnctapersm"))
    Heads.emplace_back(withoutDirective(Head, ".minnctapersm"),
                       "without .minnctapersm");
  // A stated limit is not the same to ptxas as one that it chose.
  constexpr unsigned Most = 255;
  for (unsigned Fewer : {1, 3, 7, 15, 0}) {
    if (Fewer > Registers / 8 || Registers - Fewer == Most)
      continue;
    std::string Limit = ".maxnreg " + std::to_string(Registers - Fewer);
    Heads.emplace_back(withoutDirective(Head, ".maxnreg") + Limit + " ",
                       "with " + Limit);
  }
  return Heads;
}

std::optional<Rebounded> avoidSpills(StringRef PTX, StringRef Log, Trial Try) {
  auto Spilling = readReport(Log).takeVector();
  llvm::erase_if(Spilling, [](const auto &Function) {
    return !Function.second.Spilled || Function.second.Spilled > MaxSpill;
  });
  if (Spilling.empty())
    return std::nullopt;
  llvm::sort(Spilling, [](const auto &Left, const auto &Right) {
    return std::tie(Left.second.Spilled, Left.first) <
           std::tie(Right.second.Spilled, Right.first);
  });

  Kernels All = findKernels(PTX);
  size_t Room = Allowance + PTX.size() / 2;
  llvm::StringMap<std::string> Heads;
  Rebounded Result;
  for (const auto &[Name, Used] : Spilling) {
    Kernel Old = All.lookup(Name);
    // Warps that trade registers count on the number that they start with.
    if (Old.Body.empty() || Old.Body.contains("setmaxnreg"))
      continue;
    for (const auto &[Head, Change] :
         listAlternatives(Old.Head, Used.Registers)) {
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
      if (totalSpill(Outcome) || !Registers || Registers > Used.Registers)
        continue;
      Heads[Name] = Head;
      Result.Changes.push_back(
          llvm::formatv("'{0}' would spill {1} bytes, so it is assembled {2}",
                        Name, Used.Spilled, Change));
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
