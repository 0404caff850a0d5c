// A loop that is about to be unrolled gets a pointer for each array that it
// walks. Its copies then differ by constants, or by one stride, in ptxas's
// further copies too. LLVM's strength reduction is off: it keeps a base for
// every copy, and the registers that those take are lost to loads in flight.

#include "FirstTrip.h"
#include "Lifetimes.h"
#include "Optimizations.h"
#include "Queries.h"
#include "SlowPaths.h"
#include "Vectors.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

namespace spancc {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

/// A number or an address, in 64 bits: First + Stride * iteration.
struct Line {
  const SCEV *First, *Stride;
};

/// Sees through the extensions that stop ScalarEvolution: an index that is used
/// has not overflowed anywhere that its flags say it does not.
class LineFinder {
public:
  LineFinder(const Loop &L, ScalarEvolution &Evolution)
      : L(L), Evolution(Evolution),
        Wide(Type::getInt64Ty(L.getHeader()->getContext())) {}
  std::optional<Line> ofAddress(Value *Address);

private:
  std::optional<Line> ofIndex(Value *V, bool Signed, unsigned Depth = 0);
  const SCEV *ofInvariant(Value *V, bool Signed);
  Line constant(const SCEV *Value) { return {Value, Evolution.getZero(Wide)}; }
  Line sum(Line A, Line B) {
    return {Evolution.getAddExpr(A.First, B.First),
            Evolution.getAddExpr(A.Stride, B.Stride)};
  }
  Line product(Line A, const SCEV *Factor) {
    return {Evolution.getMulExpr(A.First, Factor),
            Evolution.getMulExpr(A.Stride, Factor)};
  }

  const Loop &L;
  ScalarEvolution &Evolution;
  Type *Wide;
};

struct Walk {
  Line Addresses;
  /// Each with its distance from the first.
  SmallVector<std::pair<Use *, int64_t>> Accesses;
  /// Whether an iteration may skip them all.
  bool IsConditional;
};

} // namespace

static bool cannotWrap(const Value *V, bool Signed) {
  if (V->getType()->isIntegerTy(64) ||
      match(V, m_DisjointOr(m_Value(), m_Value())))
    return true;
  const auto *Operation = dyn_cast<OverflowingBinaryOperator>(V);
  return Operation && (Signed ? Operation->hasNoSignedWrap()
                              : Operation->hasNoUnsignedWrap());
}

/// Takes constants out, so that the rows of a tile can share a pointer.
const SCEV *LineFinder::ofInvariant(Value *V, bool Signed) {
  Value *Rest = nullptr;
  ConstantInt *Number = nullptr;
  if (match(V, m_BinOp(m_Value(Rest), m_ConstantInt(Number))) &&
      cannotWrap(V, Signed)) {
    if (match(V, m_AddLike(m_Value(), m_Value())))
      return Evolution.getAddExpr(ofInvariant(Rest, Signed),
                                  ofInvariant(Number, Signed));
    if (isa<MulOperator>(V))
      return Evolution.getMulExpr(ofInvariant(Rest, Signed),
                                  ofInvariant(Number, Signed));
    if (isa<ShlOperator>(V) && Number->getValue().ult(31))
      return Evolution.getMulExpr(
          ofInvariant(Rest, Signed),
          Evolution.getConstant(Wide, 1 << Number->getZExtValue()));
  }
  const SCEV *Leaf =
      isa<Constant>(V) ? Evolution.getSCEV(V) : Evolution.getUnknown(V);
  return Signed ? Evolution.getNoopOrSignExtend(Leaf, Wide)
                : Evolution.getNoopOrZeroExtend(Leaf, Wide);
}

std::optional<Line> LineFinder::ofIndex(Value *V, bool Signed, unsigned Depth) {
  constexpr unsigned MaxDepth = 10;
  if (V->getType()->getIntegerBitWidth() > 64 || Depth == MaxDepth)
    return std::nullopt;
  if (L.isLoopInvariant(V))
    return constant(ofInvariant(V, Signed));
  Value *A = nullptr, *B = nullptr;
  if (match(V, m_SExtLike(m_Value(A))) && (Signed || V->getType() == Wide))
    return ofIndex(A, /*Signed=*/true, Depth + 1);
  if (match(V, m_ZExt(m_Value(A))))
    return ofIndex(A, /*Signed=*/false, Depth + 1);
  if (auto *Counter = dyn_cast<PHINode>(V)) {
    if (Counter->getParent() != L.getHeader())
      return std::nullopt;
    Value *Next = Counter->getIncomingValueForBlock(L.getLoopLatch());
    if (!match(Next, m_c_Add(m_Specific(Counter), m_Value(B))) ||
        !L.isLoopInvariant(B) || !cannotWrap(Next, Signed))
      return std::nullopt;
    A = Counter->getIncomingValueForBlock(L.getLoopPreheader());
    return Line{ofIndex(A, Signed)->First, ofIndex(B, Signed)->First};
  }
  if (!match(V, m_BinOp(m_Value(A), m_Value(B))) || !cannotWrap(V, Signed))
    return std::nullopt;
  auto Left = ofIndex(A, Signed, Depth + 1),
       Right = ofIndex(B, Signed, Depth + 1);
  if (!Left || !Right)
    return std::nullopt;
  uint64_t Shift = 0;
  if (match(V, m_AddLike(m_Value(), m_Value())))
    return sum(*Left, *Right);
  if (match(V, m_Sub(m_Value(), m_Value())))
    return sum(*Left, product(*Right, Evolution.getMinusOne(Wide)));
  if (match(V, m_Shl(m_Value(), m_ConstantInt(Shift))) && Shift < 31)
    return product(*Left, Evolution.getConstant(Wide, uint64_t(1) << Shift));
  if (match(V, m_Mul(m_Value(), m_Value())) && Right->Stride->isZero())
    return product(*Left, Right->First);
  if (match(V, m_Mul(m_Value(), m_Value())) && Left->Stride->isZero())
    return product(*Right, Left->First);
  return std::nullopt;
}

