#include "OrderCheck.h"
#include "DefinitionOrder.h"
#include "EarlyUses.h"
#include "OrderLookup.h"
#include "ParsedUnit.h"
#include "spancc/Support/Message.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Sema/Overload.h"
#include "clang/Sema/Sema.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/TimeProfiler.h"

namespace spancc {

using namespace clang;

namespace {

/// Each function returns false once it has found a difference.
class OrderChecker : public DynamicRecursiveASTVisitor {
public:
  OrderChecker(Sema &S, Reordering &Orders)
      : S(S), Orders(Orders), Scope(S.Context.getTranslationUnitDecl()) {
    ShouldWalkTypesOfTypeLocs = false;
  }

  bool checkInstantiation(FunctionDecl &Function);
  bool TraverseDecl(Decl *D) override;

  std::string Difference;

private:
  bool TraverseCompoundStmt(CompoundStmt *Block) override;
  bool VisitCallExpr(CallExpr *Call) override;
  bool VisitBinaryOperator(BinaryOperator *Operation) override;
  bool VisitUnaryOperator(UnaryOperator *Operation) override;
  bool VisitDeclRefExpr(DeclRefExpr *Name) override;
  bool VisitUnresolvedLookupExpr(UnresolvedLookupExpr *Name) override;
  bool VisitTypeLoc(TypeLoc Written) override;
  bool VisitDecl(Decl *D) override;

  bool differs(SourceLocation Use, DeclarationName Name);
  OrderLookup lookUp(DeclarationName Name, NestedNameSpecifier Qualifier,
                     SourceLocation Use);
  bool checkName(NamedDecl &Meant, NestedNameSpecifier Qualifier,
                 SourceLocation Use);
  bool checkDeclared(const NamedDecl &Any, NestedNameSpecifier Qualifier,
                     SourceLocation Use);
  bool checkCall(FunctionDecl *Chosen, DeclarationName Name,
                 const DeclRefExpr *Callee, ArrayRef<Expr *> Given,
                 SourceLocation Use);
  bool checkBuiltin(OverloadedOperatorKind Kind, ArrayRef<Expr *> Operands,
                    SourceLocation Use);
  bool checkDependent(DeclarationName Name, NestedNameSpecifier Qualifier,
                      SourceLocation Use);

