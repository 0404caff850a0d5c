#include "Parsing.h"
#include "BranchCheck.h"
#include "LeanPrelude.h"
#include "Notes.h"
#include "ParsedUnit.h"
#include "Reader.h"
#include "TableSizes.h"
#include "TypeArguments.h"

#include "clang/Basic/DiagnosticSema.h"
#include "clang/Parse/Parser.h"
#include "clang/Sema/TemplateInstCallback.h"
#include "llvm/Support/TimeProfiler.h"
#include <list>

namespace spancc {

using namespace clang;

static FunctionDecl *instantiated(const Sema::CodeSynthesisContext &Step) {
  return Step.Kind == Sema::CodeSynthesisContext::TemplateInstantiation
             ? dyn_cast_or_null<FunctionDecl>(Step.Entity)
             : nullptr;
}

namespace {

/// Mends each template before its first instantiation, keeps an AbsentBodyScope
/// open around each explicit one, and tells PartialUses of all.
class InstantiationWatcher : public TemplateInstantiationCallback {
public:
  InstantiationWatcher(Side Where, std::optional<PartialUses> &Uses)
      : Where(Where), Uses(Uses) {}

  void initialize(const Sema &) override {}
  void finalize(const Sema &) override {}
  void atTemplateBegin(const Sema &,
                       const Sema::CodeSynthesisContext &Step) override {
    if (Uses)
      Uses->enterTemplate();
    FunctionDecl *Function = instantiated(Step);
    if (!Function)
      return;
    if (const FunctionDecl *Template =
            Function->getTemplateInstantiationPattern();
        Template && Mended.insert(Template).second)
      supplyTypenames(*Template);
    if (llvm::is_contained({TSK_ExplicitInstantiationDeclaration,
                            TSK_ExplicitInstantiationDefinition},
                           Function->getTemplateSpecializationKind()) &&
        isAbsentOn(*Function, Where))
      Scopes.emplace_back(*Function, Where);
  }
  void atTemplateEnd(const Sema &,
                     const Sema::CodeSynthesisContext &Step) override {
    if (Uses)
      Uses->leaveTemplate();
    if (!Scopes.empty() && &Scopes.back().function() == instantiated(Step))
      Scopes.pop_back();
  }

private:
  Side Where;
  std::optional<PartialUses> &Uses;
  std::list<AbsentBodyScope> Scopes;
  llvm::DenseSet<const FunctionDecl *> Mended;
};

} // namespace

static bool isDeviceCode(const FunctionDecl &Function) {
  return llvm::is_contained({Space::Device, Space::Kernel}, spaceOf(Function));
}

/// The innermost function around \p Context that has a space of its own.
static const FunctionDecl *enclosingFunction(const DeclContext *Context) {
  const FunctionDecl *Found = nullptr;
  for (; Context && (!Found || spaceOf(*Found) == Space::Inferred);
       Context = Context->getParent())
    if (const auto *Function = dyn_cast<FunctionDecl>(Context))
      Found = Function;
  return Found;
}

/// The function that \p Info is about, or null.
const FunctionDecl *Parsing::subjectOf(const Diagnostic &Info) const {
  if (!S)
    return nullptr;
  // Some warnings come just after the parser has left the function.
  const FunctionDecl *Last =
      LastContext ? enclosingFunction(LastContext) : nullptr;
  if (Last && Info.getLocation().isValid() && Last->hasBody() &&
      S->SourceMgr.isPointWithin(Info.getLocation(), Last->getBeginLoc(),
                                 Last->getEndLoc()))
    return Last;
  if (const FunctionDecl *Current = enclosingFunction(S->CurContext))
    return Current;
  // That a function is unused is said at the end of the file.
  for (unsigned I = 0; I != Info.getNumArgs(); ++I)
    if (Info.getID() == diag::warn_unused_function &&
        Info.getArgKind(I) == DiagnosticsEngine::ak_nameddecl)
      return dyn_cast<FunctionDecl>(
          reinterpret_cast<const NamedDecl *>(Info.getRawArg(I)));
  return nullptr;
}

/// nvcc says less of unused variables in templates, and of a class type.
static bool nvccOverlooks(const Diagnostic &Unused) {
  if (Unused.getArgKind(0) != DiagnosticsEngine::ak_nameddecl)
    return false;
  const auto *Variable = dyn_cast<VarDecl>(
      reinterpret_cast<const NamedDecl *>(Unused.getRawArg(0)));
  const auto *Function =
      Variable ? dyn_cast<FunctionDecl>(Variable->getDeclContext()) : nullptr;
  return Variable && (Variable->getType()->isRecordType() ||
                      (Function && (Function->isDependentContext() ||
                                    Function->isTemplateInstantiation())));
}

static bool isInstantiatingDeviceCode(const Sema &S) {
  return llvm::any_of(S.CodeSynthesisContexts, [](const auto &Step) {
    const FunctionDecl *Function = instantiated(Step);
    return Function && isDeviceCode(*Function);
  });
}

/// The host pass registers the kernels that only device code launches, if it
/// can.
bool Parsing::readsDeviceTemplates() const {
  return (Request.Src.Plain || Request.Src.Device.Relocatable) &&
         !Known.SkipsDeviceTemplates;
}

bool Parsing::inspect(const Diagnostic &Info) {
  // Each pass warns about its own code; host flags do not apply to kernels.
  if (isWarning(Info)) {
    const FunctionDecl *Function = subjectOf(Info);
    if (Info.getID() == diag::warn_unused_variable && nvccOverlooks(Info))
      return false;
    if (!Request.Target)
      return !Function || !isDeviceCode(*Function);
    return !S || !Request.HasHostPass ||
           (Function && spaceOf(*Function) != Space::Host);
  }

  SpecializesLate |= llvm::is_contained(
      {diag::err_specialization_after_instantiation,
       diag::err_explicit_instantiation_declaration_after_definition,
       diag::err_explicit_instantiation_duplicate},
      Info.getID());
  if (S && Request.Others.empty())
    Found.note(Info, *S);
  Found.SkipsDeviceTemplates |= S && !Request.Target &&
                                readsDeviceTemplates() &&
                                isInstantiatingDeviceCode(*S);
  return true;
}

bool Parsing::isInPrelude() const {
  return !S->Context.getExternalSource() && !PreludeEnd->getFETokenInfo();
}

/// NVIDIA's headers give the device some of the C++ library's functions on
/// numbers and pointers, after they have been defined.
bool Parsing::mayBeRedeclared(const FunctionDecl &Function) const {
  auto IsPlain = [](QualType Type) {
    return !Type.getNonReferenceType()->isRecordType();
  };
  return isInPrelude() && !isa<CXXMethodDecl>(Function) &&
         IsPlain(Function.getReturnType()) &&
         llvm::all_of(Function.parameters(), [&](const ParmVarDecl *Parameter) {
           return IsPlain(Parameter->getType());
         });
}

bool Parsing::isKept(SourceLocation Body) {
  // Line numbers are dear, and few files have a body to keep.
  auto [HasAny, IsNew] =
      FilesWithKeptBodies.try_emplace(S->SourceMgr.getFileID(Body));
  if (IsNew) {
    std::string Path = withoutDots(S->SourceMgr.getFilename(Body));
    HasAny->second =
        llvm::any_of(Request.KeptBodies->keys(), [&](StringRef Position) {
          return Position.starts_with(Path);
        });
  }
  return HasAny->second &&
         Request.KeptBodies->contains(positionOf(Body, S->SourceMgr));
}

bool Parsing::skipBody(FunctionDecl &Function) {
  if (Known.isBrokenTemplate(Function))
    return true;
  if (&outermost(Function) != &Function)
    return false;
  if (Request.Src.WithoutRareBodies && isInPrelude() && isLeftOut(Function))
    return true;

  const SourceManager &Sources = S->getSourceManager();
  SourceLocation Where = Sources.getExpansionLoc(Function.getLocation());
  if (Request.Target)
    return spaceOf(Function) == Space::Host && !mayBeRedeclared(Function) &&
           (Request.KeptBodies
                ? !Sources.isInMainFile(Where) && !isKept(Where)
                : Request.Src.WithoutRareBodies &&
                      (isInPrelude() || leadsToNoKernel(Function)));

  if (readsDeviceTemplates() || !isDeviceCode(Function))
    return false;
  // The user's own are parsed, or what only they use would seem unused.
  if (Sources.isInSystemHeader(Where))
    return true;
  if (Function.isDependentContext())
    DeviceTemplates.push_back(&Function);
  return false;
}

void Parsing::followParser(const Token &Tok) {
  finishKeywords(*S);
  if (Uses)
    Uses->follow(Tok);
  if (Tok.is(tok::eof)) {
    for (FunctionDecl *Template : DeviceTemplates)
      Template->setHasSkippedBody();
    Unit.IsPastText = true;
    Unit.dropDeferredChecks();
  }
  if (S->CurContext == LastContext)
    return;
  LastContext = S->CurContext;
  if (AbsentBody && AbsentBody->function().Encloses(S->CurContext))
    return;
  AbsentBody.reset();
  auto *Function = dyn_cast<FunctionDecl>(S->CurContext);
  if (Function && !Function->isInlined() && !Function->isDependentContext() &&
      isAbsentOn(*Function, Unit.side()))
    AbsentBody.emplace(*Function, Unit.side());
}

Parsing::Parsing(const ParseRequest &Request, const Repairs &Known, Reader &In)
    : Request(Request), Known(Known), Found(Known), In(In), Unit(In.unit()),
      PreludeEnd(In.preprocessor().getIdentifierInfo(EagerNotes)) {
  In.Collector.Filter = [this](const Diagnostic &Info) {
    return inspect(Info);
  };
  Unit.SkipBody = [this](FunctionDecl &Function) { return skipBody(Function); };
}

Parsing::~Parsing() { In.Collector.Filter = nullptr; }

Error Parsing::run(MergedTokens Text) {
  Tokens &All = Text.All;
  if (!Text.Runs.empty())
    Uses.emplace(Unit, Text);
  llvm::TimeTraceScope Timer("Parse");
  Preprocessor &PP = In.preprocessor();
  Parser &Syntax = In.parser();
  Known.apply(All, PP);
  S = &In.compiler().getSema();
  sizeTables(*S, All.size());
  S->TemplateInstCallbacks.push_back(
      std::make_unique<InstantiationWatcher>(Unit.side(), Uses));
  PP.EnterTokenStream(All, /*DisableMacroExpansion=*/true,
                      /*IsReinject=*/false);
  PP.setTokenWatcher([this](const Token &Tok) { followParser(Tok); });
  Syntax.Initialize();
  Unit.resume();
  declareBuiltins(*S, All);

  Parser::DeclGroupPtrTy Group;
  Sema::ModuleImportState Imports;
  for (bool AtEnd = Syntax.ParseFirstTopLevelDecl(Group, Imports); !AtEnd;
       AtEnd = Syntax.ParseTopLevelDecl(Group, Imports)) {
    AbsentBody.reset();
    if (Group) {
      llvm::append_range(TopLevel, Group.get());
      Unit.HandleTopLevelDecl(Group.get());
    }
  }
  for (Decl *Alias : S->WeakTopLevelDecls())
    Unit.HandleTopLevelDecl(DeclGroupRef(Alias));
  PP.setTokenWatcher(nullptr);
  S->TemplateInstCallbacks.clear();
  S = nullptr;
  if (!Uses)
    return Error::success();
  if (Error Failure = Uses->finish())
    return Failure;
  return checkBranches(Unit);
}

bool Parsing::usesBrokenTemplate() const {
  return llvm::any_of(Unit.decls(), [&](const Decl *D) {
    return isa<FunctionDecl>(D) &&
           Known.isBrokenTemplate(*cast<FunctionDecl>(D));
  });
}

} // namespace spancc
