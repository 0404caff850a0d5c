#include "spancc/Object/Record.h"
#include "spancc/Support/JSON.h"
#include "spancc/Support/Message.h"
#include "spancc/Target/ArchTable.h"
#include "llvm/Support/Alignment.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/VersionTuple.h"

namespace spancc {

namespace json = llvm::json;

static constexpr size_t MaxRecordSize = size_t(64) * 1024;

static json::Value toJSON(const ProducedImage &Image) {
  json::Object Fields{{"target", Image.Target}};
  if (Image.PTXVersion)
    Fields["ptx_isa"] = formatPTXVersion(Image.PTXVersion);
  if (!Image.Ptxas.empty())
    Fields["ptxas"] = Image.Ptxas;
  return Fields;
}

json::Value toJSON(const Record &R) {
  json::Array Produced;
  for (const ProducedImage &Image : R.Produced)
    Produced.push_back(toJSON(Image));
  json::Object Fields{{"spancc", R.Compiler},
                      {"source", jsonText(R.Source)},
                      {"decided_by", R.DecidedBy},
                      {"requested", R.Requested},
                      {"produced", std::move(Produced)},
                      {"toolkit", R.Toolkit}};
  if (!R.Torch.empty())
    Fields["torch"] = R.Torch;
  return Fields;
}

static bool fromJSON(const json::Value &Value, ProducedImage &Image,
                     json::Path Path) {
  json::ObjectMapper Fields(Value, Path);
  std::string ISA = "0";
  llvm::VersionTuple Version;
  if (!Fields || !Fields.map("target", Image.Target) ||
      !Fields.mapOptional("ptxas", Image.Ptxas) ||
      !Fields.mapOptional("ptx_isa", ISA))
    return false;
  if (Version.tryParse(ISA)) {
    Path.field("ptx_isa").report("expected a version");
    return false;
  }
  Image.PTXVersion = ptxVersionNumber(Version);
  return true;
}

static bool fromJSON(const json::Value &Value, Record &R, json::Path Path) {
  json::ObjectMapper Fields(Value, Path);
  return Fields && Fields.map("spancc", R.Compiler) &&
         Fields.map("source", R.Source) &&
         Fields.map("decided_by", R.DecidedBy) &&
         Fields.map("requested", R.Requested) &&
         Fields.map("produced", R.Produced) &&
         Fields.map("toolkit", R.Toolkit) &&
         Fields.mapOptional("torch", R.Torch);
}

std::string writeRecordNote(const Record &R) {
  std::string Description;
  llvm::raw_string_ostream(Description) << toJSON(R);

  std::string Note;
  llvm::raw_string_ostream Out(Note);
  llvm::support::endian::Writer Words(Out, llvm::endianness::little);
  Words.write<uint32_t>(RecordOwner.size() + 1);
  Words.write<uint32_t>(Description.size());
  Words.write<uint32_t>(RecordFormat);
  for (const std::string &Field : {RecordOwner.str() + '\0', Description}) {
    Out << Field;
    Out.write_zeros(llvm::offsetToAlignment(Field.size(), llvm::Align(4)));
  }
  return Note;
}

static Error damaged(Error Cause) {
  return makeError("damaged spancc record: " +
                   llvm::toString(std::move(Cause)));
}

Expected<Record> readRecord(StringRef Description) {
  if (Description.size() > MaxRecordSize)
    return damaged(makeError("it is past the limit of 64 KiB"));
  Expected<json::Value> Value = parseJSON(Description);
  if (!Value)
    return damaged(Value.takeError());
  Record R;
  json::Path::Root Root("record");
  if (!fromJSON(*Value, R, Root))
    return damaged(Root.getError());
  return R;
}

} // namespace spancc
