// What `spancc inspect` prints. docs/inspect.md describes the JSON.

#ifndef SPANCC_OBJECT_REPORT_H
#define SPANCC_OBJECT_REPORT_H

#include "spancc/Object/Verdict.h"

namespace spancc {

void printReport(const Inventory &Binary, llvm::raw_ostream &Out);

/// Prints the reason, and the names of the fat binaries below it.
void printObstacle(const Obstacle &Problem, llvm::raw_ostream &Out);

/// "runs natively", "runs through JIT" or "does not run".
StringRef describe(RunMode Mode);

llvm::json::Value toJSON(const Inventory &Binary);
llvm::json::Value toJSON(const Obstacle &Problem);

} // namespace spancc

#endif
