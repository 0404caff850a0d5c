// What a command will do, as data. It is made before anything runs, so that it
// can be printed instead.

#ifndef SPANCC_DRIVER_PLAN_H
#define SPANCC_DRIVER_PLAN_H

#include "spancc/Frontend/Passes.h"
#include "spancc/Options/Invocation.h"
#include "spancc/Toolkit/Assembler.h"
#include <functional>

namespace spancc {

/// One step, which runs in a process of its own. It starts once the jobs that
/// make its inputs have succeeded.
struct Job {
  std::string Step;    ///< "device pass", "ptxas".
  std::string Subject; ///< The user's file that it works on or makes.
  std::string Target;  ///< "sm_80"; empty for a step that is for no one GPU.
  std::vector<std::string> Inputs;
  std::vector<std::string> Outputs;
  /// The program to run or, beside an Action, what is printed for it.
  std::vector<std::string> Command;
  /// Runs in a forked copy of the driver. What it prints is passed on.
  std::function<PassReport()> Action;
};

/// A job's output that outlives the command. It is copied into place, whole,
/// if that job succeeds.
struct Delivery {
  std::string From;
  std::string To; ///< "-" is stdout.
  bool IsExecutable = false;
};

struct Plan {
  /// The folder for the jobs' files. It exists only while they run.
  std::string Scratch;
  /// Each comes after the jobs that make its inputs.
  std::vector<Job> Jobs;
  std::vector<Delivery> Deliveries;
  std::vector<std::string> Warnings;
  /// The jobs point into this.
  std::vector<Assembler> Assemblers;
};

/// Runs every job whose inputs could be made, reports in the plan's order, and
/// delivers. A signal stops the jobs and, after cleaning up, this process.
Error runPlan(const Plan &P, const RunOptions &Options);

/// The report of an Action that has only \p Outcome to tell.
PassReport toReport(Error Outcome);

} // namespace spancc

#endif
