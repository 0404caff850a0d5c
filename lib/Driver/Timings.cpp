// Where the time went: nvcc's CSV table, and a Chrome trace.

#include "Reports.h"
#include "spancc/Support/File.h"
#include "spancc/Support/Message.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/JSON.h"

namespace spancc {

namespace fs = llvm::sys::fs;
namespace json = llvm::json;

static int64_t microseconds(JobResult::Clock::duration Time) {
  return std::chrono::duration_cast<std::chrono::microseconds>(Time).count();
}

static std::string cell(StringRef Text) {
  if (Text.find_first_of(",\"\n") == StringRef::npos)
    return Text.str();
  return '"' + llvm::join(llvm::split(Text, '"'), "\"\"") + '"';
}

static Error appendTable(const Plan &P, const JobResults &Results,
                         StringRef Path) {
  std::string Table;
  llvm::raw_string_ostream Rows(Table);
  uint64_t Size = 0;
  if (fs::file_size(Path, Size) || Size == 0)
    Rows << "source file name , phase name , phase input files , phase output "
            "file , arch , tool, metric , unit\n";
  for (auto [J, Result] : llvm::zip(P.Jobs, Results)) {
    if (!Result)
      continue;
    std::chrono::duration<double, std::milli> Time =
        Result->End - Result->Start;
    Rows << cell(J.Subject) << " , " << J.Step << " , "
         << cell(llvm::join(J.Inputs, " ")) << " , "
         << cell(llvm::join(J.Outputs, " ")) << " , " << J.Target
         << " , spancc , " << llvm::format("%.4f", Time.count()) << " , ms\n";
  }

  // One write, as parallel compilers may share the file.
  std::error_code Cause;
  llvm::raw_fd_ostream Out(Path, Cause, fs::OF_Append);
  if (!Cause) {
    Out.SetUnbuffered();
    Out << Table;
    Cause = Out.error();
    Out.clear_error();
  }
  return Cause
             ? makeError("cannot write " + quote(Path) + ": " + Cause.message())
             : Error::success();
}

/// Moves the events of a job's own profile to \p Row of the whole trace.
static void addProfile(json::Array &Events, StringRef Profile, size_t Row,
                       int64_t Start) {
  std::optional<json::Value> Parsed =
      llvm::expectedToOptional(json::parse(Profile));
  json::Object *Root = Parsed ? Parsed->getAsObject() : nullptr;
  json::Array *Own = Root ? Root->getArray("traceEvents") : nullptr;
  if (!Own)
    return;
  for (json::Value &Value : *Own) {
    json::Object &Event = *Value.getAsObject();
    // Its metadata and its totals describe a lone process.
    if (Event.getString("ph") == "M" ||
        Event.getString("name").value_or("").starts_with("Total "))
      continue;
    Event["ts"] = Start + Event.getInteger("ts").value_or(0);
    Event["pid"] = Row;
    Event["tid"] = 0;
    Events.push_back(std::move(Value));
  }
}

static Error writeTrace(const Plan &P, const JobResults &Results,
                        StringRef Path) {
  auto Origin = JobResult::Clock::time_point::max();
  for (const std::optional<JobResult> &Result : Results)
    if (Result)
      Origin = std::min(Origin, Result->Start);

  json::Array Events;
  for (auto [Row, J, Result] : llvm::enumerate(P.Jobs, Results)) {
    if (!Result)
      continue;
    int64_t Start = microseconds(Result->Start - Origin);
    std::string Title = J.Subject + ": " + J.Step + " " + J.Target;
    Events.push_back(
        json::Object{{"ph", "M"},
                     {"name", "process_name"},
                     {"pid", Row},
                     {"args", json::Object{{"name", std::move(Title)}}}});
    Events.push_back(
        json::Object{{"ph", "X"},
                     {"name", J.Step},
                     {"pid", Row},
                     {"tid", 0},
                     {"ts", Start},
                     {"dur", microseconds(Result->End - Result->Start)},
                     {"args", json::Object{{"arch", J.Target}}}});
    addProfile(Events, Result->Trace, Row, Start);
  }
  std::string Text;
  llvm::raw_string_ostream(Text)
      << json::Value(json::Object{{"traceEvents", std::move(Events)}});
  return writeFile(Path, Text);
}

Error writeTimings(const Plan &P, const JobResults &Results,
                   const RunOptions &Options) {
  if (!Options.TimeFile.empty())
    if (Error Failure = appendTable(P, Results, Options.TimeFile))
      return Failure;
  return Options.TraceFile.empty() ? Error::success()
                                   : writeTrace(P, Results, Options.TraceFile);
}

} // namespace spancc
