// NVPTX's pipeline from optimised IR to PTX, less the passes that only take
// time, and with ours that must see the IR in its final form.

#include "Optimizations.h"
#include "Steps.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/InitializePasses.h"
#include "llvm/Pass.h"
#include "llvm/PassInfo.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Support/TimeProfiler.h"
#include "llvm/Target/TargetMachine.h"

namespace spancc {

using namespace llvm;

namespace {

template <void (*Run)(Function &)> struct OwnPass : FunctionPass {
  static inline char ID;
  OwnPass() : FunctionPass(ID) {}
  bool runOnFunction(Function &F) override {
    Run(F);
    return true;
  }
};

/// One that changes nothing that an analysis knows of.
template <void (*Run)(MachineFunction &)>
struct OwnMachinePass : MachineFunctionPass {
  static inline char ID;
  OwnMachinePass() : MachineFunctionPass(ID) {}
  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(Usage);
  }
  bool runOnMachineFunction(MachineFunction &F) override {
    Run(F);
    return false;
  }
};

/// The target adds its passes to this one by one.
struct EditedPipeline : legacy::PassManager {
  void add(Pass *Next) override;
  /// From then on, SROA would make the accesses that it touches generic again.
  bool HasStateSpaces = false;
  /// Some passes are tuned for it, and measured on no other GPU.
  bool IsHopper = false;
  /// The architecture's.
  unsigned Number = 0;
  bool LimitsRegisters = false;
};

} // namespace

/// machine-cse moves what two arms repeat above the first, where it holds its
/// register for long. It has no option against that, but spares a block that
/// may leave by `asm goto`.
template <bool Barred> static void barHoisting(MachineFunction &F) {
  for (MachineBasicBlock &Block : F)
    Block.setIsInlineAsmBrIndirectTarget(Barred);
}

/// NVPTX gives no state space to a local variable that a phi or select chooses.
static void castChosenLocals(Function &F) {
  for (Instruction &I : F.getEntryBlock()) {
    if (!isa<AllocaInst>(I) || none_of(I.users(), IsaPred<PHINode, SelectInst>))
      continue;
    IRBuilder<> B(I.getNextNode());
    Value *Local =
        B.CreateAddrSpaceCast(&I, B.getPtrTy(NVPTXAS::ADDRESS_SPACE_LOCAL));
    I.replaceUsesWithIf(B.CreateAddrSpaceCast(Local, I.getType()), [](Use &U) {
      return isa<PHINode, SelectInst>(U.getUser());
    });
  }
}

constexpr unsigned FirstWithByteProducts = 61;

constexpr StringRef LeftOut[] = {
    // These make values live longer. ptxas does what of them is worth it.
    "early-machinelicm", "gvn", "nary-reassociate",
    // ptxas lays the blocks out itself, best from the source's order.
    "block-placement",
    // These find nothing on a GPU, after costly analyses.
    "consthoist", "expand-memcmp", "machine-scheduler", "mergeicmps",
    "objc-arc-contract", "partially-inline-libcalls", "stack-slot-coloring"};

