#include "ParsedUnit.h"
#include "MergedBodies.h"
#include "Notes.h"
#include "ReadingOrder.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/Mangle.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Sema/Sema.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/TimeProfiler.h"
#include <map>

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
    Decls.insert(D);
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

/// Whether \p D can matter though nothing uses it, or its place in the order
/// can.
static bool isEager(const Decl &D) {
  if (!isa<FunctionDecl, VarDecl>(D))
    return true;
  const auto *Variable = dyn_cast<VarDecl>(&D);
  if (Variable && Variable->isThisDeclarationADefinition() &&
      !Variable->isConstexpr() &&
      (Variable->hasAttr<CUDADeviceAttr>() ||
       Variable->hasAttr<CUDAConstantAttr>() ||
       (Variable->hasInit() && !Variable->hasConstantInitialization())))
    return true;
  return D.hasAttr<CUDAGlobalAttr>() || D.getASTContext().DeclMustBeEmitted(&D);
}

void ParsedUnit::suspend() {
  ASTContext &Context = Compiler.getASTContext();
  writeNotes(Context, EagerNotes,
             llvm::make_filter_range(decls().vec(), [](const Decl *D) {
               return isa<FunctionDecl, VarDecl>(D) && isEager(*D);
             }));
  writeNotes(Context, PartialNotes, Partial);
}

void ParsedUnit::resume() {
  ASTContext &Context = Compiler.getASTContext();
  ExternalASTSource *Preamble = Context.getExternalSource();
  if (!Preamble)
    return;
  for (ValueDecl *D : readNotes(Context, EagerNotes))
    add(D);
  for (ValueDecl *D : readNotes(Context, PartialNotes))
    addPartial(*cast<FunctionDecl>(D));
  if (Variant)
    settleVariant(Context, *Variant);
  Preamble->StartTranslationUnit(this);
}

/// Only debug info tells of these, and a preamble would not bring them up.
static bool isHeaderAlias(const Decl &D) {
  return isa<BaseUsingDecl, UsingDirectiveDecl, NamespaceAliasDecl>(D) &&
         !D.getASTContext().getSourceManager().isInMainFile(D.getLocation());
}

static bool isInstantiation(const Decl &D) {
  if (const auto *Function = dyn_cast<FunctionDecl>(&D))
    return Function->isTemplateInstantiation();
  const auto *Variable = dyn_cast<VarDecl>(&D);
  return Variable &&
         isTemplateInstantiation(Variable->getTemplateSpecializationKind());
}

/// The code must not depend on how much a preamble had parsed and instantiated.
void ParsedUnit::emitInOrder() {
  std::multimap<std::pair<unsigned, unsigned>, Decl *> InPlace;
  std::multimap<std::string, Decl *> ByName;
  ASTNameGenerator Names(Compiler.getASTContext());
  for (size_t I = 0; I != Decls.size(); ++I) { // NOLINT(modernize-loop-convert)
    Decl *D = Decls[I];
    if (!isEager(*D))
      emit(D);
    else if (isInstantiation(*D))
      ByName.emplace(Names.getName(D), D);
    else
      InPlace.emplace(Orders ? Orders->placeOf(D->getLocation()).Written
                             : std::pair(0U, 0U),
                      D);
  }
  CaughtUp = true;
  for (Decl *D : llvm::make_second_range(InPlace))
    emit(D);
  for (Decl *D : llvm::make_second_range(ByName))
    emit(D);

  std::multimap<std::string, CXXRecordDecl *> Tables;
  ASTContext &Context = Compiler.getASTContext();
  for (CXXRecordDecl *Class : TableOwners)
    if (side() == Side::Host || hasDeviceVirtuals(*Class))
      Tables.emplace(QualType(Context.getCanonicalTagType(Class)).getAsString(),
                     Class);
  for (CXXRecordDecl *Class : llvm::make_second_range(Tables))
    Generator->HandleVTable(Class);
}

void ParsedUnit::emit(Decl *D) {
  if (auto *Function = dyn_cast<FunctionDecl>(D);
      Function && isAbsentOn(*Function, side()))
    return;
  if (auto *Variable = dyn_cast<VarDecl>(D);
      Variable &&
      isTemplateInstantiation(Variable->getTemplateSpecializationKind()))
    Generator->HandleCXXStaticMemberVarInstantiation(Variable);
  else if (isa<FunctionDecl, VarDecl>(D) ||
           (side() == Side::Host && !isHeaderAlias(*D)))
    Generator->HandleTopLevelDecl(DeclGroupRef(D));
}

llvm::Module *ParsedUnit::generate(const CodeGenOptions &Options) {
  llvm::TimeTraceScope Timer("Generate IR");
  // The generator gives up after any error, even a dropped one.
  Compiler.getDiagnostics().Reset(/*soft=*/true);
  Context = std::make_unique<llvm::LLVMContext>();

  Generator = CreateLLVMCodeGen(
      Compiler.getDiagnostics(), Compiler.getFrontendOpts().Inputs[0].getFile(),
      Compiler.getVirtualFileSystemPtr(), Compiler.getHeaderSearchOpts(),
      Compiler.getPreprocessorOpts(), Options, *Context);
  Generator->Initialize(Compiler.getASTContext());

  emitInOrder();
  Generator->HandleTranslationUnit(Compiler.getASTContext());
  CaughtUp = false;

  llvm::Module *Module = Generator->GetModule();
  if (!Module)
    return nullptr;
  // The annotations have been read from the declarations.
  if (auto *Table = Module->getNamedGlobal("llvm.global.annotations"))
    Table->eraseFromParent();
  for (const llvm::Function &F : *Module)
    if (const auto *Function = dyn_cast_or_null<FunctionDecl>(declOf(F)))
      Generated.push_back(Function);
  return Module;
}

const Decl *ParsedUnit::declOf(const llvm::GlobalValue &Value) const {
  return Generator->GetDeclForMangledName(Value.getName());
}

} // namespace spancc
