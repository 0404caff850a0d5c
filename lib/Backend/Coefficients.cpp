// On Hopper, ptxas builds a double's constant with two instructions, so a
// polynomial of the math library takes three for each term. With a table in
// constant memory it takes two.

#include "Optimizations.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/NVPTXAddrSpace.h"

namespace spancc {

using namespace llvm;

constexpr StringLiteral Name = "__spancc_coefficients";
/// They must fit in what hasRoom() leaves.
constexpr size_t MaxEntries = 1536;

/// The place in the table of each number, by its bits and the number of `else`
/// arms that it is used in. What both arms of an `if` read from one place,
/// ptxas keeps for later in a thread's own registers, at two moves each.
using Table = MapVector<std::pair<uint64_t, unsigned>, size_t>;

/// Whether the source surely leaves room in the 64 KB of constant memory.
static bool hasRoom(const Module &M) {
  constexpr uint64_t MaxTaken = 48 << 10;
  uint64_t Taken = 0;
  for (const GlobalVariable &Variable : M.globals())
    if (Variable.getAddressSpace() == NVPTXAS::ADDRESS_SPACE_CONST)
      Taken += M.getDataLayout().getTypeAllocSize(Variable.getValueType()) +
               Variable.getAlign().valueOrOne().value();
  return Taken <= MaxTaken;
}

/// Appends \p Line to \p Text, with loads for its constants if it computes.
static void addLine(StringRef Line, unsigned Arms, Table &Places,
                    std::string &Text) {
  auto [Opcode, Operands] = Line.ltrim().split(' ');
  std::string Loads;
  SmallVector<std::string, 4> Parts;
  if (Opcode.ends_with(".f64") &&
      is_contained({"fma", "add", "sub", "mul"}, Opcode.split('.').first))
    for (StringRef Operand : split(Operands.trim("\t ;"), ", ")) {
      Parts.emplace_back(Operand);
      // An instruction has room for the upper half.
      if (uint64_t Bits = 0;
          Operand.consume_front("0d") && to_integer(Operand, Bits, 16) &&
          Lo_32(Bits) &&
          (Places.size() < MaxEntries || Places.contains({Bits, Arms}))) {
        size_t Place =
            Places.try_emplace({Bits, Arms}, Places.size()).first->second;
        Parts.back() = "%coefficient" + utostr(Parts.size());
        Loads += formatv(".reg .f64 {0}; ld.const.f64 {0}, [{1}+{2}]; ",
                         Parts.back(), Name, sizeof(double) * Place);
      }
    }
  if (Loads.empty())
    Text += Line;
  else
    Text += ("\t{ " + Loads + Opcode + " " + join(Parts, ", ") + "; }").str();
}

std::string tabulateCoefficients(const Module &M, StringRef PTX) {
  if (!PTX.contains(".f64") || !hasRoom(M))
    return PTX.str();
  Table Places;
  std::string Text;
  bool IsOwn = true;
  // An `else` reaches from a jump forwards to its label.
  DenseSet<StringRef> Passed, Awaited;
  for (StringRef Line : split(PTX.drop_back(), '\n')) {
    if (Line.ends_with(" inline asm"))
      IsOwn = Line == "\t// end inline asm";
    if (StringRef Label = Line.split(':').first; Label.starts_with("$L__")) {
      Passed.insert(Label);
      Awaited.erase(Label);
    } else if (Label.consume_front("\tbra.uni \t") && Label.consume_back(";") &&
               !Passed.contains(Label)) {
      Awaited.insert(Label);
    }
    if (IsOwn)
      addLine(Line, Awaited.size(), Places, Text);
    else
      Text += Line;
    Text += '\n';
  }
  if (Places.empty())
    return Text;
  auto Values = map_range(make_first_range(Places),
                          [](auto Key) { return "0x" + utohexstr(Key.first); });
  return Text.insert(Text.find('\n', Text.find(".address_size")),
                     formatv("\n.const .align 8 .b64 {0}[] = {{{1}};", Name,
                             join(Values, ", ")));
}

} // namespace spancc
