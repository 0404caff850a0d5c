// spancc's entry point: a subcommand, or else nvcc's command line.

#include "Subcommands.h"
#include "llvm/Support/Path.h"
#include <initializer_list>

using namespace spancc;

namespace {
struct Subcommand {
  StringRef Name;
  int (*Main)(ArrayRef<const char *> Args);
};
} // namespace

int main(int Argc, const char **Argv) {
  const std::initializer_list<Subcommand> Subcommands = {
      {"archs", archsMain},
      {"cache", cacheMain},
      {"compdb", compdbMain},
      {"doctor", doctorMain},
      {"env", envMain},
      {"inspect", inspectMain},
      {"link-root", linkRootMain},
      {"replay", replayMain},
      {"run", runMain},
  };

  ArrayRef<const char *> Args(Argv + 1, Argv + Argc);
  // Under nvcc's name every word belongs to nvcc's command line.
  bool NamedNvcc = llvm::sys::path::filename(Argv[0]) == "nvcc";
  if (!Args.empty() && !NamedNvcc)
    for (const Subcommand &Command : Subcommands)
      if (Command.Name == Args.front())
        return Command.Main(Args.drop_front());
  return compileMain(Args, NamedNvcc);
}
