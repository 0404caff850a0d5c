#include "Attempt.h"
#include "Continuation.h"
#include "EarlyUses.h"
#include "MissingFeatures.h"
#include "OrderCheck.h"
#include "ParsedUnit.h"
#include "Parsing.h"
#include "Reader.h"
#include "Variants.h"
#include "spancc/Support/Fields.h"
#include "spancc/Support/Message.h"
#include "clang/AST/Decl.h"
#include "llvm/Support/BuryPointer.h"

namespace spancc {

namespace {

/// One parse of the source, after a preamble or not.
class Attempt {
public:
  Attempt(const ParseRequest &Request, const Repairs &Known,
          Continuation *After)
      : Request(Request), Known(Known), After(After),
        In(Request.Src, Request.Target) {}

  /// Reads the tokens. These two fail if the preamble cannot be used.
  Error read(bool MayDecline);
  Error finish();

  PassReport &report() { return In.Report; }
  /// Null unless the parser ran.
  const Parsing *parsing() const { return Run ? &*Run : nullptr; }

private:
  Expected<Tokens> readVariant(Reader &Each, unsigned Variant);
  Error merge();
  Error settle(unsigned Variant);
  Error finishBorrowed(Loan Terms);
  void giveUpSharing(Error Cause);

  const ParseRequest &Request;
  const Repairs &Known;
  Continuation *After;
  Reader In;
  std::optional<MergedTokens> Text;
  std::optional<Parsing> Run;
};

} // namespace

void Attempt::giveUpSharing(Error Cause) {
  In.Report = {.Remarks = {unsharedRemark(llvm::toString(std::move(Cause)))}};
  Text.reset();
}

Expected<Tokens> Attempt::readVariant(Reader &Each, unsigned Variant) {
  if (After)
    return After->read(Each, After->Settled.value_or(Variant));
  return Each.open() ? Each.readAll() : Tokens();
}

Error Attempt::merge() {
  std::vector<PartialName> Names;
  In.unit().Variants = VariantSet::firstOf(Request.Others.size() + 1);
  if (After) {
    Names = After->From.PartialNames;
    In.unit().Variants = After->From.Variants;
  }
  size_t OldNames = Names.size();
  Error Misfit = Error::success();
  auto Read = [&](Reader &Other, unsigned Variant) -> Expected<Tokens> {
    Expected<Tokens> Theirs = readVariant(Other, Variant);
    if (Theirs)
      return Theirs;
    Misfit = joinErrors(std::move(Misfit), Theirs.takeError());
    return makeError("the preamble does not fit");
  };
  Expected<MergedTokens> Merged = mergeVariants(
      Request, !After || After->mayVary(In) ? Request.Others : ArrayRef<Arch>(),
      In, std::move(Text->All), Read, Names);
  if (!Merged) {
    giveUpSharing(Merged.takeError());
    return Misfit;
  }
  Text = std::move(*Merged);
  // A template in the preamble can find a later function by its arguments.
  for (const PartialName &New : llvm::drop_begin(Names, OldNames))
    if (After && After->From.Inputs.find(New.Name))
      return joinErrors(std::move(Misfit),
                        makeError("its headers may use " + quote(New.Name)));
  return Misfit;
}

Error Attempt::settle(unsigned Variant) {
  In.unit().Variant = Variant;
  In.unit().Variants.Live = Mask(1) << Variant;
  std::vector<PartialName> Names = After->From.PartialNames;
  clang::Preprocessor &PP = In.preprocessor();
  if (PP.getLangOpts().CPlusPlus11) {
    Tokens Answer = makeTokens(
        "constexpr bool __spancc_fixed(unsigned long long __mask) { return "
        "__mask >> " +
            std::to_string(Variant) + " & 1; }",
        PP.getSourceManager().getLocForStartOfFile(PP.getPredefinesFileID()),
        PP);
    Text->All.insert(Text->All.begin(), Answer.begin(), Answer.end());
  }
  return mergeVariants(Request, {}, In, std::move(Text->All), nullptr, Names)
      .moveInto(Text);
}

Error Attempt::read(bool MayDecline) {
  if (Error Misfit = readVariant(In, 0).moveInto(Text.emplace().All))
    return Misfit;
  if (MayDecline && After->leavesMuch())
    return makeError("more headers follow it");
  if (Text->All.empty() ||
      In.compiler().getDiagnostics().hasFatalErrorOccurred())
    Text.reset();
  if (Text && After && After->Settled)
    return settle(*After->Settled);
  return Text && !Request.Others.empty() ? merge() : Error::success();
}

/// The check comes last, as it can instantiate templates.
Error Attempt::finishBorrowed(Loan Terms) {
  ParsedUnit &Unit = In.unit();
  Reordering Orders(Terms.Parsed, Terms.Written,
                    In.compiler().getSourceManager());
  Unit.Orders = &Orders;
  Request.Finish(Unit, In.Report);
  Unit.Orders = nullptr;
  if (Error Difference = checkUnfit(Terms, Unit))
    return Difference;
  PassReport Finished = In.Report;
  Error Difference = checkOrder(Unit, Orders, /*IsFirst=*/!Terms.IsProven);
  In.Report = std::move(Finished);
  if (!Difference && !std::exchange(Terms.IsProven, true))
    storeInCache(Terms.Key, toBytes(Terms));
  return Difference;
}

Error Attempt::finish() {
  if (!Text)
    return Error::success();
  if (Error Cause = Run.emplace(Request, Known, In).run(std::move(*Text))) {
    if (In.unit().Variant)
      return Cause;
    giveUpSharing(std::move(Cause));
    return Error::success();
  }
  if (After && Run->specializesLate())
    return makeError("the source specializes a template that its headers use");
  if (After && !Request.Target)
    if (const clang::NamedDecl *Late = findLateDeclaration(
            Run->topLevel(), After->From.EarlyUses, In.compiler().getSema()))
      return makeError(
          "its templates could use " + quote(Late->getQualifiedNameAsString()) +
          ", which comes later, at " +
          positionOf(Late->getLocation(), In.compiler().getSourceManager()));
  if (In.Report.Failed || Run->usesBrokenTemplate())
    return Error::success();

  if (!After || !After->From.Borrowed)
    Request.Finish(In.unit(), In.Report);
  else if (Error Difference = finishBorrowed(*After->From.Borrowed))
    return Difference;
  return In.unit().HasLostError ? makeError("a header's function has an error")
                                : Error::success();
}

template <class T>
static void prepend(std::vector<T> &List, const std::vector<T> &First) {
  List.insert(List.begin(), First.begin(), First.end());
}

Expected<PassReport> parseAndMend(const ParseRequest &Request,
                                  Continuation *After, bool MayDecline) {
  Repairs Known;
  PassReport Unmended;
  while (true) {
    auto Try = std::make_unique<Attempt>(Request, Known, After);
    if (Error Misfit = Try->read(MayDecline))
      return Misfit;
    if (Error Misfit = Try->finish())
      return Misfit;

    const Parsing *Run = Try->parsing();
    if (Run && Run->usesBrokenTemplate())
      return Unmended;
    PassReport Report = std::move(Try->report());
    if (After) {
      prepend(Report.Dependencies, After->From.Dependencies);
      prepend(Report.Diagnostics, After->From.Diagnostics);
    }
    if (Report.Failed && After &&
        (Known.changesTokens() || (Run && Run->found().changesPreamble())) &&
        countIncludes(After->From.Lines) > 1)
      return makeError("its headers may need a repair");
    bool IsLastTry = !Run || Run->found().size() == Known.size();
    // The error may come of what the preamble has for other variants.
    if (Report.Failed && After && After->Settled && IsLastTry)
      return makeError("the one for all architectures gives " +
                       firstError(Report));
    if (Report.Failed && After && After->From.Borrowed && IsLastTry)
      return makeError("it gives " + firstError(Report));
    if (Report.Failed && Request.Target)
      explainMissingFeatures(Report, *Request.Target);
    if (!Report.Failed || IsLastTry) {
      if (!Report.Failed)
        llvm::BuryPointer(std::move(Try));
      return Report;
    }
    Known = Run->found();
    Unmended = std::move(Report);
  }
}

} // namespace spancc
