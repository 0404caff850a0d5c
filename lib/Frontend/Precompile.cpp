// Parses a source's leading includes into a preamble.

#include "EarlyUses.h"
#include "MacroStacks.h"
#include "MergedBodies.h"
#include "ParsedUnit.h"
#include "Parsing.h"
#include "Preamble.h"
#include "Reader.h"
#include "SpaceCheck.h"
#include "TableSizes.h"
#include "Variants.h"
#include "spancc/Support/Message.h"
#include "clang/Sema/Sema.h"
#include "clang/Serialization/ASTWriter.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"
#include "llvm/Support/TimeProfiler.h"

namespace spancc {

using namespace clang;

namespace {

class Precompiler {
public:
  Precompiler(const ParseRequest &Request, ArrayRef<Directive> Lines,
              Libraries Which)
      : Request(Request), Lines(Lines), Which(Which), Recorder(Lines),
        In(Request.Src, Request.Target) {}

  Preamble run();

private:
  Expected<Tokens> read(Reader &Each);
  Expected<MergedTokens> readVariants();
  Error parseAndWrite();
  void compareMacros(const MacroTable &Base, const MacroTable &Other);

  const ParseRequest &Request;
  ArrayRef<Directive> Lines;
  Libraries Which;
  InputRecorder Recorder;
  const Opening *Found = nullptr;
  Reader In;
  Preamble Result;
  llvm::StringSet<> Varying;
};

} // namespace

void Precompiler::compareMacros(const MacroTable &Base,
                                const MacroTable &Other) {
  std::string &Text = Result.VariantMacros.emplace_back();
  for (const auto &[Name, Definition] : Base) {
    if (auto Same = Other.find(Name);
        Same == Other.end() || Same->second != Definition) {
      Varying.insert(Name);
      Text += ("#undef " + Name + "\n").str();
    }
  }
  for (const auto &[Name, Definition] : Other) {
    if (auto Same = Base.find(Name);
        Same == Base.end() || Same->second != Definition) {
      Varying.insert(Name);
      Text += Definition;
    }
  }
}

Expected<Tokens> Precompiler::read(Reader &Each) {
  Each.useScript(Lines, Which);
  if (!Each.open())
    return makeError("clang refuses the flags");
  Recorder.watch(Each.preprocessor());
  if (&Each == &In) {
    Found = &watchOpening(In.preprocessor(), Which, /*Skipped=*/0);
    recordOrder(In.preprocessor(), Result.Order);
  }
  const MacroStacks &Stacks = MacroStacks::watch(Each.preprocessor());
  Tokens All = Each.readAll();
  for (const auto &[Name, Depth] : Stacks.Depths)
    if (Depth != 0)
      Result.PushedMacros.push_back(Name.str());
  Recorder.collect(Each.preprocessor());
  return All;
}

Expected<MergedTokens> Precompiler::readVariants() {
  Expected<Tokens> All = read(In);
  Result.VariantMacros.emplace_back();
  if (!All)
    return All.takeError();
  if (Request.Others.empty() || In.Report.Failed) {
    Preprocessor &PP = In.preprocessor();
    TextDigest Digest =
        digestText(outline(*All, PP, /*ByPosition=*/false), *All, PP);
    return MergedTokens{.All = std::move(*All), .Digests = {Digest}};
  }
  In.unit().Variants = VariantSet::firstOf(Request.Others.size() + 1);
  MacroTable Base = listMacros(In.preprocessor());
  auto ReadOther = [&](Reader &Other, unsigned) -> Expected<Tokens> {
    Expected<Tokens> Theirs = read(Other);
    if (!Theirs)
      return Theirs;
    compareMacros(Base, listMacros(Other.preprocessor()));
    if (Other.preprocessor().getCounterValue() !=
        In.preprocessor().getCounterValue())
      return makeError("__COUNTER__ depends on the architecture");
    return Theirs;
  };
  Expected<MergedTokens> Merged =
      mergeVariants(Request, Request.Others, In, std::move(*All), ReadOther,
                    Result.PartialNames);
  Result.DividesVariants = !Merged;
  return Merged;
}

Error Precompiler::parseAndWrite() {
  Expected<MergedTokens> All = readVariants();
  if (!All)
    return All.takeError();
  if (!Recorder.obstacle().empty())
    return makeError(Recorder.obstacle());
  if (ArrayRef(Found->Lines) != Lines)
    return makeError("alone they name other files");
  Result.Digests = All->Digests;
  Result.Counter = In.preprocessor().getCounterValue();
  Repairs None;
  Parsing Run(Request, None, In);
  EarlyUseRecorder Early(In.unit());
  Error Failure =
      In.Report.Failed ? Error::success() : Run.run(std::move(*All));
  if (!Failure && In.Report.Failed)
    Failure = makeError("the leading headers give " + firstError(In.Report));
  if (Failure) {
    Result.DividesVariants = !Request.Others.empty();
    return Failure;
  }
  CompilerInstance &Compiler = In.compiler();
  Sema &S = Compiler.getSema();
  if (S.VisContext || !S.PragmaAttributeStack.empty() ||
      !S.ExtnameUndeclaredIdentifiers.empty() ||
      llvm::any_of(ArrayRef{&S.PragmaClangBSSSection, &S.PragmaClangDataSection,
                            &S.PragmaClangRodataSection,
                            &S.PragmaClangRelroSection,
                            &S.PragmaClangTextSection},
                   [](const Sema::PragmaClangSection *Section) {
                     return Section->Valid;
                   }))
    return makeError("they leave a pragma in force that clang does not store");
  Result.Variants = In.unit().Variants;
  Result.EarlyUses = Early.finish();
  markDeferredErrors(In.unit());
  In.unit().suspend();
  if (!Request.Others.empty())
    noteMergedTemplates(S.Context);

  llvm::TimeTraceScope Timer("Write preamble");
  // The writer gives up after any error, even a dropped one.
  Compiler.getDiagnostics().Reset(/*soft=*/true);
  auto Buffer = std::make_shared<PCHBuffer>();
  PCHGenerator Writer(In.preprocessor(), Compiler.getModuleCache(), "", "",
                      Buffer, Compiler.getCodeGenOpts(), {},
                      /*AllowASTWithErrors=*/false,
                      /*IncludeTimestamps=*/false);
  sizeTables(Writer, S);
  Writer.InitializeSema(S);
  Writer.HandleTranslationUnit(S.Context);
  Result.AST.File = std::make_shared<llvm::SmallVectorMemoryBuffer>(
      std::move(Buffer->Data), /*RequiresNullTerminator=*/false);
  Result.AST.Contents = Result.AST.File->getBuffer();
  return Error::success();
}

Preamble Precompiler::run() {
  Result.Obstacle = llvm::toString(parseAndWrite());
  Result.Inputs = Recorder.finish(In.preprocessor().getHeaderSearchInfo());
  for (const HeaderInputs::File &Header : Result.Inputs.Files)
    if (SmallString<256> Path(Header.Path);
        In.compiler().getFileManager().makeAbsolutePath(Path))
      Result.RelativePaths.push_back({withoutDots(Path), Header.Path});
  Result.Lines = Result.Inputs.relevant(Lines);
  Result.Size = Found->TotalSize;
  Result.Dependencies = std::move(In.Report.Dependencies);
  Result.Diagnostics = std::move(In.Report.Diagnostics);
  Result.VaryingMacros.assign(Varying.keys().begin(), Varying.keys().end());
  Result.UnevenFiles = Recorder.unevenFiles();
  for (const Directive &Line : Lines)
    if (Line.Kind == Directive::Definition ||
        (Line.Kind == Directive::Flag && !Result.Inputs.find(Line.Name)))
      Result.Forgetting += "#undef " + Line.Name + "\n";
  return std::move(Result);
}

Preamble precompile(const ParseRequest &Request, ArrayRef<Directive> Lines,
                    Libraries Which) {
  llvm::TimeTraceScope Timer("Precompile");
  return Precompiler(Request, Lines, Which).run();
}

} // namespace spancc
