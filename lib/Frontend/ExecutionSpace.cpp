#include "ExecutionSpace.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/Builtins.h"

namespace spancc {

using namespace clang;

namespace {
struct Keywords {
  bool Host = false;
  bool Device = false;
};
} // namespace

template <class AttrType> static bool hasWritten(const Decl &D) {
  return llvm::any_of(D.specific_attrs<AttrType>(), [](const AttrType *A) {
    return A->getLocation().isValid();
  });
}

static Keywords keywordsOf(const FunctionDecl &Function) {
  Keywords Found;
  for (const FunctionDecl *Redecl : Function.redecls()) {
    Found.Host |= hasWritten<CUDAHostAttr>(*Redecl);
    Found.Device |= hasWritten<CUDADeviceAttr>(*Redecl);
  }
  if (Function.getTemplateSpecializationKind() == TSK_ExplicitSpecialization &&
      (Found.Host || Found.Device))
    return Found;

  // An instantiation copies one declaration of its template; another may have
  // the keywords.
  const FunctionDecl *Pattern = Function.getInstantiatedFromMemberFunction();
  if (const FunctionTemplateDecl *Template = Function.getPrimaryTemplate())
    Pattern = Template->getTemplatedDecl();
  else if (const auto *Own = Function.getDescribedFunctionTemplate())
    if (const auto *Member = Own->getInstantiatedFromMemberTemplate())
      Pattern = Member->getTemplatedDecl();
  if (Pattern) {
    Keywords Inherited = keywordsOf(*Pattern);
    return {Found.Host || Inherited.Host, Found.Device || Inherited.Device};
  }

  // A host function that is declared again for the device gets both.
  const FunctionDecl &First = *Function.getFirstDecl();
  Found.Host |=
      Found.Device && !First.isImplicit() && !hasWritten<CUDADeviceAttr>(First);
  return Found;
}

/// A builtin such as __builtin_clz, as opposed to a function of libc.
static bool isCompilerBuiltin(const FunctionDecl &Function) {
  unsigned ID = Function.getBuiltinID();
  return ID &&
         !Function.getASTContext().BuiltinInfo.isPredefinedLibFunction(ID);
}

Space spaceOf(const FunctionDecl &Function) {
  if (Function.hasAttr<CUDAGlobalAttr>())
    return Space::Kernel;
  if (unsigned ID = Function.getBuiltinID();
      ID && Function.getASTContext().BuiltinInfo.isTSBuiltin(ID))
    return Function.getASTContext().BuiltinInfo.isAuxBuiltinID(ID) !=
                   static_cast<bool>(Function.getLangOpts().CUDAIsDevice)
               ? Space::Device
               : Space::Host;
  if (Function.isImplicit() || Function.getFirstDecl()->isDefaulted())
    return Space::Inferred;
  Keywords Found = keywordsOf(Function);
  if (Found.Host && Found.Device)
    return Space::Both;
  if (Function.isConstexpr() && !isLambdaCallOperator(&Function))
    return Space::Inferred;
  if (Found.Device)
    return Space::Device;
  if (Found.Host)
    return Space::Host;
  // The members of a local class run where the enclosing function does.
  if (&outermost(Function) != &Function || isLambdaCallOperator(&Function) ||
      isCompilerBuiltin(Function))
    return Space::Inferred;
  return Space::Host;
}

bool isAbsentOn(const FunctionDecl &Function, Side Where) {
  return spaceOf(Function) ==
         (Where == Side::Host ? Space::Device : Space::Host);
}

const FunctionDecl &outermost(const FunctionDecl &Function) {
  const FunctionDecl *Outer = &Function;
  for (const DeclContext *Context = Function.getParent();
       !Context->isFileContext(); Context = Context->getParent())
    if (const auto *Enclosing = dyn_cast<FunctionDecl>(Context))
      Outer = Enclosing;
  return *Outer;
}

std::optional<SmallVector<int64_t, 3>> annotation(const Decl &D,
                                                  StringRef Name) {
  for (const AnnotateAttr *Mark : D.specific_attrs<AnnotateAttr>()) {
    StringRef Text = Mark->getAnnotation();
    if (!Text.consume_front("spancc.") || Text != Name)
      continue;
    SmallVector<int64_t, 3> Values;
    for (const Expr *Argument : Mark->args())
      Values.push_back(Argument->getIntegerConstantExpr(D.getASTContext())
                           .value_or(llvm::APSInt::get(0))
                           .getExtValue());
    return Values;
  }
  return std::nullopt;
}

bool hasDeviceKeyword(const VarDecl &Variable) {
  return llvm::any_of(Variable.attrs(), [](const Attr *A) {
    return isa<CUDADeviceAttr, CUDAConstantAttr>(A) && !A->isImplicit();
  });
}

void completeSharedVariable(VarDecl &Variable) {
  if (!annotation(Variable, "shared"))
    return;
  Variable.dropAttrs<AnnotateAttr, CUDADeviceAttr>();
  Variable.addAttr(
      CUDASharedAttr::Create(Variable.getASTContext(), Variable.getLocation()));
}

void answerLambdaTrait(ClassTemplateSpecializationDecl &Trait) {
  const CXXRecordDecl *Closure =
      Trait.getTemplateArgs()[0].getAsType()->getAsCXXRecordDecl();
  if (!Closure || !Closure->isLambda())
    return;
  Space Kind = spaceOf(*Closure->getLambdaCallOperator());
  for (Decl *Member : Trait.decls()) {
    if (auto *Values = dyn_cast<EnumDecl>(Member)) {
      EnumConstantDecl *Answer = *Values->enumerator_begin();
      llvm::APSInt Value = Answer->getInitVal();
      Value = Kind == Space::Device ? 1 : Kind == Space::Both ? 2 : 0;
      Answer->setInitVal(Trait.getASTContext(), Value);
    }
  }
}

AbsentBodyScope::AbsentBodyScope(FunctionDecl &Function, Side Where)
    : Function(Function), Where(Where) {
  if (Where == Side::Host)
    Function.dropAttr<CUDAHostAttr>();
  else
    Function.dropAttr<CUDADeviceAttr>();
}

AbsentBodyScope::~AbsentBodyScope() {
  ASTContext &Context = Function.getASTContext();
  if (Where == Side::Host)
    Function.addAttr(CUDAHostAttr::CreateImplicit(Context));
  else
    Function.addAttr(CUDADeviceAttr::CreateImplicit(Context));
}

} // namespace spancc
