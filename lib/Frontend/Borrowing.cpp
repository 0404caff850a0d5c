// Finds a preamble whose includes come in another order than the source's.

#include "Preamble.h"
#include "spancc/Support/Fields.h"
#include "spancc/Support/Message.h"
#include "llvm/Support/TimeProfiler.h"
#include <numeric>

namespace spancc {

namespace {

/// The cache lists these under a preamble's last include, which is a heavy one.
struct Offer {
  Script Includes; ///< Without the prelude.
  uint64_t Size = 0;
  auto fields() { return std::tie(Includes, Size); }
};

} // namespace

static Script includesAfterPrelude(ArrayRef<Directive> Lines) {
  Script Includes;
  for (const Directive &Line : Lines.drop_front(upToInclude(Lines, 1).size()))
    if (Line.Kind == Directive::Include)
      Includes.push_back(Line);
  return Includes;
}

/// How many of \p Own it takes to read all of \p Theirs, as far as names tell.
static size_t countCovering(ArrayRef<Directive> Own,
                            ArrayRef<Directive> Theirs) {
  size_t Count = 0;
  for (const Directive &Wanted : Theirs)
    Count = std::max(Count, Own.take_until([&](const Directive &Line) {
                                 return Line.Name == Wanted.Name;
                               }).size() +
                                1);
  return std::min(Count, Own.size());
}

static std::vector<Offer> loadOffers(StringRef Key) {
  std::optional<CacheEntry> Entry = loadFromCache(Key);
  return Entry ? fromBytes<std::vector<Offer>>(Entry->Contents)
               : std::vector<Offer>();
}

void PreambleShelf::offer(const Preamble &P) const {
  constexpr size_t MostOffers = 8;
  Offer New = {includesAfterPrelude(P.Lines), P.Size};
  // Warnings would come in the lender's order.
  if (New.Includes.empty() || !P.Obstacle.empty() || !P.Diagnostics.empty())
    return;
  std::string Key = key("offers", New.Includes.back(), "");
  std::vector<Offer> Offers = loadOffers(Key);
  std::erase_if(Offers,
                [&](const Offer &Old) { return Old.Includes == New.Includes; });
  Offers.insert(Offers.begin(), std::move(New));
  Offers.resize(std::min(Offers.size(), MostOffers));
  storeInCache(Key, toBytes(Offers));
}

Expected<Loan> PreambleShelf::arrange(const Preamble &Lender,
                                      ArrayRef<Directive> Wanted) {
  std::string Key = key("loan", Wanted, Lender.ASTKey);
  if (std::optional<CacheEntry> Entry = loadFromCache(Key))
    if (auto Known = fromBytes<Loan>(Entry->Contents);
        Known.Inputs.relevant(Wanted) == Known.Lines &&
        Known.Inputs.findChange(Scout->preprocessor().getHeaderSearchInfo())
            .empty())
      return Known;
  if (std::vector<uint64_t> Sizes = weigh();
      std::reduce(Sizes.begin(), Sizes.end()) > Lender.Size + Lender.Size / 4)
    return makeError("it lacks too many of the headers");
  Expected<Loan> New = compareTexts(Request, Wanted, Which, Lender);
  if (New) {
    New->Key = Key;
    storeInCache(Key, toBytes(*New));
  }
  return New;
}

std::optional<Preamble> PreambleShelf::borrow(uint64_t Size,
                                              PassReport &Report) {
  llvm::TimeTraceScope Timer("Borrow preamble");
  Script Own = includesAfterPrelude(Lines);
  // Debug info tells where each thing is first declared.
  if (Own.empty() || Scout->compiler().getCodeGenOpts().hasReducedDebugInfo() ||
      Request.Src.Device.DebugInfo == DeviceDebugInfo::Full)
    return std::nullopt;
  std::vector<Offer> Offers;
  for (const Directive &Line : Own)
    llvm::append_range(Offers, loadOffers(key("offers", Line, "")));
  llvm::sort(Offers,
             [](const Offer &A, const Offer &B) { return A.Size > B.Size; });

  for (const Offer &Next : Offers) {
    if (Next.Size <= Size || ArrayRef(Own).take_front(Next.Includes.size()) ==
                                 ArrayRef(Next.Includes))
      continue;
    // The lender's includes take the place of the source's first.
    Script Theirs = upToInclude(Lines, 2).drop_back().vec();
    llvm::append_range(Theirs, Next.Includes);
    PassReport Unsaid;
    std::optional<Preamble> Lender = find(Theirs, Unsaid);
    if (!Lender || !Lender->Obstacle.empty())
      continue;
    Error Failure =
        arrange(*Lender,
                upToInclude(Lines, 1 + countCovering(Own, Next.Includes)))
            .moveInto(Lender->Borrowed);
    if (!Failure)
      return Lender;
    Report.Remarks.push_back("not using a cached parse in another order: " +
                             llvm::toString(std::move(Failure)));
    break;
  }
  return std::nullopt;
}

} // namespace spancc
