// NVPTX takes the high half of a word with a `mov` that unpacks, and the low
// one with a `cvt`. ptxas then does not see that they are one register's, and
// cannot join two operations on halves into one on the pair.

#include "Optimizations.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

namespace spancc {

using namespace llvm;

/// NVPTX's opcodes are in no public header.
static unsigned opcodeOf(StringRef Name, const MCInstrInfo &Known) {
  return *find_if(seq(Known.getNumOpcodes()), [&](unsigned Opcode) {
    return Known.getName(Opcode) == Name;
  });
}

void unpackLowHalves(MachineFunction &F) {
  const TargetInstrInfo &Known = *F.getSubtarget().getInstrInfo();
  static const unsigned Cut = opcodeOf("CVT_u16_u32", Known),
                        High = opcodeOf("I32toI16H_Sink", Known),
                        Low = opcodeOf("I32toI16L_Sink", Known);
  for (MachineBasicBlock &Block : F)
    for (MachineInstr &I : Block) {
      // Its last operand asks for saturation.
      if (I.getOpcode() != Cut || I.getOperand(2).getImm() ||
          none_of(
              F.getRegInfo().use_instructions(I.getOperand(1).getReg()),
              [](MachineInstr &Other) { return Other.getOpcode() == High; }))
        continue;
      I.removeOperand(2);
      I.setDesc(Known.get(Low));
    }
}

} // namespace spancc
