#include "spancc/Toolkit/HostCompiler.h"
#include "Probe.h"
#include "spancc/Support/Message.h"
#include "spancc/Support/Process.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace spancc {

/// The wheel's launcher and other installations are told by their names.
static bool isSpancc(StringRef Program) {
  return fs::equivalent(Program, executablePath()) ||
         filename(Program) == "spancc" ||
         filename(realPath(Program)) == "spancc";
}

static std::optional<std::string> findOnPath(StringRef Name) {
  for (const std::string &Program : programsOnPath(Name))
    if (!isSpancc(Program))
      return Program;
  return std::nullopt;
}

static constexpr std::array DefaultNames = {"gcc", "g++", "cc", "clang"};

/// The C++ driver beside a C driver such as x86_64-linux-gnu-gcc-12.
static std::string findCXXDriver(StringRef Program) {
  StringRef Name = filename(Program);
  for (auto [C, CXX] : {std::pair<StringRef, StringRef>("clang", "clang++"),
                        {"gcc", "g++"},
                        {"cc", "c++"}}) {
    if (!Name.contains(C))
      continue;
    auto [Before, After] = Name.rsplit(C);
    std::string Sibling = joinPath(parent_path(Program), Before + CXX + After);
    if (fs::can_execute(Sibling) && !isSpancc(Sibling))
      return Sibling;
  }
  return Program.str();
}

/// The program that \p Name stands for; none where that is spancc.
static Expected<std::optional<std::string>> resolve(StringRef Name,
                                                    StringRef Origin) {
  std::vector<std::string> Candidates;
  if (!Name.contains('/'))
    Candidates = programsOnPath(Name);
  if (fs::is_directory(Name))
    for (StringRef Default : DefaultNames)
      Candidates.push_back(joinPath(Name, Default));
  else if (Name.contains('/'))
    Candidates.push_back(Name.str());

  bool SawSpancc = Name == "spancc";
  for (const std::string &Candidate : Candidates) {
    SmallString<256> Program(Candidate);
    if (!fs::can_execute(Program) || fs::make_absolute(Program))
      continue;
    if (!isSpancc(Program))
      return std::string(Program);
    SawSpancc = true;
  }
  if (SawSpancc || (fs::is_directory(Name) && holds(Name, "spancc")))
    return std::nullopt;
  return makeError("cannot find the host compiler " + quote(Name) + " (from " +
                   Origin + "); name a program, or a folder that holds gcc");
}

Expected<HostCompiler> findHostCompiler(StringRef Requested) {
  std::string Variable = getVariable("NVCC_CCBIN").value_or("");
  for (auto [Name, Origin] :
       {std::pair<StringRef, StringRef>(Requested, "-ccbin"),
        {Variable, "NVCC_CCBIN"}}) {
    if (Name.empty())
      continue;
    Expected<std::optional<std::string>> Resolved = resolve(Name, Origin);
    if (!Resolved)
      return Resolved.takeError();
    if (const std::optional<std::string> &Program = *Resolved)
      return HostCompiler{*Program, findCXXDriver(*Program)};
  }
  for (StringRef Name : DefaultNames)
    if (std::optional<std::string> Program = findOnPath(Name))
      return HostCompiler{*Program, findCXXDriver(*Program)};
  return makeError("no host compiler on PATH; install g++, or name one with "
                   "-ccbin or NVCC_CCBIN");
}

static std::vector<std::string> searchFlags(ArrayRef<std::string> Flags) {
  static constexpr std::array TakeValue = {"--sysroot", "-isysroot", "-B",
                                           "-target", "-specs"};
  static constexpr std::array Starts = {"--gcc-", "--target", "--specs",
                                        "-stdlib", "-nostdinc"};
  std::vector<std::string> Kept;
  bool IsValue = false;
  for (const std::string &Flag : Flags) {
    auto Begins = [&](StringRef Start) {
      return StringRef(Flag).starts_with(Start);
    };
    if (IsValue || llvm::any_of(TakeValue, Begins) ||
        llvm::any_of(Starts, Begins))
      Kept.push_back(Flag);
    IsValue = !IsValue && llvm::is_contained(TakeValue, Flag);
  }
  return Kept;
}

static VersionTuple readVersionMacros(StringRef Macros,
                                      ArrayRef<StringRef> Names) {
  auto Read = [&](StringRef Name) {
    StringRef Value = Macros.split(("#define " + Name + " ").str()).second;
    return leadingVersion(Value).value_or(VersionTuple()).getMajor();
  };
  return VersionTuple(Read(Names[0]), Read(Names[1]), Read(Names[2]));
}

/// musl has a stdarg.h too, but among the rest of the C library.
static bool isBuiltinFolder(StringRef Folder) {
  return filename(Folder) == "include-fixed" ||
         (holds(Folder, "stdarg.h") && !holds(Folder, "stdio.h"));
}

Expected<HostEnvironment> probeHostCompiler(const HostCompiler &Compiler,
                                            ArrayRef<std::string> HostFlags) {
  std::vector<std::string> Command;
  if (getVariable("CPATH") || getVariable("CPLUS_INCLUDE_PATH"))
    Command = {"env", "-u", "CPATH", "-u", "CPLUS_INCLUDE_PATH"};
  Command.push_back(Compiler.CXXPath);
  llvm::append_range(Command, searchFlags(HostFlags));
  llvm::append_values(Command, "-x", "c++", "-E", "-dM", "-v", "/dev/null");
  // A wrapper such as ccache's finds the real compiler on PATH.
  std::string Context;
  for (StringRef Name : {"PATH", "GCC_EXEC_PREFIX", "COMPILER_PATH"})
    Context += getVariable(Name).value_or("") + "\n";
  Expected<std::string> Answer = probe(Compiler.CXXPath, Command, Context);
  if (!Answer)
    return makeError("the host compiler cannot preprocess C++ (is g++ "
                     "installed?): " +
                     toString(Answer.takeError()));

  StringRef Text = *Answer;
  HostEnvironment Host;
  Host.GnuVersion = readVersionMacros(
      Text, {"__GNUC__", "__GNUC_MINOR__", "__GNUC_PATCHLEVEL__"});
  if (Host.GnuVersion.getMajor() == 0)
    return makeError("the host compiler " + quote(Compiler.CXXPath) +
                     " is neither gcc nor clang; name another with -ccbin");
  Host.IsClang = Text.contains("#define __clang__ ");
  Host.Version =
      Host.IsClang
          ? readVersionMacros(Text, {"__clang_major__", "__clang_minor__",
                                     "__clang_patchlevel__"})
          : Host.GnuVersion;

  SmallVector<StringRef> Lines;
  llvm::SplitString(Text.split("#include <...> search starts here:")
                        .second.split("End of search list.")
                        .first,
                    Lines, "\n");
  for (StringRef Line : Lines) {
    std::string Folder = realPath(Line.trim());
    (isBuiltinFolder(Folder) ? Host.BuiltinIncludes : Host.Includes)
        .push_back(Folder);
  }
  return Host;
}

} // namespace spancc