  Sema &S;
  Reordering &Orders;
  const DeclContext *Scope;
  /// The namespaces that a `using` in the current function has named.
  SmallVector<const DeclContext *> Used;
  bool IsInstantiation = false;
  /// Whether in the body of a function that is not constexpr, nor `auto`.
  bool IsInPlainBody = false;
  /// The name of the function in the call that was checked last.
  const Expr *CheckedCallee = nullptr;
};

} // namespace

static bool isInNamespace(const NamedDecl &D) {
  return D.getDeclContext()->getRedeclContext()->isFileContext();
}

bool OrderChecker::differs(SourceLocation Use, DeclarationName Name) {
  Difference = describeDifference(Name, Use, S.SourceMgr);
  return false;
}

OrderLookup OrderChecker::lookUp(DeclarationName Name,
                                 NestedNameSpecifier Qualifier,
                                 SourceLocation Use) {
  OrderLookup Lookup(Name, Use, S, Orders);
  Lookup.searchIn(Qualifier);
  if (!Qualifier) {
    Lookup.searchFrom(*Scope);
    for (const DeclContext *Namespace : Used)
      Lookup.search(*Namespace);
  }
  return Lookup;
}

static bool areAlike(const NamedDecl &A, const NamedDecl &B) {
  const auto *First = dyn_cast<TypeDecl>(&A), *Second = dyn_cast<TypeDecl>(&B);
  ASTContext &Context = A.getASTContext();
  return First && Second &&
         Context.hasSameType(Context.getTypeDeclType(First),
                             Context.getTypeDeclType(Second));
}

/// For a name that no overload resolution follows.
bool OrderChecker::checkName(NamedDecl &Meant, NestedNameSpecifier Qualifier,
                             SourceLocation Use) {
  if (IsInstantiation || !isInNamespace(Meant))
    return true;
  OrderLookup Lookup = lookUp(Meant.getDeclName(), Qualifier, Use);
  bool IsLost = false, IsKept = false;
  for (auto [D, Seen] : Lookup.Found) {
    bool IsMeant = declaresSameEntity(D, &Meant) || areAlike(*D, Meant);
    if (!IsMeant && Seen.Written && !Seen.Parsed)
      return differs(Use, Meant.getDeclName());
    IsLost |= IsMeant && !Seen.Written;
    IsKept |= IsMeant && Seen.Written;
  }
  return !IsLost || IsKept || differs(Use, Meant.getDeclName());
}

static NamedDecl *templateOrSelf(FunctionDecl *Function) {
  if (Function && Function->getPrimaryTemplate())
    return Function->getPrimaryTemplate()->getCanonicalDecl();
  return Function ? Function->getCanonicalDecl() : nullptr;
}

/// Whether an argument that suits \p Function leads to it.
static bool isFoundByArguments(const FunctionDecl &Function) {
  return llvm::any_of(Function.parameters(), [&](const ParmVarDecl *Parameter) {
    const NamedDecl *Head = headOf(Parameter->getType());
    auto Home = [](const Decl &D) {
      const DeclContext *Namespace =
          D.getDeclContext()->getEnclosingNamespaceContext();
      while (Namespace->isInlineNamespace())
        Namespace = Namespace->getParent()->getEnclosingNamespaceContext();
      return Namespace;
    };
    return Head && Home(*Head) == Home(Function);
  });
}

/// For a call in a template. The instantiations of a function's body are
/// checked where they are used. Others leave only a type or a constant behind.
bool OrderChecker::checkDependent(DeclarationName Name,
                                  NestedNameSpecifier Qualifier,
                                  SourceLocation Use) {
  if (IsInstantiation || IsInPlainBody)
    return true;
  for (auto [D, Seen] : lookUp(Name, Qualifier, Use).Found) {
    // The C++ library's overloads do not compete for the same arguments.
    if (Seen.Parsed == Seen.Written ||
        (D->isInStdNamespace() &&
         S.SourceMgr.isInSystemHeader(D->getLocation())))
      continue;
    if (const FunctionDecl *Function = D->getAsFunction();
        !Function || Qualifier || !isFoundByArguments(*Function))
      return differs(Use, Name);
  }
  return true;
}

/// No \p Callee means an operator, and no \p Chosen a built-in one.
bool OrderChecker::checkCall(FunctionDecl *Chosen, DeclarationName Name,
                             const DeclRefExpr *Callee, ArrayRef<Expr *> Given,
                             SourceLocation Use) {
  SmallVector<Expr *> Arguments;
  for (Expr *Argument : Given)
    if (!Argument->isDefaultArgument())
      Arguments.push_back(Argument->IgnoreUnlessSpelledInSource());
  if (Expr::hasAnyTypeDependentArguments(Arguments))
    return checkDependent(Name, std::nullopt, Use);
  if (!Callee && llvm::none_of(Arguments, [](const Expr *Operand) {
        return Operand->getType()->isOverloadableType();
      }))
    return true;
  OrderLookup Lookup =
      lookUp(Name, Callee ? Callee->getQualifier() : std::nullopt, Use);
  if (!Callee || !Callee->hasQualifier())
    Lookup.searchByArguments(Arguments, IsInstantiation);

  NamedDecl *Meant = templateOrSelf(Chosen);
  UnresolvedSet<4> Rivals;
  for (auto [D, Seen] : Lookup.Found) {
    bool IsNew = Seen.Written && !Seen.Parsed;
    if (D == Meant ? !Seen.Written : IsNew && !D->getAsFunction())
      return differs(Use, Name);
    if (IsNew && D != Meant)
      Rivals.addDecl(D);
  }
  if (Rivals.empty())
    return true;
  if (Meant)
    Rivals.addDecl(Meant);
  TemplateArgumentListInfo Explicit;
  if (Callee)
    Callee->copyTemplateArgumentsInto(Explicit);
  OverloadCandidateSet Candidates(Use,
                                  Callee ? OverloadCandidateSet::CSK_Normal
                                         : OverloadCandidateSet::CSK_Operator);
  S.AddFunctionCandidates(
      Rivals, Arguments, Candidates,
      Callee && Callee->hasExplicitTemplateArgs() ? &Explicit : nullptr);
  OverloadCandidateSet::iterator Best = nullptr;
  OverloadingResult Result = Candidates.BestViableFunction(S, Use, Best);
  return Result == OR_No_Viable_Function ||
         (Result == OR_Success && templateOrSelf(Best->Function) == Meant) ||
         differs(Use, Name);
}

bool OrderChecker::VisitCallExpr(CallExpr *Call) {
  auto *Callee = dyn_cast<DeclRefExpr>(Call->getCallee()->IgnoreImpCasts());
  auto *Chosen = Callee ? dyn_cast<FunctionDecl>(Callee->getDecl()) : nullptr;
  bool IsOperator = isa<CXXOperatorCallExpr>(Call);
  if (!Chosen || (!IsOperator && !isInNamespace(*Chosen)))
    return true;
  CheckedCallee = Callee;
  return checkCall(Chosen, Chosen->getDeclName(), IsOperator ? nullptr : Callee,
                   {Call->getArgs(), Call->getNumArgs()},
                   Callee->getLocation());
}

bool OrderChecker::checkBuiltin(OverloadedOperatorKind Kind,
                                ArrayRef<Expr *> Operands, SourceLocation Use) {
  return Kind == OO_None ||
         checkCall(nullptr, S.Context.DeclarationNames.getCXXOperatorName(Kind),
                   nullptr, Operands, Use);
}

bool OrderChecker::VisitBinaryOperator(BinaryOperator *Operation) {
  return checkBuiltin(
      BinaryOperator::getOverloadedOperator(Operation->getOpcode()),
      {Operation->getLHS(), Operation->getRHS()}, Operation->getOperatorLoc());
}

bool OrderChecker::VisitUnaryOperator(UnaryOperator *Operation) {
  return checkBuiltin(
      UnaryOperator::getOverloadedOperator(Operation->getOpcode()),
      Operation->getSubExpr(), Operation->getOperatorLoc());
}

bool OrderChecker::VisitDeclRefExpr(DeclRefExpr *Name) {
  return Name == CheckedCallee ||
         checkName(*Name->getFoundDecl()->getUnderlyingDecl(),
                   Name->getQualifier(), Name->getLocation());
}

/// For a name whose uses are checked, but which one order may lack altogether.
bool OrderChecker::checkDeclared(const NamedDecl &Any,
                                 NestedNameSpecifier Qualifier,
                                 SourceLocation Use) {
  if (!isInNamespace(Any))
    return true;
  OrderLookup Lookup = lookUp(Any.getDeclName(), Qualifier, Use);
  return Lookup.Found.empty() ||
         llvm::any_of(llvm::make_second_range(Lookup.Found),
                      [](InOrders Seen) { return Seen.Written; }) ||
         differs(Use, Any.getDeclName());
}

bool OrderChecker::VisitUnresolvedLookupExpr(UnresolvedLookupExpr *Name) {
  if (Name->getNumDecls() != 0 && !isInNamespace(**Name->decls_begin()))
    return true;
  return checkDependent(Name->getName(), Name->getQualifier(),
                        Name->getNameLoc()) &&
         (Name->requiresADL() || Name->getNumDecls() == 0 ||
          checkDeclared(**Name->decls_begin(), Name->getQualifier(),
                        Name->getNameLoc()));
}

bool OrderChecker::VisitTypeLoc(TypeLoc Written) {
  if (auto Tag = Written.getAs<TagTypeLoc>())
    return Tag.getTypePtr()->isTagOwned() ||
           Tag.getElaboratedKeywordLoc().isValid() ||
           checkName(*Tag.getDecl(), Tag.getTypePtr()->getQualifier(),
                     Tag.getNameLoc());
  if (auto Alias = Written.getAs<TypedefTypeLoc>())
    return checkName(*Alias.getDecl(), Alias.getTypePtr()->getQualifier(),
                     Alias.getNameLoc());
  if (auto Alias = Written.getAs<UsingTypeLoc>())
    return checkName(*Alias.getDecl()->getTargetDecl(),
                     Alias.getTypePtr()->getQualifier(), Alias.getNameLoc());
  auto Instance = Written.getAs<TemplateSpecializationTypeLoc>();
  if (!Instance)
    return true;
  TemplateName Name = Instance.getTypePtr()->getTemplateName();
  TemplateDecl *Template = Name.getAsTemplateDecl();
  return !Template || checkName(*Template, Name.getQualifier(),
                                Instance.getTemplateNameLoc());
}

bool OrderChecker::VisitDecl(Decl *D) {
  if (auto *Directive = dyn_cast<UsingDirectiveDecl>(D);
      Directive && !isInNamespace(*Directive))
    Used.push_back(Directive->getNominatedNamespace());
  auto *Using = dyn_cast<UsingDecl>(D);
  if (!Using || Using->shadow_size() == 0)
    return true;
  NamedDecl &Target = *Using->shadow_begin()->getTargetDecl();
  if (isInNamespace(Target) && !isInNamespace(*Using))
    Used.push_back(Target.getDeclContext()->getEnclosingNamespaceContext());
  return checkDeclared(Target, Using->getQualifier(), D->getLocation());
}

bool OrderChecker::TraverseDecl(Decl *D) {
  auto *Inner = dyn_cast_or_null<DeclContext>(D);
  if (!Inner)
    return DynamicRecursiveASTVisitor::TraverseDecl(D);
  llvm::SaveAndRestore Entered(Scope, static_cast<const DeclContext *>(Inner));
  llvm::SaveAndRestore Local(Used);
  return DynamicRecursiveASTVisitor::TraverseDecl(D);
}

bool OrderChecker::TraverseCompoundStmt(CompoundStmt *Block) {
  const auto *Function = dyn_cast<FunctionDecl>(Scope);
  llvm::SaveAndRestore Entered(
      IsInPlainBody,
      IsInPlainBody || (Function && !Function->isConstexpr() &&
                        !Function->getReturnType()->getContainedAutoType()));
  return DynamicRecursiveASTVisitor::TraverseCompoundStmt(Block);
}

bool OrderChecker::checkInstantiation(FunctionDecl &Function) {
  llvm::SaveAndRestore Late(IsInstantiation, true);
  llvm::SaveAndRestore Entered(Scope,
                               static_cast<const DeclContext *>(&Function));
  llvm::SaveAndRestore Local(Used);
  if (auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function))
    for (CXXCtorInitializer *Initializer : Constructor->inits())
      if (Initializer->isWritten() && !TraverseStmt(Initializer->getInit()))
        return false;
  return TraverseStmt(Function.getBody());
}

Error checkOrder(ParsedUnit &Unit, Reordering &Orders, bool IsFirst) {
  llvm::TimeTraceScope Timer("Check order");
  Sema &S = Unit.compiler().getSema();
  OrderChecker Checker(S, Orders);
  // Reading a precompiled body adds what it calls.
  for (size_t I = 0; I != Unit.decls().size() && Checker.Difference.empty();
       ++I)
    if (auto *Function = dyn_cast<FunctionDecl>(Unit.decls()[I]);
        Function && Function->isTemplateInstantiation())
      Checker.checkInstantiation(*Function);
  if (IsFirst && Checker.Difference.empty())
    Checker.TraverseAST(S.Context);
  if (!Checker.Difference.empty())
    return makeError(Checker.Difference);
  return IsFirst ? checkDefinitions(S, Orders) : Error::success();
}

} // namespace spancc
