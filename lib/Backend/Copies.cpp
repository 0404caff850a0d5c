// NVPTX copies a float4 in two halves, and anything of 128 bytes or more one
// byte at a time. We write copies and fills out in the widest accesses that
// their alignment allows, which also lets their loads be batched.

#include "Optimizations.h"
#include "Vectors.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace spancc {

using namespace llvm;

/// All the loads of a piece come before its stores.
constexpr uint64_t AccessesPerPiece = 8;
constexpr uint64_t MaxPiecesWithoutLoop = 4;

static Type *typeOfSize(IRBuilder<> &B, uint64_t Bytes) {
  if (Bytes <= 4)
    return B.getIntNTy(8 * Bytes);
  return FixedVectorType::get(B.getInt32Ty(), Bytes / 4);
}

static Value *repeat(IRBuilder<> &B, Value *Byte, uint64_t Bytes) {
  return B.CreateBitCast(B.CreateVectorSplat(Bytes, Byte),
                         typeOfSize(B, Bytes));
}

/// Handles \p Size bytes from \p Start, which is a multiple of \p Width.
static void emitPiece(IRBuilder<> &B, MemIntrinsic &Whole, Value *Start,
                      uint64_t Size, uint64_t Width) {
  auto At = [&](Value *Base, uint64_t Offset) {
    return B.CreateInBoundsPtrAdd(B.CreateInBoundsPtrAdd(Base, Start),
                                  B.getInt64(Offset));
  };
  auto AlignmentOf = [](MaybeAlign OfWhole, uint64_t Bytes) {
    return commonAlignment(OfWhole.valueOrOne(), Bytes);
  };
  const unsigned Scopes[] = {LLVMContext::MD_dbg, LLVMContext::MD_alias_scope,
                             LLVMContext::MD_noalias};
  SmallVector<std::tuple<Value *, uint64_t, uint64_t>> Parts;
  for (uint64_t Offset = 0; Offset < Size; Offset += Width) {
    Width = std::min(Width, bit_floor(Size - Offset));
    auto *Copy = dyn_cast<MemTransferInst>(&Whole);
    Value *Data =
        Copy ? B.CreateAlignedLoad(typeOfSize(B, Width),
                                   At(Copy->getRawSource(), Offset),
                                   AlignmentOf(Copy->getSourceAlign(), Width))
             : repeat(B, cast<MemSetInst>(Whole).getValue(), Width);
    if (auto *Load = dyn_cast<LoadInst>(Data); Load && Copy)
      Load->copyMetadata(Whole, Scopes);
    Parts.emplace_back(Data, Offset, Width);
  }
  for (auto [Data, Offset, Bytes] : Parts)
    B.CreateAlignedStore(Data, At(Whole.getRawDest(), Offset),
                         AlignmentOf(Whole.getDestAlign(), Bytes))
        ->copyMetadata(Whole, Scopes);
}

static uint64_t widestAccess(const MemIntrinsic &Whole) {
  Align Widest = Whole.getDestAlign().valueOrOne();
  if (const auto *Copy = dyn_cast<MemTransferInst>(&Whole))
    Widest = std::max(Widest, Copy->getSourceAlign().valueOrOne());
  return std::min(Widest.value(), VectorBytes);
}

/// Whether \p Address is a variable that is only copied: what is left of
/// a float4 whose `x` alone is used.
static bool isLeftover(const Value *Address) {
  const auto *Variable = dyn_cast<AllocaInst>(Address);
  return Variable &&
         all_of(Variable->users(), IsaPred<MemIntrinsic, LifetimeIntrinsic>);
}

static void expand(MemIntrinsic &Whole, uint64_t Width) {
  uint64_t Size = cast<ConstantInt>(Whole.getLength())->getZExtValue();
  uint64_t PieceSize = AccessesPerPiece * Width, Done = 0;
  IRBuilder<> B(&Whole);
  if (Size > MaxPiecesWithoutLoop * PieceSize) {
    auto [Body, Piece] = SplitBlockAndInsertSimpleForLoop(
        B.getInt64(Size / PieceSize), Whole.getIterator());
    B.SetInsertPoint(Body);
    emitPiece(B, Whole, B.CreateMul(Piece, B.getInt64(PieceSize)), PieceSize,
              Width);
    Done = alignDown(Size, PieceSize);
    B.SetInsertPoint(&Whole);
  }
  for (; Done < Size; Done += PieceSize)
    emitPiece(B, Whole, B.getInt64(Done), std::min(PieceSize, Size - Done),
              Width);
  Whole.eraseFromParent();
}

static SmallVector<std::pair<MemIntrinsic *, uint64_t>>
findCopies(Function &F) {
  SmallVector<std::pair<MemIntrinsic *, uint64_t>> Found;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<MemIntrinsic>(&I); Call && !Call->isVolatile())
      if (auto *Size = dyn_cast<ConstantInt>(Call->getLength()))
        Found.emplace_back(Call, Size->getZExtValue());
  return Found;
}

PreservedAnalyses CopiesPass::run(Function &F, FunctionAnalysisManager &) {
  auto Copies = findCopies(F);
  // Overlapping ranges must be read whole before they are written.
  erase_if(Copies, [](auto Copy) {
    return isa<MemMoveInst>(Copy.first) &&
           Copy.second > AccessesPerPiece * widestAccess(*Copy.first);
  });
  for (MemIntrinsic *Call : make_first_range(Copies))
    expand(*Call, widestAccess(*Call));
  return Copies.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
}

PreservedAnalyses LeftoverCopiesPass::run(Function &F,
                                          FunctionAnalysisManager &) {
  auto Copies = findCopies(F);
  erase_if(Copies, [](auto Found) {
    auto *Copy = dyn_cast<MemCpyInst>(Found.first);
    return !Copy || Found.second >= 16 ||
           !(isLeftover(Copy->getRawDest()) ||
             isLeftover(Copy->getRawSource()));
  });
  for (auto [Call, Size] : Copies)
    expand(*Call, std::min(MinAlign(Size, 4), widestAccess(*Call)));
  return Copies.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
}

} // namespace spancc
