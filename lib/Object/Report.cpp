#include "spancc/Object/Report.h"
#include "spancc/Support/JSON.h"
#include "spancc/Support/Message.h"
#include "spancc/Target/ArchTable.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace spancc {

namespace json = llvm::json;
using llvm::formatv;
using llvm::raw_ostream;

/// How many fat binaries or sources of a group the table names.
static constexpr size_t ShownNames = 3;

StringRef describe(RunMode Mode) {
  static constexpr StringRef Texts[] = {"does not run", "runs through JIT",
                                        "runs natively"};
  return Texts[llvm::to_underlying(Mode)];
}

static StringRef describe(BinaryKind Kind) {
  static constexpr StringRef Texts[] = {
      "object", "archive", "shared library", "executable", "fat binary",
      "cubin",  "PTX"};
  return Texts[llvm::to_underlying(Kind)];
}

static std::string countModules(uint64_t Count) {
  return formatv("{0} fat binar{1}", Count, Count == 1 ? "y" : "ies");
}

static std::string formatSize(uint64_t Bytes) {
  double KiB = static_cast<double>(Bytes) / 1024;
  return KiB < 1024 ? formatv("{0:F1} KiB", KiB).str()
                    : formatv("{0:F1} MiB", KiB / 1024).str();
}

static void printNames(const ModuleGroup &Group, size_t Limit,
                       raw_ostream &Out) {
  ArrayRef<std::string> Names = ArrayRef(Group.Names).take_front(Limit);
  for (const std::string &Name : Names)
    Out << "    " << Name << '\n';
  if (Group.Count > Names.size())
    Out << "    and " << Group.Count - Names.size() << " more\n";
}

void printObstacle(const Obstacle &Problem, raw_ostream &Out) {
  if (!Problem.Modules) {
    Out << "  " << Problem.Reason << '\n';
    return;
  }
  Out << "  " << countModules(Problem.Modules->Count) << ": " << Problem.Reason
      << '\n';
  printNames(*Problem.Modules, ModuleGroup::MaxNames, Out);
}

static unsigned newestISA(const Inventory &Binary, const CodeTarget &Target) {
  unsigned Newest = 0;
  for (const ModuleShape &Shape : llvm::make_first_range(Binary.Modules))
    for (const ImageTraits &Image : Shape.Images)
      if (Image.Target == Target)
        Newest = std::max(Newest, Image.PTXVersion);
  return Newest;
}

static void printImages(const Inventory &Binary, raw_ostream &Out) {
  static constexpr const char *Row = "  {0,-13}{1,6}{2,13}{3,13}";
  Out << '\n' << formatv(Row, "Image", "Count", "Stored", "Unpacked") << '\n';
  for (const auto &[Target, Totals] : Binary.Images) {
    Out << formatv(Row, Target.name(), Totals.Count,
                   formatSize(Totals.StoredBytes), formatSize(Totals.Bytes));
    if (unsigned ISA = newestISA(Binary, Target))
      Out << "  PTX ISA " << formatPTXVersion(ISA);
    Out << '\n';
  }
}

/// The lowest driver, or else how much of the binary is in the way.
static std::string lastCell(const Verdict &Result, const Inventory &Binary) {
  if (Result.Mode != RunMode::No)
    return std::to_string(Result.Driver) +
           (Result.Caveat.empty() ? "" : " (" + Result.Caveat + ")");
  uint64_t Failing = 0;
  for (const Obstacle &Problem : Result.Obstacles)
    Failing += Problem.Modules ? Problem.Modules->Count : 0;
  if (Failing == 0)
    return "- (" + Result.Obstacles.front().Reason + ")";
  if (Failing == Binary.neededModules())
    return "-";
  return formatv("- (because of {0} of {1})", Failing,
                 countModules(Binary.neededModules()));
}

/// One row for the GPUs of a generation that fare alike.
static void printGrid(const Inventory &Binary, raw_ostream &Out) {
  using RowKey = std::tuple<StringRef, RunMode, std::string>;
  llvm::MapVector<RowKey, std::string, std::map<RowKey, unsigned>> Rows;
  for (const ArchInfo &Info : allArchs()) {
    Arch GPU = {Info.Number};
    Verdict Result = judge(Binary, GPU);
    Rows[{Info.Generation, Result.Mode, lastCell(Result, Binary)}] +=
        GPU.dottedName() + ' ';
  }

  static constexpr const char *Row = "  {0,-12}{1,-31}{2,-18}{3}";
  Out << '\n'
      << formatv(Row, "Generation", "GPUs", "Verdict", "Lowest driver") << '\n';
  for (const auto &[Key, GPUs] : Rows) {
    auto [Generation, Mode, Driver] = Key;
    Out << formatv(Row, Generation, GPUs, describe(Mode), Driver) << '\n';
  }
}

static void printDifferences(const Inventory &Binary, raw_ostream &Out) {
  TargetList Union;
  for (const ModuleShape &Shape : llvm::make_first_range(Binary.Modules))
    if (Shape.isNeeded())
      Union.add(Shape.targets());
  std::vector<Obstacle> Differences = findMissing(Binary, Union);
  if (!Differences.empty())
    Out << "\n  Not every fat binary has every image.\n";
  for (const Obstacle &Difference : Differences) {
    Out << "  " << countModules(Difference.Modules->Count) << ": "
        << Difference.Reason << '\n';
    printNames(*Difference.Modules, ShownNames, Out);
  }
}

