#include "Registration.h"
#include "ParsedUnit.h"
#include "Tokens.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/GlobalDecl.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/Path.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

namespace spancc {

using namespace llvm;

namespace {
/// A call of __cudaRegisterFunction, __cudaRegisterVar or their like.
struct Registered {
  CallInst *Call;
  GlobalValue *Host;
  std::string DeviceName;
  const clang::Decl *Decl;
};
} // namespace

static std::vector<Registered> findRegistered(Module &M,
                                              const ParsedUnit &Unit) {
  std::vector<Registered> Found;
  if (Function *Registrar = M.getFunction("__cuda_register_globals")) {
    for (Instruction &I : instructions(*Registrar)) {
      StringRef Name;
      auto *Call = dyn_cast<CallInst>(&I);
      if (!Call || !getConstantStringInfo(Call->getArgOperand(3), Name))
        continue;
      auto *Host = cast<GlobalValue>(Call->getArgOperand(1));
      Found.push_back({Call, Host, Name.str(), Unit.declOf(*Host)});
    }
  }
  return Found;
}

/// Depends on nothing that differs between two folders with the same sources.
static std::string computeModuleId(const Module &M, const ParsedUnit &Unit,
                                   const Source &Src) {
  const clang::SourceManager &Sources = Unit.compiler().getSourceManager();
  BLAKE3 Hash;
  Hash.update(Sources.getBufferData(Sources.getMainFileID()));
  for (StringRef Flag : Src.Flags)
    if (Flag.starts_with("-D") || Flag.starts_with("-U"))
      Hash.update(Flag);
  Hash.update(sys::path::filename(Src.Path));
  for (const GlobalValue &Value : M.global_values())
    if (!Value.isDeclaration() && Value.hasExternalLinkage())
      Hash.update(Value.getName());
  return toHex(Hash.final<8>(), /*LowerCase=*/true);
}

std::string withModuleId(StringRef Name, const ParsedUnit &Unit,
                         StringRef ModuleId) {
  auto [Before, After] =
      Name.split(Unit.compiler().getASTContext().getCUIDHash());
  return Before == Name ? Name.str() : (Before + ModuleId + After).str();
}

std::string withoutStaticMark(StringRef Name, const clang::Decl *D,
                              const Source &Src) {
  const auto *Kernel = dyn_cast_or_null<clang::FunctionDecl>(D);
  if (!Kernel || Src.Device.Relocatable || !Kernel->getIdentifier() ||
      Kernel->isExternallyVisible() ||
      Kernel->getCanonicalDecl()->getStorageClass() != clang::SC_Static)
    return Name.str();
  std::string Marked =
      ("L" + Twine(Kernel->getName().size()) + Kernel->getName()).str();
  std::string Plain = Name.str();
  if (size_t At = Plain.find(Marked); At != std::string::npos)
    Plain.erase(At, 1);
  return Plain;
}

/// The bodies that a device pass must parse to instantiate what is registered:
/// those of the functions from which it can be reached.
static StringSet<> findKeptBodies(ArrayRef<Registered> Entries,
                                  const ParsedUnit &Unit) {
  SetVector<const Value *> Leading;
  for (const Registered &Entry : Entries)
    Leading.insert(Entry.Host);
  StringSet<> Positions;
  auto Keep = [&](const clang::FunctionDecl &Function) {
    const clang::FunctionDecl *Written =
        Function.getTemplateInstantiationPattern();
    if (!Written)
      Written = Function.getDefinition();
    if (Written)
      Positions.insert(positionOf(Written->getLocation(),
                                  Unit.compiler().getSourceManager()));
  };
  for (size_t I = 0; I != Leading.size(); ++I) {
    const auto *Global = dyn_cast<GlobalValue>(Leading[I]);
    const clang::Decl *D = Global ? Unit.declOf(*Global) : nullptr;
    const auto *Function = dyn_cast_or_null<clang::FunctionDecl>(D);
    if (Function)
      Keep(outermost(*Function));
    // What is no template is parsed whether or not it is used.
    if (Function && !Function->isTemplateInstantiation() &&
        !Function->isDefaulted() &&
        !outermost(*Function).isTemplateInstantiation())
      continue;
    for (const User *U : Leading[I]->users()) {
      const auto *Use = dyn_cast<Instruction>(U);
      Leading.insert(Use ? Use->getFunction() : cast<Value>(U));
    }
  }
  return Positions;
}

/// nvcc gives a kernel's stub the kernel's own symbol.
static void nameStub(Function &Stub, const clang::FunctionDecl &Kernel,
                     const ParsedUnit &Unit, const Source &Src) {
  Stub.setComdat(nullptr);
  Stub.setName(Unit.generator().GetMangledName(
      clang::GlobalDecl(&Kernel, clang::KernelReferenceKind::Kernel)));
  if (Stub.isDeclaration() || Stub.hasLocalLinkage())
    return;
  if (Src.StaticTemplateStubs && !Src.Device.Relocatable &&
      Kernel.getTemplateSpecializationKind() ==
          clang::TSK_ImplicitInstantiation) {
    Stub.setVisibility(GlobalValue::DefaultVisibility);
    Stub.setLinkage(GlobalValue::InternalLinkage);
  } else if (Src.HiddenDeviceEntities &&
             !Kernel.getLinkageAndVisibility().isVisibilityExplicit()) {
    Stub.setVisibility(GlobalValue::HiddenVisibility);
  }
}

/// The runtime gives the address of a managed variable once the module has
/// been loaded, so each use asks for that first. Returns the pointer it fills.
static GlobalVariable *redirectManaged(GlobalVariable &Shadow) {
  Module &M = *Shadow.getParent();
  PointerType *Pointer = PointerType::getUnqual(M.getContext());
  auto *Address = new GlobalVariable(
      M, Pointer, /*isConstant=*/false, GlobalValue::InternalLinkage,
      Constant::getNullValue(Pointer), Shadow.getName() + ".address");
  Function *Getter = Function::Create(FunctionType::get(Pointer, false),
                                      GlobalValue::InternalLinkage,
                                      Shadow.getName() + ".get", M);
  auto *Entry = BasicBlock::Create(M.getContext(), "", Getter);
  auto *Load = BasicBlock::Create(M.getContext(), "", Getter);
  auto *Done = BasicBlock::Create(M.getContext(), "", Getter);
  IRBuilder<> B(Entry);
  B.CreateCondBr(B.CreateIsNull(B.CreateLoad(Pointer, Address)), Load, Done);
  B.SetInsertPoint(Load);
  B.CreateCall(
      M.getOrInsertFunction("__cudaInitModule", B.getInt8Ty(), Pointer),
      B.CreateLoad(Pointer, M.getNamedGlobal("__spancc_handle")));
  B.CreateBr(Done);
  B.SetInsertPoint(Done);
  B.CreateRet(B.CreateLoad(Pointer, Address));

  Constant *Whole = &Shadow;
  convertUsersOfConstantsToInstructions(Whole);
  for (Use &U : make_early_inc_range(Shadow.uses())) {
    auto *At = dyn_cast<Instruction>(U.getUser());
    if (auto *Phi = dyn_cast_or_null<PHINode>(At))
      At = Phi->getIncomingBlock(U)->getTerminator();
    if (At)
      U.set(IRBuilder<>(At).CreateCall(Getter));
  }
  return Address;
}

/// Registers every managed variable that the host uses, also those that another
/// source defines: each source has a pointer of its own.
static void registerManaged(Module &M, const ParsedUnit &Unit,
                            MutableArrayRef<Registered> Entries) {
  SmallVector<GlobalVariable *> Managed;
  for (GlobalVariable &Variable : M.globals())
    if (const clang::Decl *D = Unit.declOf(Variable);
        D && annotation(*D, "managed"))
      Managed.push_back(&Variable);
  Function *Registrar = M.getFunction("__cuda_register_globals");
  if (Managed.empty() || !Registrar)
    return;

  IRBuilder<> B(Registrar->back().getTerminator());
  Type *Pointer = B.getPtrTy();
  Value *Handle = Registrar->getArg(0);
  B.CreateStore(Handle, new GlobalVariable(M, Pointer, /*isConstant=*/false,
                                           GlobalValue::InternalLinkage,
                                           Constant::getNullValue(Pointer),
                                           "__spancc_handle"));
  FunctionCallee Register = M.getOrInsertFunction(
      "__cudaRegisterManagedVar", B.getVoidTy(), Pointer, Pointer, Pointer,
      Pointer, B.getInt32Ty(), B.getInt64Ty(), B.getInt32Ty(), B.getInt32Ty());
  for (GlobalVariable *Shadow : Managed) {
    auto *Entry = find_if(
        Entries, [&](const Registered &Each) { return Each.Host == Shadow; });
    bool IsExtern = Entry == Entries.end();
    Value *Name = IsExtern ? B.CreateGlobalString(Shadow->getName())
                           : Entry->Call->getArgOperand(3);
    if (!IsExtern)
      Entry->Call->eraseFromParent();
    uint64_t Size = M.getDataLayout().getTypeAllocSize(Shadow->getValueType());
    B.CreateCall(Register, {Handle, redirectManaged(*Shadow), Name, Name,
                            B.getInt32(IsExtern), B.getInt64(Size),
                            B.getInt32(0), B.getInt32(0)});

    Shadow->removeDeadConstantUsers();
    if (!Shadow->use_empty()) {
      clang::DiagnosticsEngine &Diags = Unit.compiler().getDiagnostics();
      Diags.Report(Unit.declOf(*Shadow)->getLocation(),
                   Diags.getCustomDiagID(
                       clang::DiagnosticsEngine::Error,
                       "the address of a __managed__ variable is not a "
                       "constant; take it inside a function"));
    }
  }
}

/// clang names relocatable code after the source's path, so a source that is
/// compiled twice would collide with itself.
static void setRelocatableId(Module &M, StringRef ModuleId) {
  std::string Id = ("__nv_" + ModuleId).str();
  for (GlobalValue &Value : M.global_values()) {
    for (StringRef Prefix : {"__cudaRegisterLinkedBinary", "__fatbinwrap"})
      if (Value.getName().starts_with(Prefix))
        Value.setName(Prefix + Id);
    if (auto *Text = dyn_cast<GlobalVariable>(&Value);
        Text && Text->getSection() == "__nv_module_id")
      Text->replaceInitializer(
          ConstantDataArray::getString(M.getContext(), Id));
  }
}

/// The runtime must know the kernels before any constructor of the user's can
/// launch one.
static void registerFirst(Module &M) {
  Function *Constructor = M.getFunction("__cuda_module_ctor");
  if (!Constructor)
    return;
  SmallVector<Constant *> Later;
  transformGlobalCtors(M, [&](Constant *Entry) {
    if (Entry->getOperand(1) != Constructor)
      Later.push_back(Entry);
    return nullptr;
  });
  constexpr int DefaultPriority = 65535;
  appendToGlobalCtors(M, Constructor, DefaultPriority);
  for (Constant *Entry : Later)
    appendToGlobalCtors(
        M, cast<Function>(Entry->getOperand(1)),
        static_cast<int>(
            cast<ConstantInt>(Entry->getOperand(0))->getZExtValue()),
        cast<Constant>(Entry->getOperand(2)));
}

Manifest finishRegistration(Module &M, const ParsedUnit &Unit,
                            const Source &Src) {
  std::vector<Registered> Entries = findRegistered(M, Unit);
  Manifest Result;
  Result.ModuleId = computeModuleId(M, Unit, Src);
  Result.KeptBodies = findKeptBodies(Entries, Unit);

  for (const Registered &Entry : Entries) {
    std::string Name = withoutStaticMark(
        withModuleId(Entry.DeviceName, Unit, Result.ModuleId), Entry.Decl, Src);
    Result.Symbols.insert(Name);
    if (Name != Entry.DeviceName)
      cast<GlobalVariable>(Entry.Call->getArgOperand(3))
          ->replaceInitializer(
              ConstantDataArray::getString(M.getContext(), Name));
    if (isa<GlobalVariable>(Entry.Host) && !Entry.Host->hasLocalLinkage() &&
        Src.HiddenDeviceEntities &&
        !cast<clang::NamedDecl>(Entry.Decl)
             ->getLinkageAndVisibility()
             .isVisibilityExplicit())
      Entry.Host->setVisibility(GlobalValue::HiddenVisibility);
  }
  registerManaged(M, Unit, Entries);
  for (Function &Stub : M)
    if (const auto *Kernel =
            dyn_cast_or_null<clang::FunctionDecl>(Unit.declOf(Stub));
        Kernel && spaceOf(*Kernel) == Space::Kernel)
      nameStub(Stub, *Kernel, Unit, Src);
  if (Src.Device.Relocatable)
    setRelocatableId(M, Result.ModuleId);
  registerFirst(M);
  return Result;
}

} // namespace spancc
