#include "Reader.h"
#include "Compiler.h"
#include "ParsedUnit.h"
#include "spancc/Support/File.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Parse/Parser.h"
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

bool Reader::open() {
  if (!BeginSourceFile(*Compiler, Compiler->getFrontendOpts().Inputs[0])) {
    Report.Failed = true;
    return false;
  }
  Compiler->createSema(Kind, nullptr);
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

bool Reader::openSource() {
  Compiler = createCompiler(Src, Target, Collector);
  return Compiler && open();
}

bool Reader::openScript(ArrayRef<Directive> Lines) {
  Compiler = createCompiler(Src, Target, Collector);
  if (!Compiler)
    return false;
  std::string Text;
  for (const Directive &Line : Lines)
    if (Line.Kind != Directive::Flag)
      Text += Line.Text;
  std::string Path = joinPath(resourceDir(), "<leading includes>");
  PreprocessorOptions &Options = Compiler->getPreprocessorOpts();
  Options.Includes.clear();
  Options.addRemappedFile(Path,
                          llvm::MemoryBuffer::getMemBufferCopy(Text).release());
  FrontendInputFile &Input = Compiler->getFrontendOpts().Inputs[0];
  Input = FrontendInputFile(Path, Input.getKind());
  Compiler->getLangOpts().CompilingPCH = true;
  Compiler->getLangOpts().PCHInstantiateTemplates = !Target;
  Kind = TU_Prefix;
  return open();
}

bool Reader::openAfter(StringRef AST, StringRef Macros) {
  std::string Path = joinPath(resourceDir(), "<preamble>");
  auto Memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  Memory->addFileNoOwn(Path, 0, llvm::MemoryBufferRef(AST, Path));
  Compiler = createCompiler(Src, Target, Collector, Memory);
  if (!Compiler)
    return false;
  PreprocessorOptions &Options = Compiler->getPreprocessorOpts();
  Options.ImplicitPCHInclude = Path;
  // clang would go by time stamps, and refuse any change of flags.
  Options.DisablePCHOrModuleValidation = DisableValidationForModuleKind::PCH;
  if (!open())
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
