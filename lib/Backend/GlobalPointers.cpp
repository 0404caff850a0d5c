// A pointer that a kernel reads from memory can only point to its shared or
// local memory if that same kernel has put such an address there. Otherwise it
// is global, as nvcc also concludes, which makes atomics above all faster.

#include "Optimizations.h"
#include "Queries.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/NVPTXAddrSpace.h"

namespace spancc {

using namespace llvm;
using namespace llvm::NVPTXAS;

namespace {

/// Finds the functions that may hand on an address that is not global.
class Leaks {
public:
  explicit Leaks(Module &M);
  bool reach(Function &Kernel);

private:
  void follow(Value &Address, bool IsConstant);
  void blame(User &By);
  void scan(Function &F);

  SmallPtrSet<Value *, 32> Followed;
  SmallPtrSet<const Function *, 8> Leaky;
  bool Everywhere = false;
};

} // namespace

static bool isSystemCall(const Function *Callee) {
  return Callee && is_contained({"__assertfail", "free", "malloc", "vprintf"},
                                Callee->getName());
}

static bool isHarmless(const Use &U) {
  User *By = U.getUser();
  if (auto *Call = dyn_cast<CallBase>(By))
    return isSystemCall(Call->getCalledFunction()) ||
           (Call->isArgOperand(&U) && Call->doesNotCapture(U.getOperandNo()));
  // An offset in a state space is no address until it is cast again.
  if (isa<PtrToIntOperator>(By))
    return U->getType()->getPointerAddressSpace() != ADDRESS_SPACE_GENERIC;
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(By))
    return U.getOperandNo() == 0;
  if (isa<ConstantArray>(By))
    return all_of(By->users(), [](User *Table) {
      return Table->getName().starts_with("llvm.");
    });
  return isa<LoadInst, ICmpInst>(By) ||
         (isa<StoreInst>(By) && U.getOperandNo() == 1);
}

void Leaks::blame(User &By) {
  if (auto *I = dyn_cast<Instruction>(&By))
    Leaky.insert(I->getFunction());
  else if (isa<GlobalValue>(By))
    Everywhere = true;
  else
    for (User *Outer : By.users())
      blame(*Outer);
}

void Leaks::follow(Value &Address, bool IsConstant) {
  SmallVector<Value *> Pending = {&Address};
  while (!Pending.empty())
    for (Use &U : Pending.pop_back_val()->uses()) {
      User *By = U.getUser();
      if (isa<GEPOperator, AddrSpaceCastOperator, PHINode, SelectInst>(By)) {
        if (Followed.insert(By).second)
          Pending.push_back(By);
      } else if (!isHarmless(U)) {
        // A constant's address outlives the kernel.
        Everywhere |= IsConstant;
        blame(*By);
      }
    }
}

static bool mayMakeAddress(const CallBase &Call) {
  if (const auto *Assembly = dyn_cast<InlineAsm>(Call.getCalledOperand()))
    return any_of(ArrayRef<StringRef>{"cvta", "mapa", "call"},
                  [&](StringRef Word) {
                    return Assembly->getAsmString().contains(Word);
                  });
  const Function *Callee = Call.getCalledFunction();
  if (isa<IntrinsicInst>(Call))
    return Call.getType()->isPointerTy();
  return !isSystemCall(Callee) && (!Callee || !Callee->hasExactDefinition());
}

void Leaks::scan(Function &F) {
  for (Argument &Parameter : F.args())
    if (Parameter.hasByValAttr())
      follow(Parameter, /*IsConstant=*/false);
  for (Instruction &I : instructions(F)) {
    auto *Cast = dyn_cast<AddrSpaceCastInst>(&I);
    unsigned From = Cast ? Cast->getSrcAddressSpace() : 0;
    if (isa<AllocaInst>(I) ||
        (From != ADDRESS_SPACE_GENERIC && From != ADDRESS_SPACE_GLOBAL))
      follow(I, From == ADDRESS_SPACE_CONST);
    if (auto *Call = dyn_cast<CallBase>(&I); Call && mayMakeAddress(*Call))
      Leaky.insert(&F);
  }
}

Leaks::Leaks(Module &M) {
  for (unsigned Space : {ADDRESS_SPACE_CONST, ADDRESS_SPACE_SHARED})
    for (GlobalVariable &Variable : M.globals())
      if (Variable.getAddressSpace() == Space) {
        Variable.removeDeadConstantUsers();
        follow(Variable, Space == ADDRESS_SPACE_CONST);
      }
  for (Function &F : M)
    scan(F);
}

bool Leaks::reach(Function &Kernel) {
  SmallSetVector<Function *, 4> Called;
  Called.insert(&Kernel);
  for (size_t Next = 0; Next < Called.size(); ++Next) {
    if (Everywhere || Leaky.contains(Called[Next]))
      return true;
    for (Instruction &I : instructions(Called[Next]))
      if (auto *Call = dyn_cast<CallBase>(&I);
          Call && Call->getCalledFunction())
        Called.insert(Call->getCalledFunction());
  }
  return false;
}

static bool isUnknownPointer(const Instruction &I) {
  return isa<LoadInst, IntToPtrInst, FreezeInst>(I) &&
         I.getType()->isPointerTy() &&
         stateSpaceOf(&I) == ADDRESS_SPACE_GENERIC;
}

PreservedAnalyses GlobalPointersPass::run(Module &M, ModuleAnalysisManager &) {
  std::optional<Leaks> Known;
  SmallVector<Instruction *> Pointers;
  for (Function &F : M) {
    if (F.getCallingConv() != CallingConv::PTX_Kernel ||
        none_of(instructions(F), isUnknownPointer))
      continue;
    if (!Known)
      Known.emplace(M);
    if (!Known->reach(F))
      append_range(Pointers, make_pointer_range(make_filter_range(
                                 instructions(F), isUnknownPointer)));
  }
  for (Instruction *Pointer : Pointers)
    assumeSpace(*Pointer, ADDRESS_SPACE_GLOBAL, Pointer->getNextNode());
  return PreservedAnalyses::none();
}

} // namespace spancc
