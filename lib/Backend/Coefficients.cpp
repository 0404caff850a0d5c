// On Hopper, ptxas builds a double's constant with two instructions, so a
// polynomial of the math library takes three for each term. With a table in
// constant memory it takes two.

#include "Optimizations.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/NVPTXAddrSpace.h"

namespace spancc {

using namespace llvm;

constexpr StringLiteral Name = "__spancc_coefficients";
/// More would not stay in the cache.
constexpr size_t MaxEntries = 512;

/// The place in the table of each number, by its bits.
using Table = MapVector<uint64_t, size_t>;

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
static void addLine(StringRef Line, Table &Places, std::string &Text) {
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
          (Places.size() < MaxEntries || Places.contains(Bits))) {
        size_t Place = Places.try_emplace(Bits, Places.size()).first->second;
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
  for (StringRef Line : split(PTX.drop_back(), '\n')) {
    if (Line.ends_with(" inline asm"))
      IsOwn = Line == "\t// end inline asm";
    if (IsOwn)
      addLine(Line, Places, Text);
    else
      Text += Line;
    Text += '\n';
  }
  if (Places.empty())
    return Text;
  auto Values = map_range(make_first_range(Places),
                          [](uint64_t Bits) { return "0x" + utohexstr(Bits); });
  return Text.insert(Text.find('\n', Text.find(".address_size")),
                     formatv("\n.const .align 8 .b64 {0}[] = {{{1}};", Name,
                             join(Values, ", ")));
}

} // namespace spancc
