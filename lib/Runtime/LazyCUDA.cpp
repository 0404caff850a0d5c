#include "spancc/Runtime/LazyCUDA.h"
#include "StubLibrary.h"
#include "spancc/Support/File.h"
#include "llvm/Object/ArchiveWriter.h"

namespace spancc {

/// Each status is the one that the library itself gives where it cannot start.
static constexpr LibraryInfo LazyLibraries[] = {
    {"cudart", "cuda", "cuda_runtime_api.h", "cudaError_t", 35,
     "cudaErrorInsufficientDriver"},
    {"cuda", "cu", "cuda.h cudaProfiler.h", "CUresult", 100,
     "CUDA_ERROR_NO_DEVICE"},
    {"cublas", "cublas", "cublas_api.h cublas.h", "cublasStatus_t", 1,
     "CUBLAS_STATUS_NOT_INITIALIZED"},
    {"cublasLt", "cublasLt", "cublasLt.h", "cublasStatus_t", 1,
     "CUBLAS_STATUS_NOT_INITIALIZED"},
    {"cufft", "cufft", "cufft.h", "cufftResult", 7, "CUFFT_SETUP_FAILED"},
    {"curand", "curand", "curand.h", "curandStatus_t", 203,
     "CURAND_STATUS_INITIALIZATION_FAILED"},
    {"cusolver", "cusolver", "cusolverDn.h", "cusolverStatus_t", 1,
     "CUSOLVER_STATUS_NOT_INITIALIZED"},
    {"cusparse", "cusparse", "cusparse.h", "cusparseStatus_t", 1,
     "CUSPARSE_STATUS_NOT_INITIALIZED"},
};

static Expected<std::unique_ptr<llvm::MemoryBuffer>>
buildArchive(const StubLibrary &Library) {
  Expected<std::string> Stubs = assembleStubs(Library);
  if (!Stubs)
    return Stubs.takeError();
  std::vector<llvm::NewArchiveMember> Members;
  Members.emplace_back(llvm::MemoryBufferRef(*Stubs, "lazy-stubs.o"));

  SmallVector<StringRef> Shipped = {"lazy-loader.o"};
  if (Library.Info->isRuntime())
    Shipped.push_back("lazy-registration.o");
  for (StringRef Name : Shipped) {
    llvm::NewArchiveMember &Member = Members.emplace_back();
    Member.MemberName = Name;
    if (Error Failure = readFile(joinPath(resourceDir(), "runtime/" + Name))
                            .moveInto(Member.Buf))
      return Failure;
  }
  return llvm::writeArchiveToBuffer(
      Members, llvm::SymtabWritingMode::NormalSymtab,
      llvm::object::Archive::K_GNU, /*Deterministic=*/true, /*Thin=*/false);
}

static Error writeLibrary(const StubLibrary &Library, StringRef Folder) {
  auto Archive = buildArchive(Library);
  if (!Archive)
    return Archive.takeError();
  std::string Stem = "lib" + Library.Info->Name.str();
  // Before glibc 2.34, dlopen and the mutex are in libraries of their own.
  std::string Script = "INPUT(" + Stem + ".a -ldl -lpthread)\n";
  SmallVector<std::pair<std::string, StringRef>> Files = {
      {Stem + ".a", (*Archive)->getBuffer()}, {Stem + ".so", Script}};
  if (Library.Info->isRuntime())
    Files.emplace_back(Stem + "_static.a", (*Archive)->getBuffer());
  for (const auto &[Name, Bytes] : Files)
    if (Error Failure = writeFile(joinPath(Folder, Name), Bytes))
      return Failure;
  return Error::success();
}

Error writeLazyLibraries(const LazyToolkit &Kit, StringRef Folder,
                         ArrayRef<std::string> Libraries) {
  for (const LibraryInfo &Info : LazyLibraries) {
    if (!Libraries.empty() && llvm::none_of(Libraries, [&](StringRef Name) {
          return Name == Info.Name ||
                 (Info.isRuntime() && Name == "cudart_static");
        }))
      continue;
    Expected<std::optional<StubLibrary>> Library = describeLibrary(Info, Kit);
    if (!Library)
      return Library.takeError();
    if (*Library)
      if (Error Failure = writeLibrary(**Library, Folder))
        return Failure;
  }
  return Error::success();
}

} // namespace spancc