void EditedPipeline::add(Pass *Next) {
  const PassInfo *Info = Pass::lookupPassInfo(Next->getPassID());
  StringRef Name = Info ? Info->getPassArgument() : "";
  if (is_contained(LeftOut, Name) || (HasStateSpaces && Name == "sroa")) {
    delete Next;
    return;
  }
  if (Name == "expand-ir-insts")
    PassManager::add(new OwnPass<expandLongConversions>);
  if (Name == "separate-const-offset-from-gep") {
    PassManager::add(new OwnPass<sinkToLoneThreads>);
    PassManager::add(new OwnPass<narrowPhis>);
    PassManager::add(new OwnPass<hideShortIndices>);
    PassManager::add(new OwnPass<countFromCentres>);
    PassManager::add(new OwnPass<countAlongRuns>);
    PassManager::add(new OwnPass<shareNeighbours>);
  }
  if (Name == "load-store-vectorizer")
    PassManager::add(new OwnPass<veilWidenedIndices>);
  if (Name == "codegenprepare") {
    PassManager::add(new OwnPass<hoistTwinLoads>);
    if (IsHopper)
      PassManager::add(new OwnPass<markWholeLines>);
    if (!LimitsRegisters)
      PassManager::add(new OwnPass<loadNextTiles>);
    PassManager::add(new OwnPass<gatherHalos>);
    PassManager::add(new OwnPass<gatherItems>);
    PassManager::add(new OwnPass<narrowRemainders>);
    PassManager::add(new OwnPass<hoistLoads>);
    PassManager::add(new OwnPass<pairSeries>);
    if (IsHopper) {
      PassManager::add(new OwnPass<fetchForLaterBlocks>);
      PassManager::add(new OwnPass<fetchForNextTrips>);
    }
    PassManager::add(new OwnPass<shareReciprocals>);
    PassManager::add(new OwnPass<testDifferences>);
  }
  if (Name == "speculative-execution") {
    PassManager::add(new OwnPass<anchorCostlyArms>);
    PassManager::add(new OwnPass<anchorProducts>);
    PassManager::add(new OwnPass<anchorSpecialCases>);
  }
  if (Name == "machine-cse")
    PassManager::add(new OwnMachinePass<barHoisting<true>>);
  if (Name == "nvptx-asm-printer") {
    PassManager::add(new OwnMachinePass<unpackLowHalves>);
    PassManager::add(new OwnMachinePass<labelWholeLines>);
  }
  PassManager::add(Next);
  if (Name == "machine-cse")
    PassManager::add(new OwnMachinePass<barHoisting<false>>);
  if (Name == "speculative-execution")
    PassManager::add(new OwnPass<dropAnchors>);
  if (Name == "load-store-vectorizer")
    PassManager::add(new OwnPass<unveilIndices>);
  if (Name == "nvptx-lower-alloca") {
    PassManager::add(new OwnPass<dropUnreadLocals>);
    PassManager::add(new OwnPass<castChosenLocals>);
    HasStateSpaces = true;
  }
  if (Name == "codegenprepare") {
    PassManager::add(new OwnPass<keepIndicesNarrow>);
    PassManager::add(new OwnPass<packPhis>);
    if (Number >= FirstWithByteProducts)
      PassManager::add(new OwnPass<joinByteProducts>);
    if (IsHopper)
      PassManager::add(new OwnPass<convertFromWords>);
    PassManager::add(new OwnPass<widenSmallIntegers>);
    PassManager::add(new OwnPass<keepArithmeticInWords>);
    PassManager::add(new OwnPass<clampAtZeroLast>);
    PassManager::add(new OwnPass<testBitsInPlace>);
    if (Number >= Volta)
      PassManager::add(new OwnPass<respellBitFields>);
    PassManager::add(new OwnPass<narrowSwitches>);
    PassManager::add(new OwnPass<shareAddresses>);
    PassManager::add(new OwnPass<regroupAssemblyAddresses>);
    PassManager::add(new OwnPass<offsetReversals>);
    PassManager::add(new OwnPass<reorderSums>);
    PassManager::add(new OwnPass<chainGenerators>);
    PassManager::add(new OwnPass<hoistShortDivisions>);
    PassManager::add(new OwnPass<prepareLocalArrays>);
    PassManager::add(new OwnPass<letIdleWarpsBranch>);
    PassManager::add(new OwnPass<sinkGuardedCounts>);
    PassManager::add(new OwnPass<testMargins>);
    PassManager::add(new OwnPass<splitGuardedLoads>);
    PassManager::add(new OwnPass<shortenRareSkips>);
    PassManager::add(new OwnPass<recomputeValues>);
    PassManager::add(new OwnPass<keepTestsJoined>);
    PassManager::add(new OwnPass<expandSizeDivisions>);
    PassManager::add(new OwnPass<pairMatrixOperands>);
    PassManager::add(new OwnPass<pinEarlyLoads>);
    PassManager::add(new OwnPass<rejoinAssertions>);
    PassManager::add(new OwnPass<moveRecords>);
    PassManager::add(new OwnPass<tryVectors>);
    if (IsHopper)
      PassManager::add(new OwnPass<walkConstantsByThread>);
    PassManager::add(new OwnPass<separateCounters>);
    PassManager::add(new OwnPass<startLoopsOver>);
    if (IsHopper && !LimitsRegisters)
      PassManager::add(new OwnPass<askForRoom>);
  }
}

std::string emitPTX(Module &M, TargetMachine &Machine, Arch Target,
                    const DeviceOptions &Options) {
  TimeTraceScope Timer("Emit PTX");
  SmallString<0> PTX;
  raw_svector_ostream Out(PTX);
  // Unlike the others, it has no name until then.
  initializeSpeculativeExecutionLegacyPassPass(
      *PassRegistry::getPassRegistry());
  EditedPipeline Passes;
  Passes.IsHopper =
      Options.Optimize && Machine.getTargetCPU().starts_with("sm_90");
  Passes.Number = Target.Number;
  Passes.LimitsRegisters = Options.LimitsRegisters;
  Machine.addPassesToEmitFile(Passes, Out, nullptr,
                              CodeGenFileType::AssemblyFile);
  Passes.run(M);
  std::string Text = Passes.IsHopper ? hintWholeLines(PTX) : std::string(PTX);
  // Other files may fill the constant memory of relocatable code.
  if (Passes.IsHopper && !Options.Relocatable)
    Text = tabulateCoefficients(M, Text);
  return nameStackSlots(M, Text);
}

} // namespace spancc