std::optional<Line> LineFinder::ofAddress(Value *Address) {
  if (L.isLoopInvariant(Address))
    return constant(Evolution.getUnknown(Address));
  auto *Element = dyn_cast<GetElementPtrInst>(Address);
  SmallMapVector<Value *, APInt, 4> Indices;
  APInt Offset(64, 0);
  if (!Element ||
      !Element->collectOffset(Element->getDataLayout(), 64, Indices, Offset))
    return std::nullopt;
  std::optional<Line> Found = ofAddress(Element->getPointerOperand());
  for (auto &[Index, Scale] : Indices) {
    std::optional<Line> Part = ofIndex(Index, /*Signed=*/true);
    if (!Found || !Part)
      return std::nullopt;
    Found = sum(*Found, product(*Part, Evolution.getConstant(Scale)));
  }
  return Found ? sum(*Found, constant(Evolution.getConstant(Offset))) : Found;
}

static Use *addressOf(Instruction &I) {
  if (!isa<LoadInst, StoreInst>(I) && !isMatrixAccess(I))
    return nullptr;
  Use &Address = I.getOperandUse(isa<StoreInst>(I) ? 1 : 0);
  // Parameters are indexed in place, and local arrays may yet be dissolved.
  unsigned Space = stateSpaceOf(Address);
  if (Space == NVPTXAS::ADDRESS_SPACE_PARAM ||
      Space == NVPTXAS::ADDRESS_SPACE_LOCAL)
    return nullptr;
  // ptxas would load the next trips' fragments early, in too many registers.
  return isMatrixAccess(I) && Space == NVPTXAS::ADDRESS_SPACE_GLOBAL ? nullptr
                                                                     : &Address;
}

static void addAccess(SmallVectorImpl<Walk> &Walks, Use &Address, Line Found,
                      bool IsConditional, ScalarEvolution &Evolution) {
  for (Walk &Known : Walks) {
    const auto *Distance = dyn_cast<SCEVConstant>(
        Evolution.getMinusSCEV(Found.First, Known.Addresses.First));
    if (Distance && Found.Stride == Known.Addresses.Stride) {
      Known.Accesses.emplace_back(&Address,
                                  Distance->getAPInt().getSExtValue());
      return;
    }
  }
  Walks.push_back({Found, {{&Address, 0}}, IsConditional});
}

/// LLVM makes `Row * 16 | K` of a sum, and may then forget that it was one.
static void restoreSums(const Loop &L, ScalarEvolution &Evolution) {
  auto Fits = [&](Value *Low, Value *High) {
    return Evolution.getUnsignedRangeMax(Evolution.getSCEV(Low))
               .getActiveBits() <=
           Evolution.getMinTrailingZeros(Evolution.getSCEV(High));
  };
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      if (auto *Or = dyn_cast<PossiblyDisjointInst>(&I);
          Or && !Or->isDisjoint() && Or->getType()->isIntegerTy() &&
          (Fits(I.getOperand(0), I.getOperand(1)) ||
           Fits(I.getOperand(1), I.getOperand(0))))
        Or->setIsDisjoint(true);
}

/// How far past a vector's start a walk through shared or constant memory
/// begins, as over all warps' sums but the first. ptxas joins the loads only if
/// the pointer itself is aligned.
static int64_t misalignmentOf(const Walk &Next, ScalarEvolution &Evolution) {
  const auto *Sum = dyn_cast<SCEVAddExpr>(Next.Addresses.First);
  auto KeepsAlignment = [&](const SCEV *Part) {
    return Part->getType()->isPointerTy() ||
           Evolution.getMinTrailingZeros(Part) >= Log2_64(VectorBytes);
  };
  if (!Sum || !isa<SCEVConstant>(Sum->getOperand(0)) ||
      !all_of(Sum->operands().drop_front(), KeepsAlignment) ||
      !is_contained(
          {NVPTXAS::ADDRESS_SPACE_SHARED, NVPTXAS::ADDRESS_SPACE_CONST},
          stateSpaceOf(*Next.Accesses.front().first)))
    return 0;
  return int64_t(
      cast<SCEVConstant>(Sum->getOperand(0))->getAPInt().urem(VectorBytes));
}

