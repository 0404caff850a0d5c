// NVPTX's pipeline from optimised IR to PTX, less the passes that only take
// time, and with ours that must see the IR in its final form.

#include "Optimizations.h"
#include "Steps.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/Pass.h"
#include "llvm/PassInfo.h"
#include "llvm/Support/TimeProfiler.h"
#include "llvm/Target/TargetMachine.h"

namespace spancc {

using namespace llvm;

namespace {

struct LastPass : FunctionPass {
  static inline char ID;
  LastPass() : FunctionPass(ID) {}
  bool runOnFunction(Function &F) override {
    recomputeValues(F);
    return true;
  }
};

/// The target adds its passes to this one by one.
struct EditedPipeline : legacy::PassManager {
  void add(Pass *Next) override;
};

} // namespace

constexpr StringRef LeftOut[] = {
    // These make values live longer. ptxas does what of them is worth it.
    "early-machinelicm", "gvn", "nary-reassociate",
    // These find nothing on a GPU, after costly analyses.
    "consthoist", "expand-memcmp", "machine-scheduler", "mergeicmps",
    "objc-arc-contract", "partially-inline-libcalls", "stack-slot-coloring"};

void EditedPipeline::add(Pass *Next) {
  const PassInfo *Info = Pass::lookupPassInfo(Next->getPassID());
  StringRef Name = Info ? Info->getPassArgument() : "";
  if (is_contained(LeftOut, Name)) {
    delete Next;
    return;
  }
  PassManager::add(Next);
  if (Name == "codegenprepare")
    PassManager::add(new LastPass);
}

std::string emitPTX(Module &M, TargetMachine &Machine) {
  TimeTraceScope Timer("Emit PTX");
  SmallString<0> PTX;
  raw_svector_ostream Out(PTX);
  EditedPipeline Passes;
  Machine.addPassesToEmitFile(Passes, Out, nullptr,
                              CodeGenFileType::AssemblyFile);
  Passes.run(M);
  return std::string(PTX);
}

} // namespace spancc
