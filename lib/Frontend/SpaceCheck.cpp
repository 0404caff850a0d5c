#include "SpaceCheck.h"
#include "ParsedUnit.h"
#include "clang/AST/CXXInheritance.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaCUDA.h"
#include "llvm/Support/TimeProfiler.h"

namespace spancc {

using namespace clang;

namespace {

class SpaceChecker {
public:
  explicit SpaceChecker(ParsedUnit &Unit)
      : Unit(Unit), S(Unit.compiler().getSema()), Where(Unit.side()) {}

  ReachedCode run();

private:
  bool isRoot(const Decl &D) const;
  void reach(const FunctionDecl *Function, SourceLocation Use);
  void call(const FunctionDecl *Callee, SourceLocation Use);
  void use(const VarDecl &Variable, SourceLocation Use);
  void destroy(QualType Type, SourceLocation Use);
  void reachVirtuals(const CXXRecordDecl &Class);
  void checkType(const Expr &Value);
  void visit(const Stmt *Root);
  bool visitOne(const Stmt &Node, SmallVectorImpl<const Stmt *> &Next);
  void visitFunction(FunctionDecl &Function);
  void visitVariable(const VarDecl &Variable);
  void reportDeferred(const FunctionDecl &Function);
  template <size_t N>
  DiagnosticBuilder error(SourceLocation At, const char (&Format)[N]) {
    return S.Diags.Report(
        At, S.Diags.getCustomDiagID(DiagnosticsEngine::Error, Format));
  }

  ParsedUnit &Unit;
  Sema &S;
  Side Where;
  ReachedCode Reached;
  llvm::DenseSet<const CXXRecordDecl *> Tables;
  /// The function being visited, if it belongs to this side alone.
  const FunctionDecl *OneSidedCaller = nullptr;
  bool HasBadType = false;
};

} // namespace

static bool isDeviceVariable(const VarDecl &Variable) {
  return Variable.hasAttr<CUDADeviceAttr>() ||
         Variable.hasAttr<CUDAConstantAttr>() ||
         Variable.hasAttr<CUDASharedAttr>() ||
         Variable.getType()->isCUDADeviceBuiltinSurfaceType() ||
         Variable.getType()->isCUDADeviceBuiltinTextureType();
}

/// Code generation emits a member that is defined in its class whenever it is
/// used, so one of the other side must have nothing to emit.
static void clearBody(FunctionDecl &Function) {
  Function.setHasSkippedBody(false);
  Function.setBody(CompoundStmt::Create(Function.getASTContext(), {}, {},
                                        Function.getLocation(),
                                        Function.getEndLoc()));
  if (auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function))
    Constructor->setNumCtorInitializers(0);
}

bool SpaceChecker::isRoot(const Decl &D) const {
  if (const auto *Function = dyn_cast<FunctionDecl>(&D))
    return Function->hasAttr<CUDAGlobalAttr>() ||
           (!isAbsentOn(*Function, Where) &&
            S.Context.DeclMustBeEmitted(Function));
  const auto *Variable = dyn_cast<VarDecl>(&D);
  return Variable && isDeviceVariable(*Variable) == (Where == Side::Device) &&
         S.Context.DeclMustBeEmitted(Variable);
}

void SpaceChecker::reach(const FunctionDecl *Function, SourceLocation Use) {
  if (Function && Reached.Decls.insert(Function->getCanonicalDecl()) &&
      isAbsentOn(*Function, Where))
    Reached.Foreign[Function->getCanonicalDecl()] = Use;
}

void SpaceChecker::call(const FunctionDecl *Callee, SourceLocation Use) {
  if (Callee && OneSidedCaller && isAbsentOn(*Callee, Where)) {
    error(Use, "calling the %select{__device__|__host__}0 function %1 from the "
               "%select{__host__|__device__|__global__}2 function %3 is not "
               "allowed")
        << (Where == Side::Device) << Callee
        << static_cast<int>(spaceOf(*OneSidedCaller)) << OneSidedCaller;
    S.Diags.Report(Callee->getLocation(), diag::note_previous_decl) << Callee;
  }
  reach(Callee, Use);
}

