#include "DeviceModule.h"
#include "CastAlignment.h"
#include "DeviceLaunch.h"
#include "ParsedUnit.h"
#include "Registration.h"
#include "SpaceCheck.h"
#include "Tokens.h"
#include "spancc/Backend/Marks.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Mangle.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

namespace spancc {

using namespace llvm;
using clang::FunctionDecl;

/// None of the host's settings but those that decide what debug info says.
static clang::CodeGenOptions deviceOptions(const clang::CodeGenOptions &Host,
                                           const DeviceOptions &Device) {
  clang::CodeGenOptions Options;
  Options.OptimizationLevel = 3;
  Options.setInlining(clang::CodeGenOptions::NormalInlining);
  Options.UnrollLoops = true;
  Options.DiscardValueNames = true;
  // nvcc assumes nothing from types, and lets a function fall off its end.
  Options.RelaxedAliasing = true;
  Options.StrictReturn = false;
  Options.EnableNoundefAttrs = false;
  Options.EmitVersionIdentMetadata = false;
  Options.setFiniteLoops(clang::CodeGenOptions::FiniteLoopsKind::Never);
  Options.FP32DenormalMode = Device.FlushDenormals
                                 ? DenormalMode::getPreserveSign()
                                 : DenormalMode::getIEEE();
  Options.MainFileName = Host.MainFileName;
  Options.DebugCompilationDir = Host.DebugCompilationDir;
  Options.DebugPrefixMap = Host.DebugPrefixMap;
  Options.DebugColumnInfo = true;
  if (Device.DebugInfo != DeviceDebugInfo::None) {
    Options.DwarfVersion = 2;
    Options.setDebugInfo(Device.DebugInfo == DeviceDebugInfo::Full
                             ? codegenoptions::LimitedDebugInfo
                             : codegenoptions::DebugDirectivesOnly);
  }
  return Options;
}

void keepDeviceVariables(ParsedUnit &Unit, const Manifest *Host) {
  clang::ASTContext &Context = Unit.compiler().getASTContext();
  clang::ASTNameGenerator Names(Context);
  // clang counts the uses in all code, and forgets those in a preamble.
  Context.CUDADeviceVarODRUsedByHost.clear();
  Context.CUDAExternalDeviceDeclODRUsedByHost.clear();
  for (size_t I = 0; I != Unit.decls().size(); ++I) {
    auto *Variable = dyn_cast<clang::VarDecl>(Unit.decls()[I]);

    if (!Variable || !Variable->isThisDeclarationADefinition() ||
        !hasDeviceKeyword(*Variable))
      continue;
    auto IsRegistered = [&] {
      std::string Name = Names.getName(Variable);
      return Host->Symbols.contains(Name) ||
             Host->Symbols.contains(Name + "__static__" + Host->ModuleId);
    };
    if (!Variable->getType().isConstant(Context) || (Host && IsRegistered())) {
      if (Unit.side() == Side::Device)
        Variable->addAttr(clang::UsedAttr::CreateImplicit(Context));
      // Only then does relocatable code give a static one a name of its own.
      Context.CUDADeviceVarODRUsedByHost.insert(Variable);
    }
  }
}

static void applyKernelAttributes(Function &F, const FunctionDecl &D) {
  auto Set = [&](StringRef Keyword, StringRef Attribute, size_t Count) {
    std::optional<SmallVector<int64_t, 3>> Values = annotation(D, Keyword);
    if (!Values)
      return false;
    // A cluster with no size takes it from the launch.
    Values->resize(Count, Values->empty() ? 0 : 1);
    F.addFnAttr(Attribute, join(map_range(*Values, itostr), ","));
    return true;
  };
  Set("maxnreg", "nvvm.maxnreg", 1);
  if (Set("block_size", "nvvm.reqntid", 3))
    F.addFnAttr("nvvm.blocksareclusters");
  Set("block_cluster", "nvvm.cluster_dim", 3);
  Set("cluster_dims", "nvvm.cluster_dim", 3);
}

/// Whether nvcc says nothing when \p Caller uses a host function.
static bool mayUseHostCode(const FunctionDecl *Caller) {
  return Caller &&
         (annotation(outermost(*Caller), "unchecked") ||
          (spaceOf(*Caller) == Space::Inferred &&
           Caller->getASTContext().getSourceManager().isInSystemHeader(
               Caller->getLocation())));
}

/// Leaves \p F, a host function, no body and only the uses that are errors.
static void cutHostFunction(Function &F, const Twine &Message,
                            const ParsedUnit &Unit) {
  F.deleteBody();
  F.setComdat(nullptr);
  F.addFnAttr(HostFunctionMark, Message.str());
  // Tables of virtual functions have slots for the host's too.
  F.replaceUsesWithIf(Constant::getNullValue(F.getType()),
                      [](Use &U) { return isa<Constant>(U.getUser()); });
  SmallVector<WeakVH> Calls(F.users());
  for (Value *User : Calls) {
    auto *Call = dyn_cast_or_null<CallBase>(User);
    if (Call && mayUseHostCode(dyn_cast_or_null<FunctionDecl>(
                    Unit.declOf(*Call->getFunction())))) {
      IRBuilder<>(Call).CreateIntrinsic(Intrinsic::trap, {});
      changeToUnreachable(Call);
    }
  }
}

static void cutHostCode(Module &M, const ParsedUnit &Unit,
                        const ReachedCode &Reached) {
  for (Function &F : M) {
    const auto *D = dyn_cast_or_null<FunctionDecl>(Unit.declOf(F));
    if (F.getName() == "__cxa_allocate_exception" ||
        F.getName() == "__cxa_rethrow") {
      cutHostFunction(F, "device code cannot throw an exception", Unit);
    } else if (D && isAbsentOn(*D, Side::Device) &&
               // The backend has the device's own, as in __builtin_expf.
               (!D->isImplicit() || Reached.Foreign.contains(D))) {
      clang::SourceLocation Use = Reached.Foreign.lookup(D->getCanonicalDecl());
      cutHostFunction(
          F,
          positionOf(Use.isValid() ? Use : D->getLocation(),
                     Unit.compiler().getSourceManager()) +
              ": a kernel reaches the __host__ function '" +
              D->getQualifiedNameAsString() +
              "'; declare it __host__ __device__, or guard the call with "
              "'#ifndef __CUDA_ARCH__'",
          Unit);
    }
  }
}

/// clang puts a const variable in constant memory unasked. That holds 64 KB,
/// and serves the different addresses of a warp one after the other.
static bool isConstantUnasked(const GlobalVariable &Variable,
                              const clang::VarDecl &D) {
  return Variable.getAddressSpace() == NVPTXAS::ADDRESS_SPACE_CONST &&
         all_of(
             D.getMostRecentDecl()->specific_attrs<clang::CUDAConstantAttr>(),
             [](const clang::Attr *A) { return A->isImplicit(); });
}

static void moveToGlobalMemory(GlobalVariable &Old) {
  auto *New = new GlobalVariable(
      *Old.getParent(), Old.getValueType(), Old.isConstant(), Old.getLinkage(),
      Old.hasInitializer() ? Old.getInitializer() : nullptr, "", &Old,
      GlobalValue::NotThreadLocal, NVPTXAS::ADDRESS_SPACE_GLOBAL);
  New->copyAttributesFrom(&Old);
  New->setComdat(Old.getComdat());
  New->takeName(&Old);
  SmallVector<DIGlobalVariableExpression *> Descriptions;
  Old.getDebugInfo(Descriptions);
  for (DIGlobalVariableExpression *Each : Descriptions) {
    // The expression names the old space.
    Each->replaceOperandWith(1, DIExpression::get(Old.getContext(), {}));
    New->addDebugInfo(Each);
  }
  Old.replaceAllUsesWith(ConstantExpr::getAddrSpaceCast(New, Old.getType()));
  Old.eraseFromParent();
}

static void finishVariable(GlobalVariable &Variable, const clang::VarDecl &D) {
  Module &M = *Variable.getParent();
  // Not even the host may change a const variable, so its value can be used.
  if (D.getType().isConstantStorage(D.getASTContext(), /*ExcludeCtor=*/true,
                                    /*ExcludeDtor=*/false) &&
      Variable.hasInitializer() && !D.hasAttr<clang::CUDASharedAttr>() &&
      D.getAnyInitializer()) {
    Variable.setExternallyInitialized(false);
    Variable.setConstant(true);
  }
  if (annotation(D, "managed")) {
    LLVMContext &Context = M.getContext();
    M.getOrInsertNamedMetadata("nvvm.annotations")
        ->addOperand(MDNode::get(
            Context,
            {ValueAsMetadata::get(&Variable), MDString::get(Context, "managed"),
             ValueAsMetadata::get(
                 ConstantInt::get(Type::getInt32Ty(Context), 1))}));
  }
  // Every `extern __shared__` names the start of the dynamic shared memory,
  // whatever size it claims.
  if (D.hasAttr<clang::CUDASharedAttr>() && Variable.isDeclaration()) {
    auto *Unsized = new GlobalVariable(
        M, ArrayType::get(Type::getInt8Ty(M.getContext()), 0),
        /*isConstant=*/false, GlobalValue::ExternalLinkage, nullptr, "",
        &Variable, GlobalValue::NotThreadLocal, Variable.getAddressSpace());
    Align Widest = std::max(Variable.getAlign().valueOrOne(), Align(16));
    for (const clang::VarDecl *Each : D.redecls())
      Widest =
          std::max(Widest, D.getASTContext().getDeclAlign(Each).getAsAlign());
    Unsized->setAlignment(Widest);
    Unsized->takeName(&Variable);
    Variable.replaceAllUsesWith(Unsized);
    Variable.eraseFromParent();
  } else if (isConstantUnasked(Variable, D)) {
    moveToGlobalMemory(Variable);
  }
}

/// Whether a header instantiated \p Kernel for host code that is never
/// emitted, so that nothing can launch it.
static bool isUnlaunchable(const FunctionDecl &Kernel) {
  const clang::SourceManager &Sources =
      Kernel.getASTContext().getSourceManager();
  return Kernel.getTemplateSpecializationKind() ==
             clang::TSK_ImplicitInstantiation &&
         !Sources.isInMainFile(
             Sources.getExpansionLoc(Kernel.getPointOfInstantiation()));
}

/// clang keeps no trace of `__restrict__` on a local variable.
static void markRestrictLocals(const clang::Decl &D) {
  const auto *Function = dyn_cast<FunctionDecl>(&D);
  if (!Function || !Function->hasBody(Function))
    return;
  for (clang::Decl *Inner : Function->decls())
    if (auto *Local = dyn_cast<clang::VarDecl>(Inner);
        Local && Local->isLocalVarDecl() && Local->hasLocalStorage() &&
        Local->getType()->isPointerType() &&
        Local->getType().isRestrictQualified() &&
        !Local->hasAttr<clang::AnnotateAttr>())
      Local->addAttr(clang::AnnotateAttr::CreateImplicit(
          D.getASTContext(), RestrictMark, nullptr, 0));
}

Module *generateDeviceModule(ParsedUnit &Unit, const ReachedCode &Reached,
                             const Source &Src, const Manifest *Host) {
  // The generator keeps a reference to its options.
  static clang::CodeGenOptions Options;
  Options = deviceOptions(Unit.compiler().getCodeGenOpts(), Src.Device);
  if (Src.Device.Optimize)
    for (const clang::Decl *D : Reached.Decls) {
      trustCastAlignments(*D);
      markRestrictLocals(*D);
    }
  Module *M = Unit.generate(Options);
  if (!M)
    return nullptr;

  cutHostCode(*M, Unit, Reached);
  modernizeDeviceLaunches(*M);
  for (GlobalVariable &Variable : make_early_inc_range(M->globals()))
    if (const auto *D = dyn_cast_or_null<clang::VarDecl>(Unit.declOf(Variable)))
      finishVariable(Variable, *D);
  for (Function &F : make_early_inc_range(*M)) {
    const auto *D = dyn_cast_or_null<FunctionDecl>(Unit.declOf(F));
    if (!D)
      continue;
    if (auto Limit = annotation(*D, "local_maxnreg"))
      F.addFnAttr(RegisterLimitMark, itostr(Limit->front()));
    if (annotation(*D, "inline_hint"))
      F.addFnAttr(Attribute::InlineHint);
    if (spaceOf(*D) != Space::Kernel)
      continue;
    // clang marks only definitions, and nvlink compares them with declarations.
    F.setCallingConv(CallingConv::PTX_Kernel);
    applyKernelAttributes(F, *D);
    F.setName(withoutStaticMark(F.getName(), D, Src));
    F.removeDeadConstantUsers();
    if (Host && !Src.Device.Relocatable && F.use_empty() &&
        !Host->Symbols.contains(F.getName()) && isUnlaunchable(*D))
      F.eraseFromParent();
  }
  if (Host && Src.Device.Relocatable)
    for (GlobalValue &Value : M->global_values()) {
      Value.setName(withModuleId(Value.getName(), Unit, Host->ModuleId));
      // A group keeps the old name, by which -dlto would merge two modules'.
      if (auto *Object = dyn_cast<GlobalObject>(&Value))
        Object->setComdat(nullptr);
    }
  return M;
}

} // namespace spancc
