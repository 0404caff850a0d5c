#include "GNURuntime.h"
#include "spancc/Support/File.h"
#include "spancc/Support/Message.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

namespace spancc {

/// MaxShared in OpenMP.c, and the three arguments before those.
static constexpr unsigned MaxForkArguments = 128 + 3;

static bool isUndefinedRuntimeCall(const llvm::Function &F) {
  return F.isDeclaration() && !F.use_empty() &&
         (F.getName().starts_with("__kmpc_") ||
          F.getName().starts_with("__tgt_"));
}

static Error unsupported(const llvm::Module &M, const Twine &What) {
  return makeError("the host code of " + quote(M.getSourceFileName()) +
                   " has " + What + "; move that function to a .cpp file");
}

/// With gcc's names, a named critical section excludes those of g++ objects.
static void renameLocks(llvm::Module &M) {
  for (llvm::GlobalVariable &Lock : M.globals())
    if (StringRef Name = Lock.getName();
        Name.consume_back(".var") && Name.starts_with(".gomp_critical_user_") &&
        Name != ".gomp_critical_user_")
      Lock.setName(Name.str());
}

/// Links in lib/Runtime/Shipped/OpenMP.c, as far as it is called.
static Error defineOpenMPCalls(llvm::Module &M) {
  if (llvm::none_of(M, isUndefinedRuntimeCall))
    return Error::success();
  if (const llvm::Function *Fork = M.getFunction("__kmpc_fork_call"))
    for (const llvm::User *Use : Fork->users())
      if (const auto *Call = dyn_cast<llvm::CallBase>(Use);
          Call && Call->arg_size() > MaxForkArguments)
        return unsupported(M,
                           "an OpenMP region with over 128 shared variables");
  renameLocks(M);

  auto Bitcode = readFile(joinPath(resourceDir(), "runtime/openmp.bc"));
  if (!Bitcode)
    return Bitcode.takeError();
  auto Runtime = llvm::parseBitcodeFile(**Bitcode, M.getContext());
  if (!Runtime)
    return Runtime.takeError();
  (*Runtime)->setTargetTriple(M.getTargetTriple());
  // Its flags, such as that for PIC, must not change the program's.
  if (llvm::NamedMDNode *Flags = (*Runtime)->getModuleFlagsMetadata())
    Flags->eraseFromParent();
  auto MakeLocal = [](llvm::Module &Linked, const llvm::StringSet<> &Added) {
    for (StringRef Name : Added.keys())
      if (llvm::Function *F = Linked.getFunction(Name);
          F && !F->isDeclaration())
        F->setLinkage(llvm::GlobalValue::InternalLinkage);
  };
  if (llvm::Linker::linkModules(M, std::move(*Runtime),
                                llvm::Linker::LinkOnlyNeeded, MakeLocal))
    return makeError("cannot link the OpenMP support into " +
                     quote(M.getSourceFileName()));

  auto Missing = llvm::find_if(M, isUndefinedRuntimeCall);
  if (Missing == M.end())
    return Error::success();
  return unsupported(M, "an OpenMP construct that spancc cannot run on GNU's "
                        "runtime (it needs " +
                            Missing->getName() + ")");
}

/// ThreadSanitizer's pass is going to call __tsan_memcpy and its kin, which
/// gcc 12's library lacks. It intercepts the plain functions instead.
static void defineMemoryCalls(llvm::Module &M) {
  llvm::IRBuilder<> B(M.getContext());
  for (StringRef Name : {"memcpy", "memmove", "memset"}) {
    llvm::Type *Second = B.getPtrTy();
    if (Name == "memset")
      Second = B.getInt32Ty();
    auto *Type = llvm::FunctionType::get(
        B.getPtrTy(), {B.getPtrTy(), Second, B.getInt64Ty()}, false);
    auto *F = llvm::Function::Create(Type, llvm::GlobalValue::InternalLinkage,
                                     "__tsan_" + Name, M);
    F->addFnAttr(llvm::Attribute::DisableSanitizerInstrumentation);
    B.SetInsertPoint(llvm::BasicBlock::Create(M.getContext(), "", F));
    llvm::CallInst *Call =
        B.CreateCall(M.getOrInsertFunction(Name, Type),
                     {F->getArg(0), F->getArg(1), F->getArg(2)});
    Call->addFnAttr(llvm::Attribute::NoBuiltin);
    B.CreateRet(Call);
    llvm::appendToCompilerUsed(M, F);
  }
}

Error adaptToGNURuntime(llvm::Module &M) {
  if (llvm::any_of(M, [](const llvm::Function &F) {
        return F.hasFnAttribute(llvm::Attribute::SanitizeThread);
      }))
    defineMemoryCalls(M);
  return defineOpenMPCalls(M);
}

} // namespace spancc