/// The registers that hold the fixed parts of these addresses all through \p L.
static unsigned registersHeld(ArrayRef<Walk> Walks, const Loop &L) {
  SmallSetVector<Value *, 16> Parts;
  for (const Walk &Next : Walks)
    for (Use *Address : make_first_range(Next.Accesses))
      Parts.insert(*Address);
  unsigned Registers = 0;
  for (unsigned Next = 0; Next < Parts.size(); ++Next) {
    auto *I = dyn_cast<Instruction>(Parts[Next]);
    if (!I || isUniform(I))
      continue;
    if (!L.contains(I))
      Registers += registersOf(*I);
    else if (!isa<PHINode>(I))
      Parts.insert_range(I->operand_values());
  }
  return Registers;
}

bool scalesByWideStrides(const Loop &L) {
  auto IsCounter = [&](Value *V) {
    auto *Phi = dyn_cast<PHINode>(
        isa<ZExtInst, SExtInst>(V) ? cast<User>(V)->getOperand(0) : V);
    return Phi && Phi->getParent() == L.getHeader();
  };
  auto IsStride = [&](Value *V) {
    return L.isLoopInvariant(V) && !isa<Constant, ZExtInst, SExtInst>(V);
  };
  return L.isInnermost() && countIn(L, [&](const Instruction &I) {
           return I.getOpcode() == Instruction::Mul &&
                  I.getType()->isIntegerTy(64) &&
                  any_of(I.operands(), IsCounter) &&
                  any_of(I.operands(), IsStride);
         });
}

bool advancesEvenly(Value *Address, const Loop &L, ScalarEvolution &Evolution) {
  std::optional<Line> Found = LineFinder(L, Evolution).ofAddress(Address);
  return Found && !Found->Stride->isZero();
}

void addRunningPointers(Loop &L, ScalarEvolution &Evolution,
                        const DominatorTree &Dominators) {
  // Each takes two registers, where the indices may have shared one.
  unsigned MaxPointers = multipliesFromGlobal(L) ? 12 : 4;
  restoreSums(L, Evolution);
  LineFinder Finder(L, Evolution);
  SmallVector<Walk> Walks;
  for (bool IsConditional : {false, true})
    for (BasicBlock *Block : L.blocks()) {
      if (Dominators.dominates(Block, L.getLoopLatch()) == IsConditional)
        continue;
      for (Instruction &I : *Block)
        if (Use *Address = addressOf(I))
          if (auto Found = Finder.ofAddress(*Address);
              Found && !Found->Stride->isZero())
            addAccess(Walks, *Address, *Found, IsConditional, Evolution);
    }
  // Products with such strides are held in pairs of registers as well. A tile
  // of sums needs those for its loads.
  if (Walks.size() > MaxPointers && scalesByWideStrides(L) &&
      !fillsRegisterTile(L))
    MaxPointers = std::max(MaxPointers, registersHeld(Walks, L) / 2 + 2);
  if (Walks.size() > MaxPointers)
    erase_if(Walks, [](const Walk &Next) { return Next.IsConditional; });
  if (Walks.size() > MaxPointers)
    return;
  SCEVExpander Expander(Evolution, "");
  BasicBlock *Preheader = L.getLoopPreheader(), *Latch = L.getLoopLatch();
  for (Walk &Next : Walks) {
    // An index that the first iteration skips may overflow there, unless it is
    // computed in 64 bits.
    Value *First = Next.IsConditional
                       ? Expander.expandCodeFor(Next.Addresses.First, nullptr,
                                                Preheader->getTerminator())
                       : inFirstTrip(*Next.Accesses.front().first, L);
    Value *Stride = Expander.expandCodeFor(Next.Addresses.Stride, nullptr,
                                           Preheader->getTerminator());
    IRBuilder<> B(Preheader->getTerminator());
    int64_t Lead = misalignmentOf(Next, Evolution);
    if (Lead)
      First = B.CreatePtrAdd(First, B.getInt64(-Lead));
    B.SetInsertPoint(&L.getHeader()->front());
    PHINode *Pointer = B.CreatePHI(First->getType(), 2);
    B.SetInsertPoint(Latch->getTerminator());
    Pointer->addIncoming(First, Preheader);
    Pointer->addIncoming(B.CreatePtrAdd(Pointer, Stride), Latch);
    for (auto [Address, Distance] : Next.Accesses) {
      B.SetInsertPoint(cast<Instruction>(Address->getUser()));
      Address->set(B.CreatePtrAdd(Pointer, B.getInt64(Lead + Distance)));
    }
  }
}

} // namespace spancc
