#include "Manifest.h"
#include "spancc/Support/File.h"
#include "llvm/ADT/StringExtras.h"

namespace spancc {

// Each entry is a letter for its kind, its text and a null character.

Error writeManifest(const Manifest &Contents, StringRef Path) {
  std::string Bytes = "I" + Contents.ModuleId + '\0';
  for (StringRef Symbol : Contents.Symbols.keys())
    Bytes += "S" + Symbol.str() + '\0';
  for (StringRef Position : Contents.KeptBodies.keys())
    Bytes += "K" + Position.str() + '\0';
  return writeFile(Path, Bytes);
}

Expected<Manifest> readManifest(StringRef Path) {
  auto Buffer = readFile(Path);
  if (!Buffer)
    return Buffer.takeError();
  Manifest Contents;
  for (StringRef Entry : llvm::split((*Buffer)->getBuffer(), '\0')) {
    if (Entry.consume_front("I"))
      Contents.ModuleId = Entry;
    else if (Entry.consume_front("S"))
      Contents.Symbols.insert(Entry);
    else if (Entry.consume_front("K"))
      Contents.KeptBodies.insert(Entry);
  }
  return Contents;
}

} // namespace spancc
