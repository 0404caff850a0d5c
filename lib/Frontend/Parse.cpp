#include "Parse.h"
#include "Compiler.h"
#include "Diagnostics.h"
#include "MissingFeatures.h"
#include "ParsedUnit.h"
#include "Repairs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Parse/Parser.h"
#include "clang/Sema/TemplateInstCallback.h"
#include "llvm/Support/TimeProfiler.h"
#include <list>

namespace spancc {

using namespace clang;

namespace {

/// Keeps an AbsentBodyScope open around each explicit instantiation.
class InstantiationWatcher : public TemplateInstantiationCallback {
public:
  explicit InstantiationWatcher(Side Where) : Where(Where) {}

  void initialize(const Sema &) override {}
  void finalize(const Sema &) override {}
  void atTemplateBegin(const Sema &,
                       const Sema::CodeSynthesisContext &Step) override {
    FunctionDecl *Function = instantiated(Step);
    if (Function && isAbsentOn(*Function, Where))
      Scopes.emplace_back(*Function, Where);
  }
  void atTemplateEnd(const Sema &,
                     const Sema::CodeSynthesisContext &Step) override {
    if (!Scopes.empty() && &Scopes.back().function() == instantiated(Step))
      Scopes.pop_back();
  }

private:
  static FunctionDecl *instantiated(const Sema::CodeSynthesisContext &Step) {
    auto *Function =
        Step.Kind == Sema::CodeSynthesisContext::TemplateInstantiation
            ? dyn_cast_or_null<FunctionDecl>(Step.Entity)
            : nullptr;
    return Function && Function->getTemplateSpecializationKind() ==
                           TSK_ExplicitInstantiationDefinition
               ? Function
               : nullptr;
  }

  Side Where;
  std::list<AbsentBodyScope> Scopes;
};

class ParseAction : public ASTFrontendAction {
public:
  ParseAction(const ParseRequest &Request, const Repairs &Known,
              PassReport &Report)
      : Request(Request), Known(Known), Found(Known), Report(Report) {}

  /// Decides whether a diagnostic is shown, and notes what would mend it.
  bool inspect(const Diagnostic &Info);

  /// The repairs that were known, and those for this parse's errors.
  const Repairs &found() const { return Found; }
  bool usesBrokenTemplate() const { return UsesBrokenTemplate; }

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override;
  void ExecuteAction() override;

  const FunctionDecl *subjectOf(const Diagnostic &Info) const;
  Tokens readTokens();
  bool skipBody(FunctionDecl &Function);
  void followParser(const Token &Tok);
  std::string positionOf(SourceLocation Where) const {
    return spancc::positionOf(Where, getCompilerInstance().getSourceManager());
  }