void SpaceChecker::use(const VarDecl &Variable, SourceLocation Use) {
  if (Variable.hasLocalStorage() || Variable.isStaticLocal())
    return;
  if (Where == Side::Device && !isDeviceVariable(Variable))
    error(Use, "the host variable %0 cannot be used in device code; declare it "
               "__device__, __constant__ or constexpr")
        << &Variable;
  if (Where == Side::Host && hasDeviceKeyword(Variable) &&
      !Variable.hasAttr<CUDASharedAttr>())
    S.Context.CUDADeviceVarODRUsedByHost.insert(&Variable);
  Reached.Decls.insert(Variable.getCanonicalDecl());
}

void SpaceChecker::destroy(QualType Type, SourceLocation Use) {
  const CXXRecordDecl *Class =
      Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (Class && Class->hasDefinition() && !Class->hasTrivialDestructor())
    reach(Class->getDestructor(), Use);
}

void SpaceChecker::reachVirtuals(const CXXRecordDecl &Class) {
  if (!Class.isDynamicClass() || !Tables.insert(&Class).second)
    return;
  for (const CXXMethodDecl *Method : Class.methods())
    if (Method->isVirtual())
      reach(Method, Method->getLocation());
  for (const CXXBaseSpecifier &Base : Class.bases())
    reachVirtuals(*Base.getType()->getAsCXXRecordDecl());
}

/// Returns whether the children of \p Node run too.
bool SpaceChecker::visitOne(const Stmt &Node,
                            SmallVectorImpl<const Stmt *> &Next) {
  auto Refer = [&](const ValueDecl *D, bool IsUse) {
    if (const auto *Function = dyn_cast<FunctionDecl>(D))
      reach(Function, Node.getBeginLoc());
    else if (const auto *Variable = dyn_cast<VarDecl>(D); Variable && IsUse)
      use(*Variable, Node.getBeginLoc());
  };

  if (const auto *Name = dyn_cast<DeclRefExpr>(&Node)) {
    Refer(Name->getDecl(), !Name->isNonOdrUse());
  } else if (const auto *Member = dyn_cast<MemberExpr>(&Node)) {
    Refer(Member->getMemberDecl(), !Member->isNonOdrUse());
  } else if (const auto *Call = dyn_cast<CallExpr>(&Node)) {
    if (Call->isUnevaluatedBuiltinCall(S.Context))
      return false;
    call(Call->getDirectCallee(), Call->getExprLoc());
  } else if (const auto *Construct = dyn_cast<CXXConstructExpr>(&Node)) {
    call(Construct->getConstructor(), Construct->getLocation());
  } else if (const auto *Base = dyn_cast<CXXInheritedCtorInitExpr>(&Node)) {
    reach(Base->getConstructor(), Base->getLocation());
  } else if (const auto *Temporary = dyn_cast<CXXBindTemporaryExpr>(&Node)) {
    destroy(Temporary->getType(), Temporary->getExprLoc());
  } else if (const auto *New = dyn_cast<CXXNewExpr>(&Node)) {
    reach(New->getOperatorNew(), New->getBeginLoc());
  } else if (const auto *Delete = dyn_cast<CXXDeleteExpr>(&Node)) {
    reach(Delete->getOperatorDelete(), Delete->getBeginLoc());
    destroy(Delete->getDestroyedType(), Delete->getBeginLoc());
  } else if (const auto *Argument = dyn_cast<CXXDefaultArgExpr>(&Node)) {
    Next.push_back(Argument->getExpr());
  } else if (const auto *Field = dyn_cast<CXXDefaultInitExpr>(&Node)) {
    Next.push_back(Field->getExpr());
  } else if (const auto *List = dyn_cast<InitListExpr>(&Node)) {
    Next.push_back(List->getArrayFiller());
  } else if (const auto *Lambda = dyn_cast<LambdaExpr>(&Node)) {
    llvm::append_range(Next, Lambda->capture_inits());
    return false;
  } else if (const auto *If = dyn_cast<IfStmt>(&Node);
             If && If->isConstexpr()) {
    Next.append(
        {If->getInit(), If->getNondiscardedCase(S.Context).value_or(nullptr)});
    return false;
  } else if (const auto *Declaration = dyn_cast<DeclStmt>(&Node)) {
    for (Decl *D : Declaration->decls()) {
      if (auto *Variable = dyn_cast<VarDecl>(D)) {
        completeSharedVariable(*Variable);
        if (Variable->hasAttr<CUDASharedAttr>() || Variable->isConstexpr())
          continue;
        Next.push_back(Variable->getInit());
        destroy(Variable->getType(), Variable->getLocation());
      }
    }
    return false;
  }
  return !isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, CXXTypeidExpr,
              ConstantExpr>(Node);
}

