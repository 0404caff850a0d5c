#include "EarlyUses.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/TemplateDeduction.h"
#include "llvm/Support/TimeProfiler.h"
#include "llvm/Support/xxhash.h"

namespace spancc {

using namespace clang;

using Use = std::pair<DeclarationName, const DeclContext *>;

static uint64_t hashUse(Use U) {
  const DeclContext *Scope = U.second->getEnclosingNamespaceContext();
  while (Scope->isInlineNamespace())
    Scope = Scope->getParent()->getEnclosingNamespaceContext();
  const auto *Namespace = dyn_cast<NamespaceDecl>(Scope);
  return llvm::xxh3_64bits((Namespace ? Namespace->getName() : "").str() +
                           "::" + U.first.getAsString());
}

/// Stands for a call of \p Name with an argument whose type, or a base or a
/// template argument of that, is called \p Type.
static uint64_t hashArgument(DeclarationName Name, const NamedDecl &Type) {
  return llvm::xxh3_64bits(Name.getAsString() + "(" + Type.getNameAsString());
}

static const Type *coreOf(QualType Whole) {
  return Whole.getCanonicalType()
      .getNonReferenceType()
      ->getPointeeOrArrayElementType();
}

const NamedDecl *headOf(QualType Whole) {
  if (const auto *Dependent =
          dyn_cast<TemplateSpecializationType>(coreOf(Whole))) {
    const TemplateDecl *Template =
        Dependent->getTemplateName().getAsTemplateDecl();
    return isa_and_nonnull<ClassTemplateDecl>(Template) ? Template : nullptr;
  }
  return coreOf(Whole)->getAsTagDecl();
}

/// Whether \p Holds for a class, enumeration or template that \p Argument is
/// built of.
static bool anyPart(const TemplateArgument &Argument,
                    llvm::function_ref<bool(const NamedDecl &)> Holds) {
  auto Any = [&](ArrayRef<TemplateArgument> List) {
    return llvm::any_of(List, [&](const TemplateArgument &Part) {
      return anyPart(Part, Holds);
    });
  };
  if (Argument.getKind() == TemplateArgument::Pack)
    return Any(Argument.pack_elements());
  if (Argument.getKind() != TemplateArgument::Type)
    return false;
  const Type *Core = coreOf(Argument.getAsType());
  if (const auto *Dependent = dyn_cast<TemplateSpecializationType>(Core)) {
    const TemplateDecl *Template =
        Dependent->getTemplateName().getAsTemplateDecl();
    return (Template && Holds(*Template)) ||
           Any(Dependent->template_arguments());
  }
  const TagDecl *Tag = Core->getAsTagDecl();
  if (const auto *Instance =
          dyn_cast_or_null<ClassTemplateSpecializationDecl>(Tag))
    return Holds(*Instance->getSpecializedTemplate()) ||
           Any(Instance->getTemplateArgs().asArray());
  return Tag && Holds(*Tag);
}

namespace {

class UseFinder {
public:
  explicit UseFinder(Sema &S) : S(S) {}

  void visit(const FunctionDecl &Function);

  llvm::DenseSet<Use> Uses;
  llvm::DenseSet<std::pair<DeclarationName, const NamedDecl *>> Arguments;

private:
  void visitCall(const Stmt &Node);
  void addLookup(DeclarationName Name, ArrayRef<const Expr *> Given);
  void addIncomplete(ArrayRef<TemplateArgument> List);

