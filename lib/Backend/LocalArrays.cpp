// A local array with a computed index stays on the stack, unless ptxas turns
// the index into a choice between registers. It does that for a small array
// whose elements are accessed at one width, by an address that it can follow.

#include "LocalAccesses.h"
#include "Optimizations.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Transforms/Utils/Local.h"

namespace spancc {

using namespace llvm;

constexpr StringLiteral PreparedMark = "spancc-local-arrays";

/// Returns the constant that \p Address must be, if any step of its one
/// computed index would leave the array: as in `Rows[J][3]` with a single row.
static Value *findOnlyElement(Value *Address, IRBuilder<> &B) {
  const DataLayout &Layout = B.GetInsertBlock()->getDataLayout();
  unsigned Width = Layout.getIndexTypeSizeInBits(Address->getType());
  SmallMapVector<Value *, APInt, 4> Steps;
  APInt Offset(Width, 0);
  while (auto *Element = dyn_cast<GEPOperator>(Address)) {
    if (!Element->isInBounds() ||
        !Element->collectOffset(Layout, Width, Steps, Offset))
      return nullptr;
    Address = Element->getPointerOperand();
  }
  auto *Array = dyn_cast<AllocaInst>(Address);
  if (!Array || Steps.size() != 1)
    return nullptr;
  std::optional<TypeSize> Size = Array->getAllocationSize(Layout);
  return Size && Offset.ult(*Size) && Steps.front().second.sge(*Size)
             ? B.CreateInBoundsPtrAdd(Array, B.getInt(Offset))
             : nullptr;
}

PreservedAnalyses OnlyElementsPass::run(Function &F,
                                        FunctionAnalysisManager &) {
  SmallVector<WeakTrackingVH> Unused;
  for (Instruction &I : instructions(F))
    if (Value *Address = getLoadStorePointerOperand(&I)) {
      IRBuilder<> B(&I);
      if (Value *Only = findOnlyElement(Address, B)) {
        I.setOperand(isa<StoreInst>(I), Only);
        Unused.emplace_back(Address);
      }
    }
  return RecursivelyDeleteTriviallyDeadInstructionsPermissive(Unused)
             ? PreservedAnalyses::allInSet<CFGAnalyses>()
             : PreservedAnalyses::all();
}

/// Lists the users of \p Address, each after its own, if all only write there.
static bool listWrites(Instruction &Address,
                       SmallVector<Instruction *> &Writes) {
  for (Use &U : Address.uses()) {
    auto *I = cast<Instruction>(U.getUser());
    if (isa<GetElementPtrInst, AddrSpaceCastInst>(I)
            ? !listWrites(*I, Writes)
            : !isa<StoreInst, MemIntrinsic, LifetimeIntrinsic>(I) ||
                  I->isVolatile() || U.getOperandNo() != isa<StoreInst>(I))
      return false;
    Writes.push_back(I);
  }
  return true;
}

void dropUnreadLocals(Function &F) {
  SmallVector<Instruction *> Unread;
  for (Instruction &I : F.getEntryBlock())
    if (SmallVector<Instruction *> Writes;
        isa<AllocaInst>(I) && listWrites(I, Writes)) {
      Unread.append(Writes);
      Unread.push_back(&I);
    }
  for (Instruction *I : Unread)
    I->eraseFromParent();
}

/// Whether \p I reads the digits of 2/π, by which `sinf` and its like reduce a
/// huge angle in an array. In registers, that would slow all other angles.
static bool reducesAngle(const Instruction &I) {
  return isa<LoadInst>(I) && getUnderlyingObject(I.getOperand(0))
                                 ->getName()
                                 .starts_with("__cudart_i2opi");
}

void prepareLocalArrays(Function &F) {
  if (any_of(instructions(F), reducesAngle))
    return;
  SmallPtrSet<const Value *, 4> OfWords;
  SmallVector<std::pair<Instruction *, const Value *>> Wide;
  for (Instruction &I : instructions(F)) {
    const Value *Address = getLoadStorePointerOperand(&I);
    const Value *Array = Address ? getUnderlyingObject(Address) : nullptr;
    if (!isa_and_nonnull<AllocaInst>(Array) || I.isVolatile() || I.isAtomic())
      continue;
    if (getLoadStoreType(&I)->isIntegerTy(64))
      Wide.emplace_back(&I, Array);
    else if (getLoadStoreType(&I)->getScalarSizeInBits() == 32)
      OfWords.insert(Array);
  }
  // LLVM fills and copies two 32-bit elements as one integer.
  for (auto [Access, Array] : Wide)
    if (OfWords.contains(Array))
      accessAs(*Access,
               FixedVectorType::get(Type::getInt32Ty(F.getContext()), 2));
  if (!OfWords.empty())
    F.addFnAttr(PreparedMark);
}

/// Appends \p Body, where `add.u64 WIDE, %SPL, OFFSET; cvt.u32.u64 SHORT,
/// WIDE;` now takes SHORT from the frame's name.
static void nameSlots(StringRef Body, std::string &Text) {
  StringRef Frame;
  SmallDenseMap<StringRef, StringRef> Offsets;
  for (StringRef Line : split(Body, '\n')) {
    auto [Opcode, Operands] = Line.trim("\t;").split(" \t");
    auto [Result, Source] = Operands.split(", ");
    if (Opcode == "cvt.u32.u64" && Offsets.contains(Source)) {
      Text += formatv("\tmov.u32 \t{0}, {1}+{2};\n", Result, Frame,
                      Offsets[Source]);
      continue;
    }
    Text.append(Line).push_back('\n');
    if (Result == "%SPL")
      Frame = Source;
    if (Opcode == "add.u64" && Source.consume_front("%SPL, "))
      Offsets[Result] = Source;
    else if (Line.ends_with(";") || Line.ends_with(":"))
      Offsets.clear();
  }
  Text.pop_back();
}

std::string nameStackSlots(const Module &M, StringRef PTX) {
  std::string Text;
  for (StringRef Part : split(PTX, ".entry ")) {
    if (!Text.empty())
      Text += ".entry ";
    const Function *Kernel = M.getFunction(Part.split('(').first);
    if (Kernel && Kernel->hasFnAttribute(PreparedMark))
      nameSlots(Part, Text);
    else
      Text += Part;
  }
  return Text;
}

} // namespace spancc
