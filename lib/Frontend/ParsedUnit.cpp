#include "ParsedUnit.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Sema/Sema.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/TimeProfiler.h"

namespace spancc {

using namespace clang;

ParsedUnit::ParsedUnit(CompilerInstance &Compiler) : Compiler(Compiler) {}

ParsedUnit::~ParsedUnit() = default;

Side ParsedUnit::side() const {
  return Compiler.getLangOpts().CUDAIsDevice ? Side::Device : Side::Host;
}

void ParsedUnit::dropDeferredChecks() {
  if (Compiler.hasSema())
    Compiler.getSema().DeclsToCheckForDeferredDiags.clear();
}

void ParsedUnit::add(Decl *D) {
  if (D->isTemplated())
    return;
  if (isa<NamespaceDecl, LinkageSpecDecl>(D)) {
    for (Decl *Member : cast<DeclContext>(D)->noload_decls())
      add(Member);
  } else if (auto *Class = dyn_cast<CXXRecordDecl>(D)) {
    // A class defines its inline static members.
    for (Decl *Member : Class->noload_decls())
      if (isa<VarDecl, CXXRecordDecl>(Member))
        add(Member);
  } else if (auto *Function = dyn_cast<FunctionDecl>(D);
             Function && !Function->isThisDeclarationADefinition() &&
             !Function->hasAttr<AliasAttr>()) {
    return;
  } else if (CaughtUp) {
    emit(D);
  } else {
    Decls.push_back(D);
  }
}

bool ParsedUnit::HandleTopLevelDecl(DeclGroupRef Group) {
  dropDeferredChecks();
  for (Decl *D : Group)
    add(D);
  return true;
}

void ParsedUnit::HandleInlineFunctionDefinition(FunctionDecl *Function) {
  if (!Function->isDependentContext())
    add(Function);
}

void ParsedUnit::HandleCXXStaticMemberVarInstantiation(VarDecl *Variable) {
  add(Variable);
}

void ParsedUnit::HandleTagDeclDefinition(TagDecl *Tag) {
  if (auto *Trait = dyn_cast<ClassTemplateSpecializationDecl>(Tag);
      Trait && Trait->getName() == "__spancc_lambda_kind")
    answerLambdaTrait(*Trait);
}

void ParsedUnit::HandleVTable(CXXRecordDecl *Class) {
  TableOwners.push_back(Class);
}

bool ParsedUnit::shouldSkipFunctionBody(Decl *D) {
  FunctionDecl *Function = D->getAsFunction();
  return Function && SkipBody(*Function);
}

bool hasDeviceVirtuals(const CXXRecordDecl &Class) {
  return llvm::any_of(Class.methods(), [](const CXXMethodDecl *Method) {
    return Method->isVirtual() &&
           llvm::is_contained({Space::Device, Space::Both}, spaceOf(*Method));
  });
}

void ParsedUnit::emit(Decl *D) {
  if (auto *Function = dyn_cast<FunctionDecl>(D);
      Function && isAbsentOn(*Function, side()))
    return;
  if (auto *Variable = dyn_cast<VarDecl>(D);
      Variable &&
      isTemplateInstantiation(Variable->getTemplateSpecializationKind()))
    Generator->HandleCXXStaticMemberVarInstantiation(Variable);
  else if (side() == Side::Host || isa<FunctionDecl, VarDecl>(D))
    Generator->HandleTopLevelDecl(DeclGroupRef(D));
}

llvm::Module *ParsedUnit::generate(const CodeGenOptions &Options) {
  llvm::TimeTraceScope Timer("Generate IR");
  // The generator gives up after any error, even a dropped one.
  Compiler.getDiagnostics().Reset(/*soft=*/true);
  Context = std::make_unique<llvm::LLVMContext>();
  Context->setDiscardValueNames(true);
  Generator = CreateLLVMCodeGen(
      Compiler.getDiagnostics(), Compiler.getFrontendOpts().Inputs[0].getFile(),
      Compiler.getVirtualFileSystemPtr(), Compiler.getHeaderSearchOpts(),
      Compiler.getPreprocessorOpts(), Options, *Context);
  Generator->Initialize(Compiler.getASTContext());

  for (size_t I = 0; I != Decls.size(); ++I) // NOLINT(modernize-loop-convert)
    emit(Decls[I]);
  CaughtUp = true;
  for (CXXRecordDecl *Class : TableOwners)
    if (side() == Side::Host || hasDeviceVirtuals(*Class))
      Generator->HandleVTable(Class);
  Generator->HandleTranslationUnit(Compiler.getASTContext());

  llvm::Module *Module = Generator->GetModule();
  // The annotations have been read from the declarations.
  if (auto *Table =
          Module ? Module->getNamedGlobal("llvm.global.annotations") : nullptr)
    Table->eraseFromParent();
  return Module;
}

const Decl *ParsedUnit::declOf(const llvm::GlobalValue &Value) const {
  return Generator->GetDeclForMangledName(Value.getName());
}

} // namespace spancc
