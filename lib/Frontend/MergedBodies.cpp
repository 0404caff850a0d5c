#include "MergedBodies.h"
#include "Notes.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

namespace spancc {

using namespace llvm;

/// The variants that \p Node asks about, if it is one of the merger's `if`s.
static std::optional<Mask> variantsAsked(const clang::Stmt *Node) {
  const auto *If = dyn_cast_or_null<clang::IfStmt>(Node);
  const auto *Call =
      If ? dyn_cast_or_null<clang::CallExpr>(If->getCond()) : nullptr;
  const clang::FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (!Callee || !Callee->getIdentifier() ||
      !is_contained({"__spancc_variant", "__spancc_fixed"}, Callee->getName()))
    return std::nullopt;
  return cast<clang::IntegerLiteral>(Call->getArg(0))
      ->getValue()
      .getZExtValue();
}

SmallVector<Branch> branchesOf(const clang::FunctionDecl &Function) {
  auto *Whole = dyn_cast_or_null<clang::CompoundStmt>(Function.getBody());
  clang::Stmt *Rest = Whole ? Whole->body_front() : nullptr;
  SmallVector<Branch> Branches;
  Mask Left = ~Mask(0);
  while (std::optional<Mask> Asked = variantsAsked(Rest)) {
    Branches.push_back({*Asked, cast<clang::IfStmt>(Rest)->getThen()});
    Rest = cast<clang::IfStmt>(Rest)->getElse();
    Left &= ~*Asked;
  }
  if (!Branches.empty())
    Branches.push_back({Left, Rest});
  return Branches;
}

static void findMergedTemplates(const clang::DeclContext &Scope,
                                std::vector<clang::Decl *> &Found) {
  for (clang::Decl *D : Scope.decls()) {
    if (auto *Template = dyn_cast<clang::TemplateDecl>(D);
        Template && Template->getTemplatedDecl())
      D = Template->getTemplatedDecl();
    if (auto *Function = dyn_cast<clang::FunctionDecl>(D)) {
      if (Function->doesThisDeclarationHaveABody() &&
          Function->isDependentContext() && !branchesOf(*Function).empty())
        Found.push_back(Function);
    } else if (const auto *Inner = dyn_cast<clang::DeclContext>(D)) {
      findMergedTemplates(*Inner, Found);
    }
  }
}

void noteMergedTemplates(clang::ASTContext &Context) {
  std::vector<clang::Decl *> Found;
  findMergedTemplates(*Context.getTranslationUnitDecl(), Found);
  writeNotes(Context, MergedNotes, Found);
}

void settleVariant(clang::ASTContext &Context, unsigned Variant) {
  for (clang::ValueDecl *D : readNotes(Context, MergedNotes)) {
    auto &Function = cast<clang::FunctionDecl>(*D);
    for (auto [Having, Body] : branchesOf(Function))
      if (Having >> Variant & 1)
        Function.setBody(Body);
  }
}

/// Drops the branches that are not taken, and the seams around the other. The
/// rest keeps its blocks and their order, on which the order of the PTX
/// depends.
static void closeUp(Function &F, SmallPtrSetImpl<BasicBlock *> &Seams) {
  SmallPtrSet<BasicBlock *, 32> Reached(from_range, depth_first(&F));
  for (BasicBlock &Block : F)
    if (!Reached.contains(&Block))
      Seams.insert_range(successors(&Block));
  EliminateUnreachableBlocks(F);
  for (BasicBlock &Block : make_early_inc_range(F))
    if (Seams.contains(&Block))
      MergeBlockIntoPredecessor(&Block);
}

void selectVariant(Module &M, unsigned Variant) {
  Function *Question = M.getFunction("__spancc_variant");
  if (!Question)
    return;
  MapVector<Function *, SmallPtrSet<BasicBlock *, 8>> Seams;
  for (User *U : make_early_inc_range(Question->users())) {
    auto *Call = cast<CallInst>(U);
    BasicBlock *Block = Call->getParent();
    bool IsTaken =
        cast<ConstantInt>(Call->getArgOperand(0))->getValue()[Variant];
    Call->replaceAllUsesWith(ConstantInt::get(Call->getType(), IsTaken));
    Call->eraseFromParent();
    ConstantFoldTerminator(Block);
    Seams[Block->getParent()].insert_range(successors(Block));
  }
  for (auto &[F, Blocks] : Seams)
    closeUp(*F, Blocks);
  ModuleAnalysisManager Unused;
  GlobalDCEPass().run(M, Unused);
}

} // namespace spancc
