// Tries the ways to parse a source, from the fastest to the surest.

#include "Attempt.h"
#include "Continuation.h"
#include "LeanPrelude.h"
#include "ParsedUnit.h"
#include "spancc/Support/Heap.h"
#include <list>
#include <numeric>

namespace spancc {

namespace {

class PreambleChooser {
public:
  /// The preambles are those of \p Maker, which may be a shared parse.
  PreambleChooser(const ParseRequest &Request, const ParseRequest &Maker,
                  PassReport &Notes)
      : Request(Request), Notes(Notes) {
    if (Shelves.emplace_front(Maker, Libraries::OnSearchPath).hasOwnHeader())
      Shelves.emplace_back(Maker, Libraries::All);
    if (&Maker != &Request)
      Settled =
          llvm::find(Request.Family, *Request.Target) - Request.Family.begin();
  }

  /// None if no preamble will do.
  std::optional<PassReport> run();
  /// Only sees to it that the cache has one.
  void prepare();

private:
  std::optional<PassReport> tryPreamble(const Preamble &From,
                                        PreambleShelf &Shelf, bool MayDecline);
  void retreatFrom(const Preamble &Unfit);
  bool lengthen();
  std::optional<PassReport> tryOld();
  /// Where a new preamble belongs, if anywhere, and how many includes it has.
  std::pair<PreambleShelf *, size_t> planNew();
  std::optional<PassReport> tryNew();

