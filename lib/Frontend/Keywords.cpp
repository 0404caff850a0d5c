// The attributes behind __host__, __device__, __global__ and __shared__.

#include "ExecutionSpace.h"
#include "ParsedUnit.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Lookup.h"
#include "clang/Sema/ParsedAttr.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaCUDA.h"
#include "llvm/Support/SaveAndRestore.h"

namespace spancc {

using namespace clang;

namespace {

/// Work for finishKeywords. clang makes attribute handlers itself, as
/// singletons, so they cannot be given a place to keep it.
struct PendingWork {
  bool ResumeForcing = false;
  SmallVector<VarDecl *, 1> SharedVariables;
} Pending;

using Handler = void (*)(Sema &, Decl &, SourceRange);

template <const char *Name, Handler Handle> struct Keyword : ParsedAttrInfo {
  Keyword() {
    static constexpr Spelling Only[] = {{ParsedAttr::AS_GNU, Name}};
    Spellings = Only;
  }

  AttrHandling handleDeclAttribute(Sema &S, Decl *D,
                                   const ParsedAttr &Parsed) const override {
    Handle(S, *D, Parsed.getRange());
    return AttributeApplied;
  }
};

} // namespace

static void handleHost(Sema &S, Decl &D, SourceRange Where) {
  if (isa<FunctionDecl>(D))
    D.addAttr(CUDAHostAttr::CreateImplicit(S.Context, Where));
}

static void handleDevice(Sema &S, Decl &D, SourceRange Where) {
  if (isa<FunctionDecl>(D))
    D.addAttr(CUDADeviceAttr::CreateImplicit(S.Context, Where));
  // In a function the keyword only accompanies __shared__ or `static`.
  else if (auto *Variable = dyn_cast<VarDecl>(&D))
    if (!Variable->hasLocalStorage() && !annotation(D, "shared"))
      D.addAttr(CUDADeviceAttr::Create(S.Context, Where));
}

static void handleBuiltin(Sema &S, Decl &D, SourceRange Where) {
  if (isa<VarDecl>(D))
    handleDevice(S, D, Where);
}

static void handleGlobal(Sema &S, Decl &, SourceRange) {
  // A kernel that was also __host__ __device__ could not be declared twice.
  Pending.ResumeForcing |= S.CUDA().PopForceHostDevice();
}

static void handleShared(Sema &S, Decl &D, SourceRange Where) {
  auto *Variable = dyn_cast<VarDecl>(&D);
  if (!Variable || isa<ParmVarDecl>(D))
    return;
  D.dropAttr<CUDADeviceAttr>();
  if (Variable->hasExternalStorage()) {
    D.addAttr(CUDASharedAttr::Create(S.Context, Where));
    return;
  }
  D.addAttr(
      AnnotateAttr::Create(S.Context, "spancc.shared", nullptr, 0, Where));
  if (Variable->isLocalVarDecl())
    Variable->setStorageClass(SC_Static);
  else
    Pending.SharedVariables.push_back(Variable);
}

/// NVIDIA's headers declare the C++ library's math functions again, without
/// their `constexpr`.
static void handleLibrary(Sema &S, Decl &D, SourceRange) {
  auto *Function = dyn_cast<FunctionDecl>(&D);
  if (!Function || !Function->isInStdNamespace())
    return;
  for (NamedDecl *Earlier : Function->getParent()->getRedeclContext()->lookup(
           Function->getDeclName())) {
    const FunctionDecl *Other = Earlier->getAsFunction();
    if (Other && Other->isConstexpr() &&
        S.Context.hasSameType(Other->getType(), Function->getType()))
      Function->setConstexprKind(ConstexprSpecKind::Constexpr);
  }
}

static void handleUnchecked(Sema &S, Decl &D, SourceRange Where) {
  D.addAttr(
      AnnotateAttr::Create(S.Context, "spancc.unchecked", nullptr, 0, Where));
}

static void handlePartial(Sema &S, Decl &D, SourceRange) {
  if (auto *Function = dyn_cast<FunctionDecl>(&D))
    static_cast<ParsedUnit &>(S.Consumer).addPartial(*Function);
}

static constexpr char PartialName[] = "spancc_partial";
static constexpr char UncheckedName[] = "spancc_unchecked";
static constexpr char LibraryName[] = "spancc_library";
static constexpr char HostName[] = "spancc_host";
static constexpr char DeviceName[] = "spancc_device";
static constexpr char GlobalName[] = "spancc_global";
static constexpr char SharedName[] = "spancc_shared";
static constexpr char BuiltinName[] = "spancc_builtin";

template <const char *Name, Handler Handle>
using Register = ParsedAttrInfoRegistry::Add<Keyword<Name, Handle>>;
static const Register<HostName, handleHost> Host(HostName, "");
static const Register<DeviceName, handleDevice> Device(DeviceName, "");
static const Register<GlobalName, handleGlobal> Global(GlobalName, "");
static const Register<SharedName, handleShared> Shared(SharedName, "");
static const Register<BuiltinName, handleBuiltin> Builtin(BuiltinName, "");
static const Register<UncheckedName, handleUnchecked> Unchecked(UncheckedName,
                                                                "");

static const Register<PartialName, handlePartial> Partial(PartialName, "");
static const Register<LibraryName, handleLibrary> Library(LibraryName, "");

/// clang declares operator new and delete once for each side.
static void declareAllocators(Sema &S) {
  llvm::SaveAndRestore Language(const_cast<LangOptions &>(S.getLangOpts()));
  const_cast<LangOptions &>(S.getLangOpts()).CUDA = false;
  S.DeclareGlobalNewDelete();
  for (Decl *D : S.Context.getTranslationUnitDecl()->noload_decls()) {
    if (isa<FunctionDecl>(D) && !D->hasAttr<CUDAHostAttr>()) {
      D->addAttr(CUDAHostAttr::CreateImplicit(S.Context));
      D->addAttr(CUDADeviceAttr::CreateImplicit(S.Context));
    }
  }
}

void declareBuiltins(Sema &S, ArrayRef<Token> All) {
  declareAllocators(S);
  // NVIDIA's headers declare these, some with other types. The device library
  // defines them.
  for (StringRef Name :
       {"__syncthreads", "__nvvm_bar_warp_sync", "__nvvm_barrier_sync",
        "__nvvm_barrier_sync_cnt", "__nvvm_fns", "__nvvm_vote_all_sync",
        "__nvvm_vote_any_sync", "__nvvm_vote_ballot_sync",
        "__nvvm_vote_uni_sync"})
    S.PP.getIdentifierInfo(Name)->clearBuiltinID();

  // clang gives a target's builtin that target's space alone.
  for (const Token &Tok : All) {
    unsigned ID =
        Tok.is(tok::identifier) ? Tok.getIdentifierInfo()->getBuiltinID() : 0;
    if (!ID || !S.Context.BuiltinInfo.isTSBuiltin(ID))
      continue;
    LookupResult Found(S, Tok.getIdentifierInfo(), Tok.getLocation(),
                       Sema::LookupOrdinaryName);
    S.LookupName(Found, S.TUScope, /*AllowBuiltinCreation=*/true);
    auto *Builtin = Found.getAsSingle<FunctionDecl>();
    if (Builtin && !Builtin->hasAttr<CUDAHostAttr>())
      Builtin->addAttr(CUDAHostAttr::CreateImplicit(S.Context));
    else if (Builtin && !Builtin->hasAttr<CUDADeviceAttr>())
      Builtin->addAttr(CUDADeviceAttr::CreateImplicit(S.Context));
  }
}

void finishKeywords(Sema &S) {
  if (std::exchange(Pending.ResumeForcing, false))
    S.CUDA().PushForceHostDevice();
  while (!Pending.SharedVariables.empty())
    completeSharedVariable(*Pending.SharedVariables.pop_back_val());
}

} // namespace spancc
