// The declarations of a source, held back from code generation until the whole
// source has been parsed and each function's execution space is known.

#ifndef SPANCC_LIB_FRONTEND_PARSEDUNIT_H
#define SPANCC_LIB_FRONTEND_PARSEDUNIT_H

#include "ExecutionSpace.h"
#include "VariantSet.h"
#include "clang/AST/ASTConsumer.h"
#include "llvm/ADT/SetVector.h"
#include <functional>
#include <memory>
#include <vector>

namespace llvm {
class GlobalValue;
class LLVMContext;
class Module;
} // namespace llvm

namespace clang {
class CodeGenerator;
class CodeGenOptions;
class CompilerInstance;
} // namespace clang

namespace spancc {

class Reordering;

class ParsedUnit : public clang::ASTConsumer {
public:
  explicit ParsedUnit(clang::CompilerInstance &Compiler);
  ~ParsedUnit() override;

  clang::CompilerInstance &compiler() const { return Compiler; }
  Side side() const;

  /// Asked at the start of each function body.
  std::function<bool(clang::FunctionDecl &)> SkipBody;

  /// The functions and variables seen so far, outside functions. It grows
  /// whenever a precompiled header yields more.
  ArrayRef<clang::Decl *> decls() const { return Decls.getArrayRef(); }
  /// Whether the parser has come to the end, where templates are instantiated.
  bool IsPastText = false;
  /// The functions that only some variants have.
  ArrayRef<clang::FunctionDecl *> partialFunctions() const {
    return Partial.getArrayRef();
  }

  void addPartial(clang::FunctionDecl &Function) { Partial.insert(&Function); }

  /// Notes in the AST of a preamble which declarations matter unasked.
  void suspend();
  /// Takes those up, if there is a preamble.
  void resume();
  /// Whether code was reached that had an error which a preamble did not keep.
  bool HasLostError = false;

  /// Set while code is generated after a borrowed preamble.
  Reordering *Orders = nullptr;
  VariantSet Variants;
  /// Set where the source is parsed for one variant of a shared preamble.
  std::optional<unsigned> Variant;

  /// The classes whose virtual table this source defines.
  ArrayRef<clang::CXXRecordDecl *> tableOwners() const { return TableOwners; }
  /// Keeps clang from checking each exported function as code of this side.
  void dropDeferredChecks();

  /// Generates the code of this side. Null after an error.
  llvm::Module *generate(const clang::CodeGenOptions &Options);
  /// The declaration that generate made \p Value from, if any.
  const clang::Decl *declOf(const llvm::GlobalValue &Value) const;
  /// Those that generate defined or declared.
  ArrayRef<const clang::FunctionDecl *> generatedFunctions() const {
    return Generated;
  }
  clang::CodeGenerator &generator() const { return *Generator; }

  bool HandleTopLevelDecl(clang::DeclGroupRef Group) override;
  void HandleInlineFunctionDefinition(clang::FunctionDecl *Function) override;
  void HandleCXXStaticMemberVarInstantiation(clang::VarDecl *Variable) override;
  void HandleTagDeclDefinition(clang::TagDecl *Tag) override;
  void HandleVTable(clang::CXXRecordDecl *Class) override;
  bool shouldSkipFunctionBody(clang::Decl *D) override;

private:
  void add(clang::Decl *D);
  void emit(clang::Decl *D);
  void emitInOrder();

  clang::CompilerInstance &Compiler;
  llvm::SetVector<clang::Decl *> Decls;

  llvm::SetVector<clang::FunctionDecl *> Partial;
  std::vector<clang::CXXRecordDecl *> TableOwners;
  std::vector<const clang::FunctionDecl *> Generated;
  std::unique_ptr<llvm::LLVMContext> Context;
  std::unique_ptr<clang::CodeGenerator> Generator;
  /// Whether Generator has had all of Decls, and still takes new ones directly.
  bool CaughtUp = false;
};

/// Whether the device needs the virtual table of \p Class.
bool hasDeviceVirtuals(const clang::CXXRecordDecl &Class);

} // namespace spancc

#endif