/// The device computes a long double as a double, in the room that the host
/// gives it. clang would step through an array of them by a double's size.
void SpaceChecker::checkType(const Expr &Value) {
  QualType Type = Value.getType();
  if (Type.isNull() || HasBadType)
    return;
  const auto *Cast = dyn_cast<CastExpr>(&Value);
  const auto *Step = dyn_cast<UnaryOperator>(&Value);
  const auto *Sum = dyn_cast<BinaryOperator>(&Value);
  bool Steps = isa<ArraySubscriptExpr>(Value) || Type->isArrayType() ||
               (Type->isPointerType() &&
                ((Cast && Cast->getCastKind() == CK_ArrayToPointerDecay) ||
                 (Step && Step->isIncrementDecrementOp()) ||
                 (Sum && Sum->getOpcode() != BO_Assign && !Sum->isCommaOp())));
  if (Type->isFloat128Type())
    error(Value.getExprLoc(),
          "spancc has no __float128 in device code; use double");
  else if (Steps && Type->getPointeeOrArrayElementType()->isSpecificBuiltinType(
                        BuiltinType::LongDouble))
    error(Value.getExprLoc(),
          "spancc has no arrays of long double in device code; use double, as "
          "which the device computes it");
  else
    return;
  HasBadType = true;
}

void SpaceChecker::visit(const Stmt *Root) {
  SmallVector<const Stmt *, 64> Work = {Root};
  while (!Work.empty()) {
    const Stmt *Node = Work.pop_back_val();
    size_t Siblings = Work.size();
    if (const auto *Value = dyn_cast_or_null<Expr>(Node);
        Value && Where == Side::Device)
      checkType(*Value);
    if (Node && visitOne(*Node, Work))
      llvm::append_range(Work, Node->children());
    // Errors come in the order of the source.
    std::reverse(Work.begin() + Siblings, Work.end());
  }
}

/// `use` reports variables. In a function that was not written for the device,
/// `throw` becomes a trap.
static bool isReported(unsigned ID, const FunctionDecl &Function) {
  return ID != diag::err_ref_bad_target && ID != diag::err_capture_bad_target &&
         (ID != diag::err_cuda_device_exceptions ||
          spaceOf(Function) != Space::Inferred);
}

void markDeferredErrors(ParsedUnit &Unit) {
  Sema &S = Unit.compiler().getSema();
  for (const auto &[Key, Deferred] : S.DeviceDeferredDiags) {
    const FunctionDecl *Function = Key->getDefinition();
    if (Function && !Function->isDependentContext() &&
        !isAbsentOn(*Function, Unit.side()) &&
        llvm::any_of(Deferred, [&](const PartialDiagnosticAt &Each) {
          unsigned ID = Each.second.getDiagID();
          return !S.Diags.getDiagnosticIDs()->isNote(ID) &&
                 isReported(ID, *Function);
        }))
      const_cast<FunctionDecl *>(Function)->addAttr(
          AnnotateAttr::CreateImplicit(S.Context, "spancc.faulty", nullptr, 0));
  }
}