static void printRecord(const Record &R, const ModuleGroup &Sources,
                        raw_ostream &Out) {
  auto Line = [&](StringRef Label, const Twine &Text) {
    Out << formatv("    {0,-12}{1}\n", Label, escapeControls(Text.str()));
  };
  Out << "\n  Built by spancc " << escapeControls(R.Compiler) << '\n';
  std::string Names = llvm::join(Sources.Names, ", ");
  if (Sources.Count > Sources.Names.size())
    Names += formatv(" and {0} more", Sources.Count - Sources.Names.size());
  Line("source", Names);
  Line("requested", llvm::join(R.Requested, " "));
  Line("decided by", R.DecidedBy);
  for (const ProducedImage &Image : R.Produced) {
    std::string Text = Image.Target;
    if (Image.PTXVersion)
      Text += ", PTX ISA " + formatPTXVersion(Image.PTXVersion);
    if (!Image.Ptxas.empty())
      Text += ", ptxas " + Image.Ptxas;
    Line(&Image == R.Produced.data() ? "produced" : "", Text);
  }
  Line("toolkit", "CUDA " + R.Toolkit);
  if (!R.Torch.empty())
    Line("torch", R.Torch);
}

/// Records that differ only in their source are shown once.
static void printRecords(const Inventory &Binary, raw_ostream &Out) {
  std::vector<std::pair<Record, ModuleGroup>> Groups;
  for (Record R : Binary.Records) {
    std::string Source = std::exchange(R.Source, "");
    auto Found = llvm::find_if(
        Groups, [&](const auto &Group) { return Group.first == R; });
    ModuleGroup &Sources = Found != Groups.end()
                               ? Found->second
                               : Groups.emplace_back(R, ModuleGroup()).second;
    if (++Sources.Count <= ModuleGroup::MaxNames)
      Sources.Names.push_back(Source);
  }
  for (const auto &[R, Sources] : Groups)
    printRecord(R, Sources, Out);
  if (Binary.NewerRecords)
    Out << "\n  Records of a newer spancc, not shown: " << Binary.NewerRecords
        << '\n';
}

void printReport(const Inventory &Binary, raw_ostream &Out) {
  uint64_t Needed = Binary.neededModules();
  Out << escapeControls(Binary.Path) << ": " << describe(Binary.Kind) << ", "
      << (Needed ? countModules(Needed) + " with code" : "no device code");
  if (std::optional<llvm::VersionTuple> Toolkit = Binary.toolkit())
    Out << ", CUDA " << *Toolkit;
  Out << '\n';
  if (Binary.isLinked())
    Out << "  CUDA libraries needed: "
        << (Binary.Libraries.empty()
                ? "none"
                : escapeControls(llvm::join(Binary.Libraries, " ")))
        << '\n';
  if (!Binary.Images.empty())
    printImages(Binary, Out);
  if (Needed) {
    printGrid(Binary, Out);
    printDifferences(Binary, Out);
  }
  printRecords(Binary, Out);
}

static json::Array toJSONTexts(ArrayRef<std::string> Texts) {
  return json::Array(llvm::map_range(Texts, jsonText));
}

json::Value toJSON(const Obstacle &Problem) {
  json::Object Fields{{"reason", jsonText(Problem.Reason)}};
  if (Problem.Modules) {
    Fields["count"] = Problem.Modules->Count;
    Fields["names"] = toJSONTexts(Problem.Modules->Names);
  }
  return Fields;
}

static json::Array imagesToJSON(const Inventory &Binary) {
  json::Array Images;
  for (const auto &[Target, Totals] : Binary.Images) {
    json::Object Fields{{"target", Target.name()},
                        {"count", Totals.Count},
                        {"stored_bytes", Totals.StoredBytes},
                        {"bytes", Totals.Bytes}};
    if (unsigned ISA = newestISA(Binary, Target))
      Fields["ptx_isa"] = formatPTXVersion(ISA);
    Images.push_back(std::move(Fields));
  }
  return Images;
}

static json::Array modulesToJSON(const Inventory &Binary) {
  static constexpr StringRef Roles[] = {"ordinary", "device-linked",
                                        "prelinked", "empty"};
  json::Array Groups;
  for (const auto &[Shape, Group] : Binary.Modules)
    Groups.push_back(
        json::Object{{"role", Roles[llvm::to_underlying(Shape.Role)]},
                     {"targets", Shape.targets().names()},
                     {"count", Group.Count},
                     {"names", toJSONTexts(Group.Names)}});
  return Groups;
}

static json::Array gpusToJSON(const Inventory &Binary) {
  static constexpr StringRef Modes[] = {"no", "jit", "native"};
  json::Array GPUs;
  if (!Binary.neededModules())
    return GPUs;
  for (const ArchInfo &Info : allArchs()) {
    Arch GPU = {Info.Number};
    Verdict Result = judge(Binary, GPU);
    GPUs.push_back(
        json::Object{{"gpu", GPU.realName()},
                     {"generation", Info.Generation},
                     {"runs", Modes[llvm::to_underlying(Result.Mode)]},
                     {"lowest_driver", Result.Mode == RunMode::No
                                           ? json::Value(nullptr)
                                           : json::Value(Result.Driver)},
                     {"caveat", Result.Caveat.empty() ? json::Value(nullptr)
                                                      : Result.Caveat}});
  }
  return GPUs;
}

json::Value toJSON(const Inventory &Binary) {
  std::optional<llvm::VersionTuple> Toolkit = Binary.toolkit();
  return json::Object{
      {"path", jsonText(Binary.Path)},
      {"kind", describe(Binary.Kind)},
      {"cuda", Toolkit ? json::Value(Toolkit->getAsString()) : nullptr},
      {"libraries", toJSONTexts(Binary.Libraries)},
      {"targets", Binary.targets().names()},
      {"images", imagesToJSON(Binary)},
      {"fat_binaries", modulesToJSON(Binary)},
      {"gpus", gpusToJSON(Binary)},
      {"records", Binary.Records},
      {"newer_records", Binary.NewerRecords}};
}

} // namespace spancc
