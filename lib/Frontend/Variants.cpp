#include "Variants.h"
#include "Reader.h"
#include "spancc/Support/Message.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

namespace spancc {

using namespace llvm;

Expected<MergedTokens> mergeVariants(const ParseRequest &Request,
                                     ArrayRef<Arch> Others, Reader &In,
                                     Tokens Base, VariantReading Read,
                                     std::vector<PartialName> &Names) {
  const DeviceOptions &Device = Request.Src.Device;
  Merger Merging(std::move(Base), In.preprocessor(),
                 {.Variants = static_cast<unsigned>(Request.Others.size() + 1),
                  .ByPosition = Device.DebugInfo != DeviceDebugInfo::None,
                  .Exports = Device.Relocatable || Device.KeepDeviceFunctions});
  StringSet<> Known;
  for (const Dependency &Header : In.Report.Dependencies)
    Known.insert(Header.Path);

  for (unsigned Variant = 1; Variant <= Others.size(); ++Variant) {
    Arch Target = Others[Variant - 1];
    Reader Other(Request.Src, Target);
    Expected<Tokens> All = Read(Other, Variant);
    if (!All)
      return All.takeError();
    if (Other.Report.Diagnostics != In.Report.Diagnostics)
      return makeError("the preprocessor has something else to say for " +
                       Target.virtualName());
    if (Error Failure = Merging.add(Variant, *All, Other.preprocessor()))
      return Failure;
    for (const Dependency &Header : Other.Report.Dependencies)
      if (Known.insert(Header.Path).second)
        In.Report.Dependencies.push_back(Header);
  }
  return Merging.finish(Names);
}

void selectVariant(Module &M, unsigned Variant) {
  Function *Question = M.getFunction("__spancc_variant");
  if (!Question)
    return;
  SetVector<Function *> Changed;
  for (User *U : make_early_inc_range(Question->users())) {
    auto *Call = cast<CallInst>(U);
    BasicBlock *Block = Call->getParent();
    bool IsTaken =
        cast<ConstantInt>(Call->getArgOperand(0))->getValue()[Variant];
    Call->replaceAllUsesWith(ConstantInt::get(Call->getType(), IsTaken));
    Call->eraseFromParent();
    ConstantFoldTerminator(Block);
    Changed.insert(Block->getParent());
  }
  for (Function *F : Changed) {
    EliminateUnreachableBlocks(*F);
    for (BasicBlock &Block : make_early_inc_range(*F))
      MergeBlockIntoPredecessor(&Block);
  }
  ModuleAnalysisManager Unused;
  GlobalDCEPass().run(M, Unused);
}

} // namespace spancc
