#include "PartialUses.h"
#include "Notes.h"
#include "ParsedUnit.h"
#include "spancc/Support/Message.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Frontend/CompilerInstance.h"

namespace spancc {

using namespace clang;

/// The parser may look this far past the code that it is working on.
static constexpr size_t LookAhead = 2;

PartialUses::PartialUses(ParsedUnit &Unit, const MergedTokens &Text)
    : Unit(Unit), Text(Text), Everyone(Unit.Variants.Live), Context(Everyone) {}

void PartialUses::note(Mask Variants, const Twine &Cause) {
  if (Variants & Everyone & ~Wronged)
    Fault = Cause.str();
  Wronged |= Variants;
}

static bool takeMark(FunctionDecl &Function) {
  bool WasMarked = Function.isReferenced();
  for (FunctionDecl *Each : Function.redecls())
    Each->setReferenced(false);
  if (FunctionTemplateDecl *Template = Function.getDescribedFunctionTemplate())
    for (FunctionDecl *Instance : Template->specializations())
      WasMarked |= takeMark(*Instance);
  return WasMarked;
}

/// The bodies of members are parsed after their class, and templates' later
/// still, when the variants of their tokens are no longer known. This bounds
/// them.
Mask PartialUses::naming(const FunctionDecl &Function) {
  if (Function.getASTContext().getExternalSource())
    return Everyone;
  if (Naming.empty()) {
    for (size_t I = 0, Run = 0; I != Text.All.size(); ++I) {
      while (Text.Runs[Run].End <= I)
        ++Run;
      if (Text.All[I].is(tok::identifier))
        Naming[Text.All[I].getIdentifierInfo()] |= Text.Runs[Run].Having;
    }
  }
  return Naming.lookup(Function.getIdentifier());
}

void PartialUses::readMarks(Mask Choosing) {
  for (size_t I = 0; I != Unit.partialFunctions().size(); ++I) {
    FunctionDecl &Function = *Unit.partialFunctions()[I];
    if (!takeMark(Function))
      continue;
    auto Having = annotation(Function, "only");
    note(Choosing & naming(Function) & ~Mask(Having ? Having->front() : 0),
         "only some architectures have the " + quote(Function.getName()) +
             " that is called");
  }
}

void PartialUses::follow(const Token &Tok) {
  // Pragmas feed the parser tokens of their own.
  if (NextToken == Text.All.size() ||
      Tok.getLocation() != Text.All[NextToken].getLocation())
    return;
  while (Text.Runs[ThisRun].End <= NextToken)
    ++ThisRun;
  size_t Start = ThisRun == 0 ? 0 : Text.Runs[ThisRun - 1].End;
  Mask Having = Text.Runs[ThisRun].Having;
  Mask Now = NextToken++ < Start + LookAhead ? Context | Having : Having;
  if (Now != Context)
    readMarks(std::exchange(Context, Now));
}

void PartialUses::findBarred() {
  ASTContext &AST = Unit.compiler().getASTContext();
  if (!Barred.empty() || (!AST.getExternalSource() &&
                          !AST.Idents.get(EagerNotes).getFETokenInfo()))
    return;
  Barred.push_back(cast<FunctionDecl>(findGlobal(AST, "__spancc_withheld")));
  if (NamedDecl *Fixed = findGlobal(AST, "__spancc_fixed");
      Fixed && !Unit.Variant)
    Barred.push_back(cast<FunctionDecl>(Fixed));
}

void PartialUses::enterTemplate() {
  if (Templates++ != 0)
    return;
  findBarred();
  for (FunctionDecl *Function : Barred)
    takeMark(*Function);
  if (Context != Everyone)
    readMarks(Context);
}

void PartialUses::leaveTemplate() {
  if (--Templates != 0)
    return;
  for (FunctionDecl *Function : Barred)
    if (takeMark(*Function))
      note(Everyone, "a template is used that depends on the architecture");
  if (Context != Everyone)
    readMarks(Everyone);
}

Error PartialUses::finish() {
  readMarks(Everyone);
  findBarred();
  // What a template names is not used until it is instantiated.
  for (const FunctionDecl *Function : Barred)
    if (Function->isUsed())
      note(Everyone,
           "a constant or a type in a function depends on the architecture");
  return Unit.Variants.drop(Wronged, Fault);
}

} // namespace spancc