  Sema &S;
  llvm::DenseSet<std::pair<DeclarationName, const Type *>> Lookups;
  llvm::DenseSet<const DeclContext *> Classes;
};

} // namespace

void UseFinder::addLookup(DeclarationName Name, ArrayRef<const Expr *> Given) {
  for (const Expr *Argument : Given) {
    auto *Written = const_cast<Expr *>(Argument->IgnoreUnlessSpelledInSource());
    const Type *Its = Written->getType().getCanonicalType().getTypePtr();
    if (Its->isBuiltinType() || !Lookups.insert({Name, Its}).second)
      continue;
    Sema::AssociatedNamespaceSet Namespaces;
    Sema::AssociatedClassSet Associated;
    S.FindAssociatedClassesAndNamespaces(Written->getExprLoc(), Written,
                                         Namespaces, Associated);
    for (const CXXRecordDecl *Class : Associated)
      Arguments.insert({Name, Class});
    if (const NamedDecl *Head = headOf(Written->getType()))
      Arguments.insert({Name, Head});
    for (const DeclContext *Namespace : Namespaces)
      Uses.insert({Name, Namespace});
  }
}

void UseFinder::visitCall(const Stmt &Node) {
  DeclarationNameTable &Names = S.Context.DeclarationNames;
  auto AddOperator = [&](OverloadedOperatorKind Kind,
                         ArrayRef<const Expr *> Operands) {
    if (Kind != OO_None && llvm::any_of(Operands, [](const Expr *Operand) {
          return Operand->IgnoreUnlessSpelledInSource()
              ->getType()
              ->isOverloadableType();
        }))
      addLookup(Names.getCXXOperatorName(Kind), Operands);
  };
  if (const auto *Binary = dyn_cast<BinaryOperator>(&Node)) {
    AddOperator(BinaryOperator::getOverloadedOperator(Binary->getOpcode()),
                {Binary->getLHS(), Binary->getRHS()});
  } else if (const auto *Unary = dyn_cast<UnaryOperator>(&Node)) {
    AddOperator(UnaryOperator::getOverloadedOperator(Unary->getOpcode()),
                Unary->getSubExpr());
  } else if (const auto *Delete = dyn_cast<CXXDeleteExpr>(&Node)) {
    if (const NamedDecl *Class = headOf(Delete->getArgument()->getType()))
      Arguments.insert({Names.getCXXOperatorName(OO_Delete), Class});
  } else if (const auto *Call = dyn_cast<CallExpr>(&Node)) {
    const auto *Callee =
        dyn_cast<DeclRefExpr>(Call->getCallee()->IgnoreImpCasts());
    if (Callee && !Callee->hasQualifier() &&
        isa<FunctionDecl>(Callee->getDecl()))
      addLookup(Callee->getDecl()->getDeclName(),
                {Call->getArgs(), Call->getNumArgs()});
  }
}

void UseFinder::addIncomplete(ArrayRef<TemplateArgument> List) {
  for (const TemplateArgument &Argument : List)
    anyPart(Argument, [&](const NamedDecl &Part) {
      if (const auto *Class = dyn_cast<RecordDecl>(&Part);
          Class && !Class->getDefinition())
        Uses.insert({Class->getDeclName(), Class->getDeclContext()});
      return false;
    });
}

void UseFinder::visit(const FunctionDecl &Function) {
  if (const TemplateArgumentList *List =
          Function.getTemplateSpecializationArgs())
    addIncomplete(List->asArray());
  if (const auto *Class =
          dyn_cast<ClassTemplateSpecializationDecl>(Function.getParent());
      Class && Classes.insert(Class).second)
    addIncomplete(Class->getTemplateArgs().asArray());

  SmallVector<const Stmt *, 64> Work = {Function.getBody()};
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function))
    for (const CXXCtorInitializer *Initializer : Constructor->inits())
      Work.push_back(Initializer->getInit());
  while (!Work.empty()) {
    if (const Stmt *Node = Work.pop_back_val()) {
      visitCall(*Node);
      llvm::append_range(Work, Node->children());
    }
  }
}

std::vector<uint64_t> findEarlyUses(ArrayRef<Decl *> Instantiations, Sema &S) {
  llvm::TimeTraceScope Timer("Find early uses");
  UseFinder Finder(S);
  for (const Decl *D :
       std::vector(Instantiations.begin(), Instantiations.end()))
    if (const auto *Function = dyn_cast<FunctionDecl>(D))
      Finder.visit(*Function);
  std::vector<uint64_t> Hashes;
  for (Use U : Finder.Uses)
    Hashes.push_back(hashUse(U));
  for (auto [Name, Type] : Finder.Arguments)
    Hashes.push_back(hashArgument(Name, *Type));
  llvm::sort(Hashes);
  return Hashes;
}

