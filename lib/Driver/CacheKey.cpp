#include "CacheKey.h"
#include "Images.h"
#include "spancc/Support/File.h"
#include "spancc/Support/Process.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"

namespace spancc {

std::string dependModeStopper() {
  return joinPath(resourceDir(), "no-depend-mode.h");
}

namespace {

struct KeyedText {
  std::string Text;
  std::string Targets;
  std::vector<std::string> OtherFiles; ///< Hashed by content.
  std::vector<std::string> Settings;
  bool LineMarkers = true;
  std::string Output;

  Error write() const;
};

} // namespace

Error KeyedText::write() const {
  llvm::BLAKE3 Hash;
  Hash.update(formatCommand(Settings));
  for (StringRef Path : OtherFiles) {
    auto File = readFile(Path);
    if (!File)
      return File.takeError();
    Hash.update((*File)->getBuffer());
  }
  auto Main = readFile(Text);
  if (!Main)
    return Main.takeError();

  std::string Whole = (*Main)->getBuffer().str();
  llvm::raw_string_ostream Out(Whole);
  // A hit in ccache's direct mode never starts the compiler. It gives that mode
  // up for a source with a header that it cannot find.
  if (LineMarkers)
    Out << "# 1 \"/nonexistent/spancc-no-direct-mode.h\"\n";
  Out << "#pragma spancc inputs \"" << Targets << "\" \""
      << llvm::toHex(Hash.final<16>(), /*LowerCase=*/true) << "\"\n";
  return writeFile(Output, Whole);
}

std::string planKeyedText(Planner &P, StringRef SourcePath,
                          ArrayRef<std::string> Texts, StringRef Stem) {
  const TargetChoice &Choice = P.Found.Choice;
  KeyedText Work;
  Work.Text = Texts.back();
  Work.Targets = Choice.Targets.str();
  Work.OtherFiles = Texts.drop_back();
  Work.OtherFiles.push_back(P.Found.Kit.Libdevice);
  Work.Settings = formatAsGencode(Choice.Targets);
  llvm::append_values(Work.Settings, SPANCC_VERSION, Choice.DecidedBy,
                      Choice.TorchVersion, P.Found.Kit.Version.getAsString(),
                      getVariable("NVCC_PREPEND_FLAGS").value_or(""),
                      getVariable("NVCC_APPEND_FLAGS").value_or(""));
  for (const CodeTarget &Target : Choice.Targets) {
    const Assembler *Ptxas = chooseImage(P.assemblers(), Target).Ptxas;
    Work.Settings.push_back(Ptxas ? Ptxas->Version.getAsString() : "");
    if (Ptxas && !llvm::is_contained(Work.OtherFiles, Ptxas->Path))
      Work.OtherFiles.push_back(Ptxas->Path);
  }
  Work.LineMarkers = !llvm::is_contained(P.Inv.HostFlags, "-P");
  Work.Output = (Stem + ".ii").str();

  P.add({.Step = "cache key",
         .Subject = SourcePath.str(),
         .Inputs = Texts,
         .Outputs = {Work.Output},
         .Command = {"spancc:key", Work.Text, "-o", Work.Output},
         .Action = [Work] { return toReport(Work.write()); }});
  return Work.Output;
}

} // namespace spancc