void SpaceChecker::reportDeferred(const FunctionDecl &Function) {
  if (annotation(Function, "faulty")) {
    Unit.HasLostError = true;
    error(Function.getLocation(), "this function must be parsed again");
  }
  auto Found = S.DeviceDeferredDiags.find(&Function);
  if (Found == S.DeviceDeferredDiags.end())
    return;
  bool Reporting = false;
  for (const auto &[At, Deferred] : Found->second) {
    unsigned ID = Deferred.getDiagID();
    if (!S.Diags.getDiagnosticIDs()->isNote(ID))
      Reporting = isReported(ID, Function);
    if (Reporting)
      Deferred.Emit(S.Diags.Report(At, ID));
  }
}

void SpaceChecker::visitFunction(FunctionDecl &Function) {
  Space Own = spaceOf(Function);
  if (isAbsentOn(Function, Where) ||
      (Own == Space::Kernel && Where == Side::Host)) {
    clearBody(Function);
    return;
  }
  if (Function.hasSkippedBody())
    Reached.Skipped = &Function;
  reportDeferred(Function);

  bool IsOneSided = Own != Space::Both && Own != Space::Inferred &&
                    !annotation(Function, "unchecked");
  OneSidedCaller = IsOneSided ? &Function : nullptr;
  visit(Function.getBody());
  for (const ParmVarDecl *Parameter : Function.parameters())
    destroy(Parameter->getType(), Parameter->getLocation());

  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  if (!Method)
    return;
  const CXXRecordDecl &Class = *Method->getParent();
  if (Method->isLambdaStaticInvoker()) {
    reach(Class.getLambdaCallOperator(), Method->getLocation());
    if (auto *Generic = Class.getDependentLambdaCallOperator())
      for (const FunctionDecl *Instance : Generic->specializations())
        reach(Instance, Method->getLocation());
  } else if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Method)) {
    for (const CXXCtorInitializer *Initializer : Constructor->inits())
      visit(Initializer->getInit());
    reachVirtuals(Class);
  } else if (isa<CXXDestructorDecl>(Method)) {
    for (const FieldDecl *Field : Class.fields())
      destroy(Field->getType(), Method->getLocation());
    for (const CXXBaseSpecifier &Base : Class.bases())
      destroy(Base.getType(), Method->getLocation());
    reachVirtuals(Class);
  }
}

void SpaceChecker::visitVariable(const VarDecl &Variable) {
  OneSidedCaller = nullptr;
  // A constant initializer runs no code, but may hold addresses.
  const Expr *Initializer = Variable.getAnyInitializer();
  if (Initializer && !Variable.hasAttr<CUDASharedAttr>() &&
      (Where == Side::Device || !Variable.hasAttr<CUDADeviceAttr>()))
    visit(Initializer);
}

ReachedCode SpaceChecker::run() {
  for (const CXXRecordDecl *Class : Unit.tableOwners())
    if (Where == Side::Host || hasDeviceVirtuals(*Class))
      reachVirtuals(*Class);

  // Reading a precompiled body can add to either list.
  size_t NextRoot = 0;
  size_t NextReached = 0;
  while (NextRoot != Unit.decls().size() ||
         NextReached != Reached.Decls.size()) {
    if (NextReached == Reached.Decls.size()) {
      const Decl *D = Unit.decls()[NextRoot++];
      if (isRoot(*D))
        Reached.Decls.insert(D->getCanonicalDecl());
      continue;
    }
    auto *D = const_cast<Decl *>(Reached.Decls[NextReached++]);
    if (auto *Variable = dyn_cast<VarDecl>(D))
      visitVariable(*Variable);
    else if (FunctionDecl *Function = cast<FunctionDecl>(D)->getDefinition())
      visitFunction(*Function);
  }
  return std::move(Reached);
}

ReachedCode checkSpaces(ParsedUnit &Unit) {
  llvm::TimeTraceScope Timer("Check execution spaces");
  return SpaceChecker(Unit).run();
}

} // namespace spancc
