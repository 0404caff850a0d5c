#include "ReadingOrder.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/xxhash.h"

namespace spancc {

using namespace clang;

FilePlace locate(SourceLocation Where, const SourceManager &Sources) {
  auto [File, Offset] = Sources.getDecomposedExpansionLoc(Where);
  return {llvm::xxh3_64bits(Sources.getBufferData(File)), Offset};
}

namespace {

class OrderRecorder : public PPCallbacks {
public:
  OrderRecorder(const SourceManager &Sources, ReadingOrder &Order)
      : Sources(Sources), Order(Order) {}

private:
  void LexedFileChanged(FileID File, LexedFileChangeReason,
                        SrcMgr::CharacteristicKind, FileID,
                        SourceLocation Where) override {
    if (File == Sources.getMainFileID() || !Sources.getFileEntryRefForID(File))
      return;
    auto [Hash, IsNew] = Hashes.try_emplace(File);
    if (IsNew)
      Hash->second = locate(Sources.getLocForStartOfFile(File), Sources).File;
    Order.push_back({Hash->second, IsNew ? 0 : Sources.getFileOffset(Where)});
  }

  const SourceManager &Sources;
  ReadingOrder &Order;
  llvm::DenseMap<FileID, uint64_t> Hashes;
};

} // namespace

void recordOrder(Preprocessor &PP, ReadingOrder &Order) {
  PP.addPPCallbacks(
      std::make_unique<OrderRecorder>(PP.getSourceManager(), Order));
}

Reordering::Reordering(const ReadingOrder &Parsed, const ReadingOrder &Written,
                       const SourceManager &Sources)
    : Sources(Sources) {
  auto Index = [&](const ReadingOrder &Order, Stretches File::*Member) {
    for (auto [Number, Part] : llvm::enumerate(Order))
      if (Stretches &Known = ByContents[Part.File].*Member;
          Known.empty() || Known.back().first < Part.Offset)
        Known.emplace_back(Part.Offset, Number);
  };
  Index(Parsed, &File::Parsed);
  Index(Written, &File::Written);
}

Reordering::Place Reordering::placeOf(SourceLocation Where) {
  // What is built in comes before everything.
  if (Where.isInvalid())
    return {};
  auto [Id, Offset] = Sources.getDecomposedExpansionLoc(Where);
  auto [Known, IsNew] = ById.try_emplace(Id);
  if (IsNew)
    if (auto Found = ByContents.find(locate(Where, Sources).File);
        Found != ByContents.end() && !Found->second.Parsed.empty() &&
        !Found->second.Written.empty())
      Known->second = &Found->second;
  if (!Known->second)
    return AfterAll;
  auto Find = [Offset](const Stretches &All) {
    return std::pair(
        llvm::upper_bound(All, std::pair(Offset, UINT_MAX))[-1].second, Offset);
  };
  return {Find(Known->second->Parsed), Find(Known->second->Written)};
}

InOrders Reordering::precedes(SourceLocation First, const Place &Second) {
  Place Its = placeOf(First);
  return {Its.Parsed <= Second.Parsed, Its.Written <= Second.Written};
}

} // namespace spancc
