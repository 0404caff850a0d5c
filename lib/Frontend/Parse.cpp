// Tries the ways to parse a source, from the fastest to the surest.

#include "Attempt.h"
#include "Continuation.h"
#include "spancc/Support/Heap.h"
#include <list>
#include <numeric>

namespace spancc {

namespace {

class PreambleChooser {
public:
  explicit PreambleChooser(const ParseRequest &Request) : Request(Request) {
    if (Shelves.emplace_front(Request, Libraries::OnSearchPath).hasOwnHeader())
      Shelves.emplace_back(Request, Libraries::All);
  }

  /// None if no preamble will do.
  std::optional<PassReport> run();

  PassReport Notes;

private:
  std::optional<PassReport> tryPreamble(const Preamble &From, PreambleShelf &Shelf, bool MayDecline);
  std::optional<PassReport> tryOld();
  std::optional<PassReport> tryNew();

  const ParseRequest &Request;
  /// The first has the preambles that most sources can share.
  std::list<PreambleShelf> Shelves;
  /// Whether a shelf was shortened since this was last cleared.
  bool HasShortened = false;
};

} // namespace

std::string unsharedRemark(const Twine &Cause) {
  return ("parsing for each architecture: " + Cause).str();
}

std::optional<PassReport> PreambleChooser::tryPreamble(const Preamble &From, PreambleShelf &Shelf, bool MayDecline) {
  if (From.DividesVariants)
    return PassReport{.Remarks = {unsharedRemark(From.Obstacle)}};
  if (!From.Obstacle.empty()) {
    Notes.Remarks.push_back("not caching the leading headers: " + From.Obstacle);
    Shelf.shorten(countIncludes(From.Lines) > 1 ? 1 : 0);
    HasShortened = true;
    return std::nullopt;
  }
  Continuation After(From, Shelf);
  Expected<PassReport> Report = parseAndMend(Request, &After, MayDecline);
  if (Report)
    return std::move(*Report);
  Notes.Remarks.push_back("not using a cached parse: " + llvm::toString(Report.takeError()));
  if (MayDecline && After.leavesMuch() && !After.fittingIncludes())
    return std::nullopt;
  // Where the source itself is at odds with it, the prelude alone may do.
  Shelf.shorten(After.fittingIncludes().value_or(countIncludes(From.Lines) > 1 ? 1 : 0));
  HasShortened = true;
  return std::nullopt;
}

std::optional<PassReport> PreambleChooser::tryOld() {
  std::optional<Preamble> Best;
  PreambleShelf *Home = nullptr;
  for (PreambleShelf &Shelf : Shelves) {
    if (std::optional<Preamble> Found = Shelf.find(Notes); Found && (!Best || Found->Size > Best->Size)) {
      Best = std::move(Found);
      Home = &Shelf;
    }
  }
  if (!Best)
    return std::nullopt;
  bool IsLongest = Home == &Shelves.back() && countIncludes(Best->Lines) == countIncludes(Home->lines());
  return tryPreamble(*Best, *Home, /*MayDecline=*/!IsLongest);
}

std::optional<PassReport> PreambleChooser::tryNew() {
  PreambleShelf *Home = nullptr;
  uint64_t Size = 0;
  size_t Includes = 0;
  for (PreambleShelf &Shelf : Shelves) {
    std::vector<uint64_t> Sizes = Shelf.weigh();
    if (uint64_t Sum = std::reduce(Sizes.begin(), Sizes.end()); Sum > Size + Size / 4) {
      Home = &Shelf;
      Size = Sum;
      Includes = Sizes.size();
    }
  }
  if (!Home)
    return std::nullopt;
  return tryPreamble(Home->build(Includes, Notes), *Home, /*MayDecline=*/false);
}

std::optional<PassReport> PreambleChooser::run() {
  do {
    HasShortened = false;
    if (std::optional<PassReport> Report = tryOld())
      return Report;
    if (std::optional<PassReport> Report = HasShortened ? std::nullopt : tryNew())
      return Report;
  } while (HasShortened);
  return std::nullopt;
}

PassReport parse(const ParseRequest &Request) {
  useHugePages();
  std::optional<PassReport> Report;
  std::vector<std::string> Remarks;
  if (!Request.Src.Plain && hasCache()) {
    PreambleChooser Chooser(Request);
    Report = Chooser.run();
    Remarks = std::move(Chooser.Notes.Remarks);
  }
  if (!Report)
    Report = cantFail(parseAndMend(Request, nullptr, /*MayDecline=*/false));
  Report->Remarks.insert(Report->Remarks.begin(), Remarks.begin(), Remarks.end());
  return std::move(*Report);
}

} // namespace spancc
