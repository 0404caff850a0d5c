// What the functions that add jobs to a plan share.

#ifndef SPANCC_LIB_DRIVER_PLANNER_H
#define SPANCC_LIB_DRIVER_PLANNER_H

#include "spancc/Driver/Plan.h"
#include "spancc/Driver/Targets.h"
#include "spancc/Toolkit/Assembler.h"
#include "spancc/Toolkit/HostCompiler.h"
#include "llvm/ADT/StringSet.h"

namespace spancc {

/// What was found on this machine for one command.
struct Setup {
  std::optional<Torch> Library;
  Toolkit Kit;
  HostCompiler Host;
  TargetChoice Choice;
};

class Planner {
public:
  Planner(const Invocation &Inv, const Setup &Found);

  const Invocation &Inv;
  const Setup &Found;

  /// Every ptxas. Only a command with device code pays for the search.
  ArrayRef<Assembler> assemblers();

  /// The start of the names of the files made from \p Path: in the scratch
  /// folder, and different on each call.
  std::string claimStem(StringRef Path);

  void add(Job J) { Result.Jobs.push_back(std::move(J)); }
  void warn(const Twine &Message);

  void deliver(StringRef From, StringRef To, bool IsExecutable = false);
  /// Delivers after all else, so that no rule comes without its target.
  void deliverRule(StringRef From, StringRef To) {
    Rules.push_back({From.str(), To.str()});
  }
  /// Under --keep, delivers an intermediate file under its own name, or
  /// over the file that it \p Replaces.
  void keep(StringRef File, StringRef Replaces = "");

  /// The value of -o, else \p DefaultName in the folder of -odir.
  std::string outputPath(const Twine &DefaultName) const;

  /// Whether a job so far makes \p File, which therefore cannot be read yet.
  bool makes(StringRef File) const;

  /// Tells a later device link of an object that a job will make.
  void addRelocatableImage(StringRef Object, CodeTarget Image) {
    Relocatable[Object].add(Image);
  }
  /// Null unless a job makes \p Object, and with relocatable device code.
  const TargetList *relocatableImages(StringRef Object) const;

  Plan take();

private:
  Plan Result;
  std::vector<Delivery> Rules;
  llvm::StringSet<> Stems;
  llvm::StringSet<> Delivered;
  llvm::StringMap<TargetList> Relocatable;
  std::optional<std::vector<Assembler>> Assemblers;
};

/// Plans the whole of \p Inv, whose inputs have been checked.
Expected<Plan> planJobs(const Invocation &Inv, const Setup &Found);

} // namespace spancc

#endif
