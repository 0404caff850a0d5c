#include "TypeArguments.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"

namespace spancc {

using namespace clang;

static bool wantsType(const NamedDecl &Candidate, size_t Position) {
  const auto *Template =
      dyn_cast<FunctionTemplateDecl>(Candidate.getUnderlyingDecl());
  if (!Template)
    return false;
  for (auto [I, Parameter] :
       llvm::enumerate(*Template->getTemplateParameters()))
    if (I == Position || Parameter->isParameterPack())
      return isa<TemplateTypeParmDecl>(Parameter);
  return false;
}

static void mendCall(const UnresolvedLookupExpr &Callee, ASTContext &Context) {
  // The arguments' namespaces may hold a function that wants a value.
  if (Callee.requiresADL())
    return;
  for (auto [I, Written] : llvm::enumerate(Callee.template_arguments())) {
    const TemplateArgument &Argument = Written.getArgument();
    if (Argument.isPackExpansion())
      return;
    const auto *Name = dyn_cast_or_null<DependentScopeDeclRefExpr>(
        Argument.getKind() == TemplateArgument::Expression
            ? Argument.getAsExpr()
            : nullptr);
    if (!Name || Name->hasExplicitTemplateArgs() ||
        !Name->getDeclName().isIdentifier() ||
        !llvm::all_of(Callee.decls(), [&](const NamedDecl *Candidate) {
          return wantsType(*Candidate, I);
        }))
      continue;
    QualType Type = Context.getDependentNameType(
        ElaboratedTypeKeyword::Typename, Name->getQualifier(),
        Name->getDeclName().getAsIdentifierInfo());
    const_cast<TemplateArgumentLoc &>(Written) = TemplateArgumentLoc(
        Type, Context.getTrivialTypeSourceInfo(Type, Name->getLocation()));
  }
}

void supplyTypenames(const FunctionDecl &Template) {
  for (SmallVector<const Stmt *, 64> Work = {Template.getBody()};
       !Work.empty();) {
    const Stmt *Node = Work.pop_back_val();
    if (const auto *Callee = dyn_cast_or_null<UnresolvedLookupExpr>(Node))
      mendCall(*Callee, Template.getASTContext());
    else if (Node)
      llvm::append_range(Work, Node->children());
  }
}

} // namespace spancc
