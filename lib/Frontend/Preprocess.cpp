// -E and -M.

#include "Compiler.h"
#include "Diagnostics.h"
#include "spancc/Support/File.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/Utils.h"
#include "clang/Lex/Preprocessor.h"

namespace spancc {

namespace {
class PreprocessAction : public clang::PreprocessorFrontendAction {
public:
  explicit PreprocessAction(llvm::raw_ostream &Out) : Out(Out) {}

private:
  void ExecuteAction() override {
    clang::CompilerInstance &Compiler = getCompilerInstance();
    clang::PreprocessorOutputOptions &Options =
        Compiler.getPreprocessorOutputOpts();
    Options.ShowCPP = !Options.ShowMacros || Options.ShowCPP;
    clang::DoPrintPreprocessedInput(Compiler.getPreprocessor(), &Out, Options);
  }

  llvm::raw_ostream &Out;
};
} // namespace

PassReport preprocess(const Source &Src, std::optional<Arch> Target,
                      StringRef OutputPath) {
  PassReport Report;
  DiagnosticCollector Collector(Report);
  auto Compiler = createCompiler(Src, Target, Collector);
  if (!Compiler)
    return Report;

  std::string Text;
  llvm::raw_string_ostream Out(Text);
  PreprocessAction Action(Out);
  if (!Action.BeginSourceFile(*Compiler,
                              Compiler->getFrontendOpts().Inputs[0])) {
    Report.Failed = true;
    return Report;
  }
  recordDependencies(Compiler->getPreprocessor(), Report);
  if (Error Failure = Action.Execute())
    fail(Report, std::move(Failure));
  Action.EndSourceFile();
  if (!Report.Failed && !OutputPath.empty())
    if (Error Failure = writeFile(OutputPath, Text))
      fail(Report, std::move(Failure));
  return Report;
}

} // namespace spancc
