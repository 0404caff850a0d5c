#include "Reader.h"
#include "Compiler.h"
#include "ParsedUnit.h"
#include "spancc/Support/File.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Parse/Parser.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/TimeProfiler.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace spancc {

using namespace clang;

Reader::Reader(const Source &Src, std::optional<Arch> Target)
    : Src(Src), Target(Target) {}

Reader::~Reader() {
  if (!Syntax)
    return;
  Syntax.reset();
  Compiler->getFrontendOpts().DisableFree = false;
  EndSourceFile();
}

std::unique_ptr<ASTConsumer> Reader::CreateASTConsumer(CompilerInstance &,
                                                       StringRef) {
  auto Consumer = std::make_unique<ParsedUnit>(*Compiler);
  Unit = Consumer.get();
  return Consumer;
}

bool Reader::begin() {
  if (!BeginSourceFile(*Compiler, Compiler->getFrontendOpts().Inputs[0])) {
    Report.Failed = true;
    return false;
  }
  Compiler->createSema(getTranslationUnitKind(), nullptr);
  // Comments and pragmas can draw a diagnostic before the parser has started.
  Compiler->getSema().CurContext =
      Compiler->getASTContext().getTranslationUnitDecl();
  // The parser's pragma handlers must be there when the tokens are read.
  Syntax = std::make_unique<Parser>(preprocessor(), Compiler->getSema(),
                                    /*SkipFunctionBodies=*/true);
  addNvccPragmas(preprocessor());
  recordDependencies(preprocessor(), Report);
  return true;
}

void Reader::useScript(ArrayRef<Directive> Lines, Libraries Which) {
  std::string &Text = ScriptText.emplace();
  for (const Directive &Line : Lines)
    if (Line.Kind != Directive::Flag)
      Text += Line.Text;
  ScriptFolder = Which == Libraries::All
                     ? llvm::sys::path::parent_path(Src.Path).str()
                     : resourceDir();
}

void Reader::applyScript(StringRef Name) {
  if (!ScriptText)
    return;
  std::string Path = joinPath(ScriptFolder, Name);
  PreprocessorOptions &Options = Compiler->getPreprocessorOpts();
  Options.Includes.clear();
  Options.WriteCommentListToPCH = false;
  Options.addRemappedFile(
      Path, llvm::MemoryBuffer::getMemBufferCopy(*ScriptText).release());
  FrontendInputFile &Input = Compiler->getFrontendOpts().Inputs[0];
  Input = FrontendInputFile(Path, Input.getKind());
  Compiler->getLangOpts().CompilingPCH = true;
  Compiler->getLangOpts().PCHInstantiateTemplates = !Target;
}

bool Reader::open() {
  Compiler = createCompiler(Src, Target, Collector);
  if (!Compiler)
    return false;
  applyScript("<leading includes>");
  return begin();
}

namespace {
/// Has some paths lead to other files, which then go by their own names.
class RenamingFiles : public llvm::vfs::ProxyFileSystem {
public:
  explicit RenamingFiles(ArrayRef<Renaming> Paths)
      : ProxyFileSystem(llvm::vfs::getRealFileSystem()) {
    for (const Renaming &Path : Paths)
      Names[Path.From] = Path.To;
  }

private:
  llvm::ErrorOr<llvm::vfs::Status> status(const Twine &Path) override {
    auto Renamed = Names.find(Path.str());
    if (Renamed == Names.end())
      return ProxyFileSystem::status(Path);
    llvm::ErrorOr<llvm::vfs::Status> Found =
        ProxyFileSystem::status(Renamed->second);
    if (Found)
      Found->ExposesExternalVFSPath = true;
    return Found;
  }

  llvm::StringMap<std::string> Names;
};
} // namespace

bool Reader::openAfter(StringRef AST, ArrayRef<Renaming> Paths,
                       StringRef Macros) {
  std::string Path = joinPath(resourceDir(), "<preamble>");
  auto Memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  Memory->addFileNoOwn(Path, 0, llvm::MemoryBufferRef(AST, Path));
  auto Files = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(
      llvm::makeIntrusiveRefCnt<RenamingFiles>(Paths));
  Files->pushOverlay(Memory);
  Compiler = createCompiler(Src, Target, Collector, Files);
  if (!Compiler)
    return false;
  PreprocessorOptions &Options = Compiler->getPreprocessorOpts();
  Options.ImplicitPCHInclude = Path;
  // clang would go by time stamps, and refuse any change of flags.
  Options.DisablePCHOrModuleValidation = DisableValidationForModuleKind::PCH;
  applyScript("<later includes>");
  if (!begin())
    return false;

  std::string Text =
      ("# 1 \"<command line>\" 1\n" + Macros + "# 1 \"<built-in>\" 2\n").str();
  for (const std::string &Header : Options.Includes)
    Text += "#include \"" + Header + "\"\n";
  preprocessor().setPredefines(Text);
  return true;
}

Tokens Reader::readAll() {
  preprocessor().EnterMainSourceFile();
  Tokens All = lexAll(preprocessor());
  mendDialect(All, preprocessor());
  return All;
}

void Reader::skim(bool ToEnd) {
  llvm::TimeTraceScope Timer("Skim directives");
  Preprocessor &PP = preprocessor();
  PP.EnterMainSourceFile();
  if (ToEnd)
    PP.SetMacroExpansionOnlyInDirectives();
  Token Tok;
  do
    PP.Lex(Tok);
  while (Tok.isNot(tok::eof) && ToEnd);
}

} // namespace spancc
