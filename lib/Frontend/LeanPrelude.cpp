#include "LeanPrelude.h"
#include "spancc/Support/File.h"
#include "spancc/Support/Message.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"

namespace spancc {

using namespace clang;

bool namesTextures(const Source &Src) {
  auto Text = llvm::expectedToOptional(readFile(Src.Path));
  return Text &&
         llvm::any_of(ArrayRef<StringRef>{"tex1D", "tex2D", "tex3D", "surf1D",
                                          "surf2D", "surf3D", "Cubemap"},
                      [&](StringRef Name) {
                        return (*Text)->getBuffer().contains(Name);
                      });
}

/// Empty unless \p Function is in a system header.
static StringRef systemHeaderOf(const FunctionDecl &Function) {
  const SourceManager &Sources = Function.getASTContext().getSourceManager();
  SourceLocation Where = Sources.getExpansionLoc(Function.getLocation());
  return Sources.isInSystemHeader(Where) ? Sources.getFilename(Where) : "";
}

bool isLeftOut(const FunctionDecl &Function) {
  StringRef Path = systemHeaderOf(Function);
  return Path.ends_with("/bits/specfun.h") ||
         (Path.ends_with(".tcc") && Path.contains("/tr1/"));
}

bool leadsToNoKernel(const FunctionDecl &Function) {
  return !Function.isDependentContext() &&
         systemHeaderOf(Function).contains("/include/c++/");
}

std::string findLeftOut(ArrayRef<const FunctionDecl *> Used) {
  std::string Remark = "parsing the whole prelude: the code uses ";
  for (const FunctionDecl *Function : Used) {
    if (Function->getIdentifier() &&
        Function->getName() == "__spancc_textures_left_out")
      return Remark + "a texture or a surface";
    if (const FunctionDecl *Definition = Function->getDefinition();
        Definition && Definition->hasSkippedBody())
      return Remark + quote(Function->getQualifiedNameAsString());
  }
  return "";
}

} // namespace spancc
