// `spancc link-root`, which the build and `cmake --install` run.

#include "Subcommands.h"
#include "spancc/Support/Message.h"
#include "spancc/Toolkit/Root.h"

namespace spancc {

int linkRootMain(ArrayRef<const char *> Args) {
  if (!Args.empty()) {
    reportError(makeError("link-root takes no arguments"));
    return 1;
  }
  // spancc works without it, as it can make a root in its cache.
  if (Error Failure = linkInstalledRoot())
    reportNote("not made a toolkit-shaped root: " +
               toString(std::move(Failure)));
  return 0;
}

} // namespace spancc
