#include "Continuation.h"
#include "MacroStacks.h"
#include "Reader.h"
#include "spancc/Support/Message.h"
#include "clang/Lex/Preprocessor.h"

namespace spancc {

size_t Continuation::countFitting(const Opening &Found) const {
  auto IsFlag = [](const Directive &Line) {
    return Line.Kind == Directive::Flag;
  };
  ArrayRef<Directive> Foreseen =
      upToInclude(Lines, Includes).drop_while(IsFlag);
  ArrayRef<Directive> Met = ArrayRef(Found.Lines).drop_while(IsFlag);
  size_t Count =
      countIncludes({Foreseen.begin(), llvm::mismatch(Foreseen, Met).first});
  for (const auto &[Name, Before] : Found.Mentions)
    if (const HeaderInputs::Word *Macro = From.Inputs.find(Name);
        Macro && Macro->LastChange > Before)
      Count = std::min(Count, Before);
  return Count;
}

Expected<Tokens> Continuation::read(Reader &In, unsigned Variant) {
  std::string Macros = From.Forgetting + From.VariantMacros[Variant];
  for (const Directive &Line : Lines)
    if (Line.Kind == Directive::Flag && !From.Inputs.find(Line.Name))
      Macros += Line.Text;
  if (!In.openAfter(From.AST.Contents, From.RelativePaths, Macros))
    return makeError("clang cannot load it");

  Opening &Found = watchOpening(In.preprocessor(), Which, Includes);
  const MacroStacks &Stacks = MacroStacks::watch(In.preprocessor());
  Tokens All = In.readAll();
  for (StringRef Name : From.PushedMacros)
    if (Stacks.Underflows.contains(Name))
      return makeError("the source pops the " + quote(Name) +
                       " that a header pushed");
  if (size_t Count = countFitting(Found); Count != Includes) {
    Fitting = Count;
    return makeError("the directives between the includes depend on them");
  }
  for (const Dependency &Header : In.Report.Dependencies)
    if (llvm::is_contained(From.UnevenFiles, Header.Path))
      return makeError("only some architectures have read " +
                       quote(Header.Path));

  LeavesMuch |= Found.TotalSize > From.Size / 4;
  return All;
}

bool Continuation::mayVary(const Reader &In) const {
  // The table has only the identifiers that have been asked for.
  const clang::IdentifierTable &Seen = In.preprocessor().getIdentifierTable();
  return llvm::any_of(From.VaryingMacros, [&](StringRef Name) {
    return Seen.find(Name) != Seen.end();
  });
}

} // namespace spancc