  const ParseRequest &Request;
  PassReport &Notes;
  std::optional<unsigned> Settled;
  /// The first has the preambles that most sources can share.
  std::list<PreambleShelf> Shelves;
  /// Whether the last failure left something else to try.
  bool HasNewPlan = false;
  /// Whether the next preamble is to have every leading include.
  bool IsWhole = false;
  bool MayBorrow = true;
};

} // namespace

/// The prelude alone may still do.
void PreambleChooser::retreatFrom(const Preamble &Unfit) {
  for (PreambleShelf &Shelf : Shelves)
    Shelf.shorten(countIncludes(Unfit.Lines) > 1 ? 1 : 0);
}

bool PreambleChooser::lengthen() {
  bool IsLonger = false;
  for (PreambleShelf &Shelf : Shelves)
    IsLonger |= Shelf.lengthen();
  return IsLonger;
}

std::string unsharedRemark(const Twine &Cause) {
  return ("parsing for each architecture: " + Cause).str();
}

std::optional<PassReport> PreambleChooser::tryPreamble(const Preamble &From,
                                                       PreambleShelf &Shelf,
                                                       bool MayDecline) {
  if (Settled && (!From.Obstacle.empty() || !From.Variants.has(*Settled)))
    return std::nullopt;
  if (From.DividesVariants)
    return PassReport{.Remarks = {unsharedRemark(From.Obstacle)}};
  if (!From.Obstacle.empty()) {
    Notes.Remarks.push_back("not caching the leading headers: " +
                            From.Obstacle);
    retreatFrom(From);
    HasNewPlan = true;
    return std::nullopt;
  }
  Continuation After(From, Shelf);
  After.Settled = Settled;
  Expected<PassReport> Report = parseAndMend(Request, &After, MayDecline);
  std::string Way = From.Borrowed ? "using a cached parse in another order"
                                  : "using a cached parse";
  if (Report && From.Borrowed)
    Notes.Remarks.push_back(Way);
  if (Report)
    return std::move(*Report);
  std::string Cause = llvm::toString(Report.takeError());
  if (MayDecline && After.leavesMuch() && lengthen()) {
    HasNewPlan = true;
    return std::nullopt;
  }
  Notes.Remarks.push_back("not " + Way + ": " + Cause);
  if (From.Borrowed) {
    MayBorrow = false;
    HasNewPlan = true;
    return std::nullopt;
  }
  if ((Settled || (MayDecline && After.leavesMuch())) &&
      !After.fittingIncludes())
    return std::nullopt;
  if (std::optional<size_t> Fitting = After.fittingIncludes())
    Shelf.shorten(*Fitting);
  else if (!IsWhole && countIncludes(From.Lines) < countIncludes(Shelf.lines()))
    IsWhole = true;
  else
    retreatFrom(From);
  HasNewPlan = true;
  return std::nullopt;
}

std::optional<PassReport> PreambleChooser::tryOld() {
  std::optional<Preamble> Best;
  PreambleShelf *Home = nullptr;
  for (PreambleShelf &Shelf : Shelves) {
    if (std::optional<Preamble> Found =
            IsWhole ? std::nullopt : Shelf.find(Notes);
        Found && (!Best || Found->Size > Best->Size)) {
      Best = std::move(Found);
      Home = &Shelf;
    }
  }
  for (PreambleShelf &Shelf : Shelves)
    if (MayBorrow && !IsWhole)
      if (std::optional<Preamble> Theirs =
              Shelf.borrow(Best ? Best->Size + Best->Size / 4 : 0, Notes))
        return tryPreamble(*Theirs, Shelf, /*MayDecline=*/true);
  if (!Best && lengthen()) {
    HasNewPlan = true;
    return std::nullopt;
  }
  MayBorrow = false;
  if (!Best)
    return std::nullopt;
  bool IsLongest = Home == &Shelves.back() && !Home->mayLengthen() &&
                   countIncludes(Best->Lines) == countIncludes(Home->lines());
  return tryPreamble(*Best, *Home, /*MayDecline=*/!IsLongest);
}

std::pair<PreambleShelf *, size_t> PreambleChooser::planNew() {
  PreambleShelf *Home = nullptr;
  uint64_t Size = 0;
  size_t Includes = 0;
  for (PreambleShelf &Shelf : Shelves) {
    std::vector<uint64_t> Sizes = Shelf.weigh();
    if (uint64_t Sum = std::reduce(Sizes.begin(), Sizes.end());
        Sum > Size + Size / 4) {
      Home = &Shelf;
      Size = Sum;
      Includes = Sizes.size();
    }
  }
  // A light header at the end can be at odds with those before it.
  return {Home, Home && IsWhole ? countIncludes(Home->lines()) : Includes};
}

void PreambleChooser::prepare() {
  lengthen();
  if (auto [Home, Includes] = planNew(); Home)
    Home->build(Includes, Notes);
}

std::optional<PassReport> PreambleChooser::tryNew() {
  auto [Home, Includes] = planNew();
  if (!Home)
    return std::nullopt;
  return tryPreamble(Home->build(Includes, Notes), *Home, /*MayDecline=*/false);
}

std::optional<PassReport> PreambleChooser::run() {
  do {
    HasNewPlan = false;
    if (std::optional<PassReport> Report = tryOld())
      return Report;
    if (std::optional<PassReport> Report =
            HasNewPlan || Settled ? std::nullopt : tryNew())
      return Report;
  } while (HasNewPlan);
  return std::nullopt;
}

static PassReport parseAsAsked(const ParseRequest &Request) {
  std::optional<PassReport> Report;
  PassReport Notes;
  bool MayReuse = !Request.Src.Plain && hasCache();
  if (MayReuse && !Request.Family.empty()) {
    ParseRequest Shared = Request;
    Shared.Target = Request.Family.front();
    Shared.Others = Request.Family.drop_front();
    Report = PreambleChooser(Request, Shared, Notes).run();
  }
  if (MayReuse && !Report)
    Report = PreambleChooser(Request, Request, Notes).run();
  if (!Report)
    Report = cantFail(parseAndMend(Request, nullptr, /*MayDecline=*/false));
  Report->Remarks.insert(Report->Remarks.begin(), Notes.Remarks.begin(),
                         Notes.Remarks.end());
  return std::move(*Report);
}

void preparePreamble(const ParseRequest &Request, PassReport &Notes) {
  PreambleChooser(Request, Request, Notes).prepare();
}

PassReport parse(const ParseRequest &Request) {
  useHugePages();
  if (Request.Src.Plain)
    return parseAsAsked(Request);
  std::string LeftOut;
  ParseRequest Lean = Request;
  Lean.Src.WithoutRareBodies = true;
  Lean.Src.WithoutTextures = !namesTextures(Request.Src);
  Lean.Finish = [&](ParsedUnit &Unit, PassReport &Report) {
    Request.Finish(Unit, Report);
    LeftOut = findLeftOut(Unit.generatedFunctions());
  };
  PassReport Report = parseAsAsked(Lean);
  if (!LeftOut.empty()) {
    Report = parseAsAsked(Request);
    Report.Remarks.insert(Report.Remarks.begin(), LeftOut);
  }
  return Report;
}

} // namespace spancc
