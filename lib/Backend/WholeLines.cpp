// A load that misses the L2 cache fetches 64 bytes. Where a warp reads along an
// array, the rest of the 128-byte line is wanted soon: by the next warp, if the
// elements are short or the rows do not start with a line, or for the next
// tile. A hint has the memory send it along.

#include "LaneSteps.h"
#include "Optimizations.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/MC/MCContext.h"

namespace spancc {

using namespace llvm;

constexpr StringLiteral Label = "spancc_whole_line";

void markWholeLines(Function &F) {
  // Unlike other metadata, this is handed on to the machine's instructions.
  MDNode *Mark = MDBuilder(F.getContext()).createPCSections({{Label, {}}});
  LaneSteps Steps(F);
  for (Instruction &I : instructions(F))
    if (Steps.readsAlong(I))
      I.setMetadata(LLVMContext::MD_pcsections, Mark);
}

void labelWholeLines(MachineFunction &F) {
  for (MachineBasicBlock &Block : F)
    for (MachineInstr &I : Block)
      if (I.getPCSections()) {
        I.setPCSections(F, nullptr);
        I.setPreInstrSymbol(F, F.getContext().createTempSymbol(Label));
      }
}

std::string hintWholeLines(StringRef PTX) {
  std::string Text, Start = ("$L__" + Label).str();
  bool IsLabelled = false;
  for (StringRef Line : split(PTX.drop_back(), '\n')) {
    if (Line.starts_with(Start)) {
      IsLabelled = true;
      continue;
    }
    StringRef Rest = Line;
    if (IsLabelled && Rest.consume_front("\tld.global")) {
      Rest.consume_front(".nc");
      Text += Line.drop_back(Rest.size());
      Text += ".L2::128B";
      Line = Rest;
    }
    // A place in the source or a pragma may stand before the load.
    IsLabelled &= Line.starts_with('$') || Line.starts_with("\t.");
    Text += Line;
    Text += '\n';
  }
  return Text;
}

} // namespace spancc
