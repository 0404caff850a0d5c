#include "Subcommands.h"
#include "spancc/Support/Message.h"

int spancc::compileMain(ArrayRef<const char *>) {
  reportError(makeError("compiling is not implemented yet"));
  return 1;
}
