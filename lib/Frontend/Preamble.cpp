#include "Preamble.h"
#include "Reader.h"
#include "spancc/Support/Fields.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/TimeProfiler.h"
#include "llvm/Support/xxhash.h"

namespace spancc {

using namespace clang;

/// Sources that begin with the same headers may set macros that those ask
/// about. So many such preambles are kept side by side.
static constexpr unsigned Slots = 4;

static std::string describeSettings(const ParseRequest &Request,
                                    CompilerInvocation Flags) {
  Flags.getFrontendOpts().Inputs.clear();
  Flags.getFrontendOpts().OutputFile.clear();
  Flags.getPreprocessorOpts().Macros.clear();
  Flags.getPreprocessorOpts().Includes.clear();
  Flags.getHeaderSearchOpts().UserEntries.clear();
  CodeGenOptions &Code = Flags.getCodeGenOpts();
  Code.MainFileName = Code.DebugCompilationDir = Code.CoverageCompilationDir =
      "";
  Code.DebugPrefixMap.clear();
  Code.CoveragePrefixMap.clear();

  const Source &Src = Request.Src;
  std::vector<std::string> Words = Flags.getCC1CommandLine();
  llvm::append_range(Words, Src.SuppressedDiagnostics);
  Words.push_back(Request.Target ? Request.Target->virtualName() : "");
  for (ArrayRef<Arch> List : {Request.Others, ArrayRef(Src.Archs)}) {
    for (Arch A : List)
      Words.push_back(A.virtualName());
    Words.emplace_back();
  }
  for (bool Mode :
       {Request.HasHostPass, Request.KeptBodies != nullptr,
        Src.WithoutRareBodies, Request.Target && Src.WithoutTextures,
        Src.Device.KeepDeviceFunctions,
        Src.Device.DebugInfo != DeviceDebugInfo::None})
    Words.emplace_back(Mode ? "on" : "off");
  return toBytes(Words);
}

PreambleShelf::PreambleShelf(const ParseRequest &Request, Libraries Which)
    : Request(Request),
      Scout(std::make_unique<Reader>(Request.Src, Request.Target)),
      Which(Which) {
  if (!Scout->open())
    return;
  Opening &Found =
      watchOpening(Scout->preprocessor(), Which, /*Skipped=*/SIZE_MAX);
  Scout->skim(/*ToEnd=*/false);
  Lines = std::move(Found.Lines);
  HasOwnHeader = Found.HasOwnHeader;
  MayLengthen = Found.SkipsInclude;
  Settings = describeSettings(Request, Scout->compiler().getInvocation());
}

PreambleShelf::~PreambleShelf() = default;

bool PreambleShelf::lengthen() {
  Reader In(Request.Src, Request.Target);
  if (!std::exchange(MayLengthen, false) || !In.open())
    return false;
  Opening &Found = watchOpening(In.preprocessor(), Which, /*Skipped=*/0);
  In.skim(/*ToEnd=*/true);
  if (countIncludes(Found.Lines) <= countIncludes(Lines))
    return false;
  Lines = std::move(Found.Lines);
  return true;
}

static SmallVector<StringRef> includedPaths(ArrayRef<Directive> Lines) {
  SmallVector<StringRef> Paths;
  for (const Directive &Line : Lines)
    if (Line.Kind == Directive::Include)
      Paths.push_back(Line.Name);
  return Paths;
}

std::string PreambleShelf::key(StringRef Kind, ArrayRef<Directive> Wanted,
                               StringRef Slot) const {
  SmallVector<StringRef> Parts = {Settings, Slot};
  Parts.append(includedPaths(Wanted));
  return cacheKey(Kind, Parts);
}

std::vector<std::string> PreambleShelf::keptBodiesIn(const Preamble &P) const {
  std::vector<std::string> Kept;
  if (!Request.KeptBodies)
    return Kept;
  llvm::StringSet<> Paths;
  for (const HeaderInputs::File &Header : P.Inputs.Files)
    Paths.insert(withoutDots(Header.Path));
  for (StringRef Position : Request.KeptBodies->keys())
    if (Paths.contains(Position.rsplit(':').first.rsplit(':').first))
      Kept.push_back(Position.str());
  llvm::sort(Kept);
  return Kept;
}

static std::optional<Preamble> load(StringRef Key) {
  std::optional<CacheEntry> Entry = loadFromCache(Key);
  if (!Entry)
    return std::nullopt;
  return fromBytes<Preamble>(Entry->Contents);
}

std::optional<Preamble> PreambleShelf::find(ArrayRef<Directive> Wanted,
                                            PassReport &Report) {
  std::string Change;
  for (unsigned Slot = 0; Slot != Slots; ++Slot) {
    std::optional<Preamble> P = load(key("inputs", Wanted, llvm::utostr(Slot)));
    if (!P || P->Inputs.relevant(Wanted) != P->Lines ||
        keptBodiesIn(*P) != P->KeptBodies)
      continue;
    Change = P->Inputs.findChange(Scout->preprocessor().getHeaderSearchInfo());
    if (!Change.empty())
      continue;
    if (!P->Obstacle.empty())
      return P;
    if (std::optional<CacheEntry> AST = loadFromCache(P->ASTKey)) {
      P->AST = std::move(*AST);
      return P;
    }
  }
  if (!Change.empty())
    Report.Remarks.push_back("not using a cached parse: " + Change);
  return std::nullopt;
}

std::optional<Preamble> PreambleShelf::find(PassReport &Report) {
  llvm::TimeTraceScope Timer("Find preamble");
  for (size_t Includes = countIncludes(Lines); Includes != 0; --Includes)
    if (std::optional<Preamble> P = find(upToInclude(Lines, Includes), Report))
      return P;
  return std::nullopt;
}

std::vector<uint64_t> PreambleShelf::weigh() const {
  // A device pass takes the host pass's word for it.
  std::string Key = cacheKey("sizes", includedPaths(Lines));
  if (std::optional<CacheEntry> Known =
          Request.HasHostPass ? loadFromCache(Key) : std::nullopt)
    return fromBytes<std::vector<uint64_t>>(Known->Contents);

  Reader In(Request.Src, Request.Target);
  In.useScript(Lines, Which);
  if (!In.open())
    return {};
  Opening &Found = watchOpening(In.preprocessor(), Which, /*Skipped=*/0);
  In.skim(/*ToEnd=*/true);
  uint64_t Spare = Found.TotalSize / 10;
  while (Found.Sizes.size() > 1 && Found.Sizes.back() <= Spare) {
    Spare -= Found.Sizes.back();
    Found.Sizes.pop_back();
  }
  storeInCache(Key, toBytes(Found.Sizes));
  return std::move(Found.Sizes);
}

Preamble PreambleShelf::build(size_t Includes, PassReport &Report) {
  ArrayRef<Directive> Wanted = upToInclude(Lines, Includes);
  CacheLock Lock(key("lock", Wanted, ""), [&] {
    if (Request.Meanwhile)
      Request.Meanwhile(Request.Src, Report);
  });
  PassReport Repeated;
  if (std::optional<Preamble> Theirs = find(Wanted, Repeated))
    return std::move(*Theirs);

  Report.Remarks.push_back("parsing up to " +
                           StringRef(Wanted.back().Text).rtrim().str() +
                           " for the cache");
  Preamble P = precompile(Request, Wanted, Which);
  P.KeptBodies = keptBodiesIn(P);
  llvm::TimeTraceScope Timer("Store preamble");
  if (P.Obstacle.empty()) {
    P.ASTKey = cacheKey("headers", P.AST.Contents);
    storeInCache(P.ASTKey, P.AST.Contents);
  }
  // Another search path may well give other headers, so a full shelf alone is a
  // reason to replace one.
  std::string Bytes = toBytes(P);
  unsigned Slot = 0;
  while (Slot != Slots &&
         loadFromCache(key("inputs", Wanted, llvm::utostr(Slot))))
    ++Slot;
  storeInCache(key("inputs", Wanted,
                   llvm::utostr(Slot == Slots ? llvm::xxh3_64bits(Bytes) % Slots
                                              : Slot)),
               Bytes);
  offer(P);
  return P;
}

} // namespace spancc