  const ParseRequest &Request;
  const Repairs &Known;
  Repairs Found;
  PassReport &Report;
  ParsedUnit *Unit = nullptr;
  Sema *S = nullptr;
  const DeclContext *LastContext = nullptr;
  std::optional<AbsentBodyScope> AbsentBody;
  /// Templates of device code, which the host pass need not instantiate.
  std::vector<FunctionDecl *> DeviceTemplates;
  bool UsesBrokenTemplate = false;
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
const FunctionDecl *ParseAction::subjectOf(const Diagnostic &Info) const {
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

bool ParseAction::inspect(const Diagnostic &Info) {
  // Each pass warns about its own code; host flags do not apply to kernels.
  if (isWarning(Info)) {
    const FunctionDecl *Function = subjectOf(Info);
    if (!Request.Target)
      return !Function || !isDeviceCode(*Function);
    return !S || !Request.HasHostPass ||
           (Function && spaceOf(*Function) != Space::Host);
  }

  if (S)
    Found.note(Info, *S);
  return true;
}

bool ParseAction::skipBody(FunctionDecl &Function) {
  if (Known.isBrokenTemplate(Function))
    return true;
  if (&outermost(Function) != &Function)
    return false;

  const SourceManager &Sources = S->getSourceManager();
  SourceLocation Where = Sources.getExpansionLoc(Function.getLocation());
  if (Request.Target)
    return Request.KeptBodies && spaceOf(Function) == Space::Host &&
           !Sources.isInMainFile(Where) &&
           !Request.KeptBodies->contains(positionOf(Where));

  // A kernel that only device code launches must still be registered.
  if (Request.Src.Plain || Request.Src.Device.Relocatable ||
      !isDeviceCode(Function))
    return false;
  // The user's own are parsed, or what only they use would seem unused.
  if (Sources.isInSystemHeader(Where))
    return true;
  if (Function.isDependentContext())
    DeviceTemplates.push_back(&Function);
  return false;
}

void ParseAction::followParser(const Token &Tok) {
  finishKeywords(*S);
  if (Tok.is(tok::eof)) {
    for (FunctionDecl *Template : DeviceTemplates)
      Template->setHasSkippedBody();
    Unit->dropDeferredChecks();
  }
  if (S->CurContext == LastContext)
    return;
  LastContext = S->CurContext;
  if (AbsentBody && AbsentBody->function().Encloses(S->CurContext))
    return;
  AbsentBody.reset();
  auto *Function = dyn_cast<FunctionDecl>(S->CurContext);
  if (Function && !Function->isInlined() && !Function->isDependentContext() &&
      isAbsentOn(*Function, Unit->side()))
    AbsentBody.emplace(*Function, Unit->side());
}

std::unique_ptr<ASTConsumer>
ParseAction::CreateASTConsumer(CompilerInstance &Compiler, StringRef) {
  auto Consumer = std::make_unique<ParsedUnit>(Compiler);
  Unit = Consumer.get();
  Unit->SkipBody = [this](FunctionDecl &Function) {
    return skipBody(Function);
  };
  return Consumer;
}

Tokens ParseAction::readTokens() {
  Preprocessor &PP = getCompilerInstance().getPreprocessor();
  addNvccPragmas(PP);
  PP.EnterMainSourceFile();
  Tokens All = lexAll(PP);
  mendDialect(All, PP);
  Known.apply(All, PP);
  return All;
}

void ParseAction::ExecuteAction() {
  CompilerInstance &Compiler = getCompilerInstance();
  Compiler.createSema(getTranslationUnitKind(), nullptr);
  Sema &Actions = Compiler.getSema();
  Preprocessor &PP = Compiler.getPreprocessor();
  Actions.TemplateInstCallbacks.push_back(
      std::make_unique<InstantiationWatcher>(Unit->side()));

  // The parser's pragma handlers must be there when the tokens are read.
  Parser Reader(PP, Actions, /*SkipFunctionBodies=*/true);
  Tokens All = readTokens();
  if (Compiler.getDiagnostics().hasFatalErrorOccurred())
    return;

  S = &Actions;
  {
    llvm::TimeTraceScope Timer("Parse");
    PP.EnterTokenStream(All, /*DisableMacroExpansion=*/true,
                        /*IsReinject=*/false);
    PP.setTokenWatcher([this](const Token &Tok) { followParser(Tok); });
    Reader.Initialize();
    declareBuiltins(Actions, All);
    Parser::DeclGroupPtrTy Group;
    Sema::ModuleImportState Imports;
    for (bool AtEnd = Reader.ParseFirstTopLevelDecl(Group, Imports); !AtEnd;
         AtEnd = Reader.ParseTopLevelDecl(Group, Imports)) {
      AbsentBody.reset();
      if (Group)
        Unit->HandleTopLevelDecl(Group.get());
    }
    for (Decl *Alias : Actions.WeakTopLevelDecls())
      Unit->HandleTopLevelDecl(DeclGroupRef(Alias));
  }
  S = nullptr;

  UsesBrokenTemplate = llvm::any_of(Unit->decls(), [&](const Decl *D) {
    return isa<FunctionDecl>(D) &&
           Known.isBrokenTemplate(*cast<FunctionDecl>(D));
  });
  if (!Report.Failed && !UsesBrokenTemplate)
    Request.Finish(*Unit, Report);
}

PassReport parse(const ParseRequest &Request) {
  Repairs Known;
  std::optional<PassReport> Unmended;
  while (true) {
    PassReport Report;
    DiagnosticCollector Collector(Report);
    ParseAction Action(Request, Known, Report);
    std::unique_ptr<CompilerInstance> Compiler =
        createCompiler(Request.Src, Request.Target, Collector);
    if (!Compiler)
      return Report;
    Collector.Filter = [&](const Diagnostic &Info) {
      return Action.inspect(Info);
    };
    runAction(*Compiler, Action, Report);

    if (Action.usesBrokenTemplate())
      return std::move(*Unmended);
    if (Report.Failed && Request.Target)
      explainMissingFeatures(Report, *Request.Target);
    if (!Report.Failed || Action.found().size() == Known.size())
      return Report;
    Known = Action.found();
    Unmended = std::move(Report);
  }
}

} // namespace spancc