static bool isNew(const NamedDecl &D) {
  return !D.getCanonicalDecl()->isFromASTFile();
}

template <class Specialization>
static bool matchesEarlyInstance(Specialization &Partial, Sema &S) {
  return !isNew(*Partial.getSpecializedTemplate()) &&
         llvm::any_of(
             llvm::to_vector(
                 Partial.getSpecializedTemplate()->specializations()),
             [&](auto *Instance) {
               sema::TemplateDeductionInfo Unused(Partial.getLocation());
               return Instance->isFromASTFile() &&
                      Instance->getSpecializationKind() ==
                          TSK_ImplicitInstantiation &&
                      dyn_cast<Specialization *>(
                          Instance->getSpecializedTemplateOrPartial()) !=
                          &Partial &&
                      S.DeduceTemplateArguments(
                          &Partial, Instance->getTemplateArgs().asArray(),
                          Unused) == TemplateDeductionResult::Success;
             });
}

/// A function that needs a user-defined conversion is taken to lose to the one
/// that was found.
static bool takesEarlyArguments(const FunctionDecl &Function,
                                ArrayRef<uint64_t> EarlyUses) {
  return llvm::all_of(Function.parameters(), [&](const ParmVarDecl *Parameter) {
    const NamedDecl *Head = headOf(Parameter->getType());
    return !Head || Parameter->hasDefaultArg() ||
           (!anyPart(Parameter->getType(), isNew) &&
            llvm::binary_search(EarlyUses,
                                hashArgument(Function.getDeclName(), *Head)));
  });
}

static bool comesTooLate(NamedDecl &D, ArrayRef<uint64_t> EarlyUses, Sema &S) {
  if (auto *Partial = dyn_cast<ClassTemplatePartialSpecializationDecl>(&D))
    return matchesEarlyInstance(*Partial, S);
  if (auto *Partial = dyn_cast<VarTemplatePartialSpecializationDecl>(&D))
    return matchesEarlyInstance(*Partial, S);
  auto WasUsed = [&] {
    return llvm::binary_search(EarlyUses,
                               hashUse({D.getDeclName(), D.getDeclContext()}));
  };
  // Most uses of an incomplete class are errors, but not a `delete`, nor a
  // missed conversion to its base.
  if (const auto *Class = dyn_cast<CXXRecordDecl>(&D))
    return Class->isThisDeclarationADefinition() && !isNew(D) && WasUsed() &&
           (Class->getNumBases() != 0 ||
            llvm::binary_search(
                EarlyUses,
                hashArgument(
                    S.Context.DeclarationNames.getCXXOperatorName(OO_Delete),
                    D)));
  const FunctionDecl *Function = D.getAsFunction();
  return Function && !isa<CXXMethodDecl>(Function) && isNew(D) &&
         !Function->isFunctionTemplateSpecialization() && WasUsed() &&
         takesEarlyArguments(*Function, EarlyUses);
}

const NamedDecl *findLateDeclaration(ArrayRef<Decl *> Written,
                                     ArrayRef<uint64_t> EarlyUses, Sema &S) {
  for (Decl *D : Written) {
    if (isa<NamespaceDecl, LinkageSpecDecl>(D)) {
      if (const NamedDecl *Late = findLateDeclaration(
              llvm::to_vector(cast<DeclContext>(D)->noload_decls()), EarlyUses,
              S))
        return Late;
    } else if (auto *Named = dyn_cast<NamedDecl>(D);
               Named && !D->isInvalidDecl() &&
               comesTooLate(*Named, EarlyUses, S)) {
      return Named;
    }
  }
  return nullptr;
}

} // namespace spancc
