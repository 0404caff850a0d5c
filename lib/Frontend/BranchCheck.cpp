#include "BranchCheck.h"
#include "MergedBodies.h"
#include "ParsedUnit.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SetOperations.h"

namespace spancc {

using namespace clang;

namespace {

/// What a branch holds, outside its lambdas.
struct Contents {
  explicit Contents(const Stmt &Body);

  bool Returns = false;
  bool HasLocalType = false;
  llvm::SmallPtrSet<const LabelDecl *, 2> Labels, Targets;
};

} // namespace

Contents::Contents(const Stmt &Body) {
  for (SmallVector<const Stmt *, 64> Work = {&Body}; !Work.empty();) {
    const Stmt *Node = Work.pop_back_val();
    if (!Node)
      continue;
    Returns |= isa<ReturnStmt>(Node);
    if (const auto *Label = dyn_cast<LabelStmt>(Node))
      Labels.insert(Label->getDecl());
    if (const auto *Jump = dyn_cast<GotoStmt>(Node))
      Targets.insert(Jump->getLabel());
    if (const auto *Group = dyn_cast<DeclStmt>(Node))
      HasLocalType |= llvm::any_of(Group->decls(), llvm::IsaPred<TagDecl>);
    if (isa<LambdaExpr>(Node))
      HasLocalType = true;
    else
      llvm::append_range(Work, Node->children());
  }
}

static bool redeclaresParameter(const Stmt &Body,
                                const FunctionDecl &Function) {
  auto IsParameter = [&](const Decl *D) {
    const auto *Local = dyn_cast<NamedDecl>(D);
    return Local && Local->getIdentifier() &&
           llvm::any_of(Function.parameters(), [&](const ParmVarDecl *Each) {
             return Each->getIdentifier() == Local->getIdentifier();
           });
  };
  return llvm::any_of(Body.children(), [&](const Stmt *Node) {
    const auto *Group = dyn_cast<DeclStmt>(Node);
    return Group && llvm::any_of(Group->decls(), IsParameter);
  });
}

static Error checkFunction(const FunctionDecl &Function, VariantSet &Variants) {
  // Other sources know the local types of such a function by their numbers,
  // which count on from branch to branch.
  bool ExportsTypes =
      Function.getLangOpts().GPURelocatableDeviceCode &&
      Function.isExternallyVisible() &&
      (Function.isInlined() || Function.isTemplateInstantiation());
  bool IsDeduced =
      Function.getDeclaredReturnType()->getContainedDeducedType() &&
      !Function.getReturnType()->isVoidType();
  bool HadLocalType = false;
  Mask Wronged = 0;
  for (auto [Having, Body] : branchesOf(Function)) {
    Contents Has(*Body);
    if ((IsDeduced && !Has.Returns) || redeclaresParameter(*Body, Function) ||
        !llvm::set_is_subset(Has.Targets, Has.Labels) ||
        (ExportsTypes && Has.HasLocalType && HadLocalType))
      Wronged |= Having;
    HadLocalType |= Has.HasLocalType;
  }
  if (!Wronged)
    return Error::success();
  return Variants.drop(Wronged, "the bodies of " +
                                    quote(Function.getQualifiedNameAsString()) +
                                    " bear on each other");
}

Error checkBranches(ParsedUnit &Unit) {
  // Reading a body from a preamble may add to the list.
  for (size_t I = 0; I != Unit.decls().size(); ++I)
    if (const auto *Function = dyn_cast<FunctionDecl>(Unit.decls()[I]))
      if (Error Failure = checkFunction(*Function, Unit.Variants))
        return Failure;
  return Error::success();
}

} // namespace spancc
