// A loop that is about to be unrolled gets a pointer for each array that it
// walks. Its copies then differ by constants, or by one stride, in ptxas's
// further copies too. LLVM's strength reduction is off: it keeps a base for
// every copy, and the registers that those take are lost to loads in flight.

#include "FirstTrip.h"
#include "Lifetimes.h"
#include "Lines.h"
#include "Optimizations.h"
#include "Queries.h"
#include "SlowPaths.h"
#include "Vectors.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

namespace spancc {

using namespace llvm;

namespace {

struct Walk {
  Line Addresses;
  /// Each with its distance from the first.
  SmallVector<std::pair<Use *, int64_t>> Accesses;
  /// Whether an iteration may skip them all.
  bool IsConditional;
  /// The earlier walk that this one follows, in place of a pointer of its own.
  std::optional<unsigned> Leader = std::nullopt;
};

} // namespace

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

static SmallVector<Walk> findWalks(const Loop &L, Opening Opens,
                                   ScalarEvolution &Evolution,
                                   const DominatorTree &Dominators) {
  LineFinder Finder(L, Evolution, Opens);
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
  return Walks;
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

/// Whether \p V is a counter of \p L, perhaps widened and from another start.
static bool followsCounter(const Value *V, const Loop &L) {
  const auto *I = dyn_cast<Instruction>(V);
  if (!I || isa<PHINode>(I))
    return I && I->getParent() == L.getHeader();
  if (isa<ZExtInst, SExtInst>(I))
    return followsCounter(I->getOperand(0), L);
  return I->getOpcode() == Instruction::Add && L.contains(I) &&
         any_of(I->operands(), [&](const Use &Start) {
           return L.isLoopInvariant(Start) &&
                  followsCounter(I->getOperand(1 - Start.getOperandNo()), L);
         });
}

bool scalesByWideStrides(const Loop &L) {
  // A product of two ints takes one instruction.
  auto Scales = [&](const Value *Counter, const Value *Stride) {
    return followsCounter(Counter, L) && L.isLoopInvariant(Stride) &&
           !isa<Constant>(Stride) &&
           (isa<BinaryOperator>(Counter) || !isa<ZExtInst, SExtInst>(Stride));
  };
  return L.isInnermost() && countIn(L, [&](const Instruction &I) {
           return I.getOpcode() == Instruction::Mul &&
                  I.getType()->isIntegerTy(64) &&
                  (Scales(I.getOperand(0), I.getOperand(1)) ||
                   Scales(I.getOperand(1), I.getOperand(0)));
         });
}

/// Has each row of a matrix follow the one before, so that the registers of its
/// pointer are free for loads. Returns whether that leaves few pointers.
static bool chainRows(MutableArrayRef<Walk> Walks, ScalarEvolution &Evolution) {
  for (auto [Number, Next] : enumerate(Walks))
    for (auto [Earlier, Known] : enumerate(Walks.take_front(Number)))
      if (!Next.IsConditional &&
          readsGlobal(
              *cast<Instruction>(Next.Accesses.front().first->getUser())) &&
          Known.Addresses.Stride == Next.Addresses.Stride &&
          isUniform(Evolution.getMinusSCEV(Next.Addresses.First,
                                           Known.Addresses.First)))
        Next.Leader = Earlier;
  return count_if(Walks, [](const Walk &Next) { return !Next.Leader; }) <=
         MaxRunningPointers;
}

/// The walks that are worth their registers.
static SmallVector<Walk> chooseWalks(const Loop &L, ScalarEvolution &Evolution,
                                     const DominatorTree &Dominators) {
  unsigned MaxPointers = multipliesFromGlobal(L) ? 12 : MaxRunningPointers;
  SmallVector<Walk> Walks =
      findWalks(L, Opening::Nothing, Evolution, Dominators);
  // The copies that a pragma asks for would each repeat the chain.
  if (Walks.size() > MaxRunningPointers && multipliesFromGlobal(L) &&
      !getOptionalIntLoopAttribute(&L, "llvm.loop.unroll.count"))
    if (auto Rows = findWalks(L, Opening::Products, Evolution, Dominators);
        chainRows(Rows, Evolution))
      return Rows;
  // Neighbours in a plane may be a constant apart by sums before the loop.
  if (count_if(Walks, [](const Walk &Next) {
        return !isa<SCEVConstant>(Next.Addresses.Stride);
      }) > MaxPointers)
    if (auto Joined = findWalks(L, Opening::Sums, Evolution, Dominators);
        Joined.size() < Walks.size())
      Walks = std::move(Joined);
  // Products with such strides are held in pairs of registers as well. A tile
  // of sums needs those for its loads.
  if (Walks.size() > MaxPointers && scalesByWideStrides(L) &&
      !fillsRegisterTile(L))
    MaxPointers = std::max(MaxPointers, registersHeld(Walks, L) / 2 + 2);
  if (Walks.size() > MaxPointers)
    erase_if(Walks, [](const Walk &Next) { return Next.IsConditional; });
  if (Walks.size() > MaxPointers)
    Walks.clear();
  return Walks;
}

void addRunningPointers(Loop &L, ScalarEvolution &Evolution,
                        const DominatorTree &Dominators) {
  restoreSums(L, Evolution);
  SmallVector<Walk> Walks = chooseWalks(L, Evolution, Dominators);
  SCEVExpander Expander(Evolution, "");
  Instruction *Before = L.getLoopPreheader()->getTerminator();
  auto Expand = [&](const SCEV *Part) {
    return Expander.expandCodeFor(Part, nullptr, Before);
  };
  SmallVector<Instruction *> Pointers;
  for (Walk &Next : Walks) {
    IRBuilder<> B(Before);
    int64_t Lead = misalignmentOf(Next, Evolution);
    if (std::optional<unsigned> Leader = Next.Leader) {
      Value *Apart = Expand(Evolution.getMinusSCEV(
          Next.Addresses.First, Walks[*Leader].Addresses.First));
      Pointers.push_back(GetElementPtrInst::Create(
          B.getInt8Ty(), Pointers[*Leader], Apart, "",
          *Pointers[*Leader]->getInsertionPointAfterDef()));
    } else {
      // An index that the first iteration skips may overflow there, unless it
      // is computed in 64 bits.
      Value *First = Next.IsConditional
                         ? Expand(Next.Addresses.First)
                         : inFirstTrip(*Next.Accesses.front().first, L);
      Value *Stride = Expand(Next.Addresses.Stride);
      if (Lead)
        First = B.CreatePtrAdd(First, B.getInt64(-Lead));
      Pointers.push_back(addPointer(L, First, Stride));
    }
    for (auto [Address, Distance] : Next.Accesses) {
      B.SetInsertPoint(cast<Instruction>(Address->getUser()));
      Address->set(
          B.CreatePtrAdd(Pointers.back(), B.getInt64(Lead + Distance)));
    }
  }
}

} // namespace spancc
