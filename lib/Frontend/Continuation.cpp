#include "Continuation.h"
#include "MacroStacks.h"
#include "Reader.h"
#include "spancc/Support/Message.h"
#include "clang/Lex/Preprocessor.h"

namespace spancc {

static size_t lastChange(const HeaderInputs &Inputs, StringRef Name) {
  const HeaderInputs::Word *Macro = Inputs.find(Name);
  return Macro ? Macro->LastChange : 0;
}

size_t Continuation::countFitting(const Opening &Found) const {
  auto IsFlag = [](const Directive &Line) {
    return Line.Kind == Directive::Flag;
  };
  ArrayRef<Directive> Foreseen =
      upToInclude(Lines, Includes).drop_while(IsFlag);
  ArrayRef<Directive> Met = ArrayRef(Found.Lines).drop_while(IsFlag);
  size_t Count =
      countIncludes({Foreseen.begin(), llvm::mismatch(Foreseen, Met).first});
  for (const auto &[Name, Before] : Found.Mentions) {
    size_t Last = lastChange(From.Inputs, Name);
    if (From.Borrowed) {
      // Past the prelude, any of the includes may be the one that changes it.
      size_t Own = lastChange(From.Borrowed->Inputs, Name);
      Last = std::max(Last, Own) > 1 ? Includes : Own;
    }
    if (Last > Before)
      Count = std::min(Count, Before);
  }
  return Count;
}

bool openAfter(const Preamble &From, unsigned Variant,
               ArrayRef<Directive> Lines, Reader &In) {
  std::string Macros = From.Forgetting + From.VariantMacros[Variant];
  for (const Directive &Line : Lines)
    if (Line.Kind == Directive::Flag && !From.Inputs.find(Line.Name))
      Macros += Line.Text;
  if (!In.openAfter(From.AST.Contents, From.RelativePaths, Macros))
    return false;
  In.preprocessor().setCounterValue(From.Counter);
  return true;
}

Expected<Tokens> Continuation::read(Reader &In, unsigned Variant) {
  if (!openAfter(From, Variant, Lines, In))
    return makeError("clang cannot load it");

  Opening &Found =
      watchOpening(In.preprocessor(), Which, From.Borrowed ? 0 : Includes);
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

  if (From.Borrowed)
    for (const LooseText &Part : From.Borrowed->Unfit)
      if (!Part.Template.empty() &&
          isUsed(Part.Template, All, In.preprocessor()))
        return makeError("the order bears on " + quote(Part.Template));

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
