#include "Preprocess.h"
#include "CacheKey.h"
#include "Host.h"
#include "SourceJobs.h"
#include "spancc/Support/File.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace spancc {

namespace path = llvm::sys::path;

// A list holds, for each header, one of these, its path and a zero byte.
static constexpr char SystemHeader = 'S';
static constexpr char UserHeader = 'U';

Job HeaderLists::collect(Job Pass) {
  if (!Wanted)
    return Pass;
  std::string File = Pass.Outputs.front() + ".headers";
  Files.push_back(File);
  Pass.Outputs.push_back(File);
  Pass.Action = [File, Run = std::move(Pass.Action)] {
    PassReport Report = Run();
    std::string List;
    for (const Dependency &Header : Report.Dependencies)
      List +=
          (Header.IsSystem ? SystemHeader : UserHeader) + Header.Path + '\0';
    if (Error Failure = writeFile(File, List))
      return toReport(std::move(Failure));
    return Report;
  };
  return Pass;
}

/// The headers of all \p Lists, each once. They are sorted, as the order of
/// their use depends on what was cached.
static Expected<std::vector<std::string>>
readHeaders(ArrayRef<std::string> Lists, StringRef SourcePath, bool System) {
  std::vector<std::string> Headers;
  llvm::StringSet<> Seen = {SourcePath};
  for (StringRef List : Lists) {
    auto Text = readFile(List);
    if (!Text)
      return Text.takeError();
    for (StringRef Entry : llvm::split((*Text)->getBuffer(), '\0'))
      if (!Entry.empty() && (System || Entry.front() == UserHeader) &&
          Seen.insert(Entry.drop_front()).second)
        Headers.push_back(Entry.drop_front().str());
  }
  llvm::sort(Headers);
  return Headers;
}

static std::string escapeForMake(StringRef Path) {
  std::string Escaped;
  for (char C : Path) {
    if (C == ' ' || C == '\t' || C == '#')
      Escaped += '\\';
    else if (C == '$')
      Escaped += '$';
    Escaped += C;
  }
  return Escaped;
}

static Error writeRule(StringRef Path, StringRef Target, StringRef SourcePath,
                       ArrayRef<std::string> Lists,
                       const DependencyOptions &Options) {
  Expected<std::vector<std::string>> Headers =
      readHeaders(Lists, SourcePath, Options.SystemHeaders);
  if (!Headers)
    return Headers.takeError();
  if (Options.WithCompile)
    Headers->push_back(dependModeStopper());

  std::string Rule =
      (Options.Target.empty() ? escapeForMake(Target) : Options.Target) +
      " : " + escapeForMake(SourcePath);
  for (StringRef Header : *Headers)
    Rule += " \\\n    " + escapeForMake(Header);
  Rule += "\n";
  if (Options.PhonyTargets)
    for (StringRef Header : *Headers)
      Rule += "\n" + escapeForMake(Header) + ":\n";
  return writeFile(Path, Rule);
}

std::string ruleTargetOf(const Invocation &Inv, StringRef SourcePath) {
  return joinPath(Inv.OutputDir, path::stem(SourcePath) + ".o");
}

static std::string textOutputOf(const Invocation &Inv) {
  return Inv.Output.empty() ? "-" : Inv.Output;
}

std::string rulePathOf(const Invocation &Inv, StringRef Target) {
  if (!Inv.Dependencies.File.empty())
    return Inv.Dependencies.File;
  if (!Inv.Dependencies.WithCompile)
    return textOutputOf(Inv);
  SmallString<128> Path(Target);
  path::replace_extension(Path, ".d");
  return std::string(Path);
}

void planRule(Planner &P, StringRef SourcePath, const HeaderLists &Headers,
              StringRef Target, StringRef After) {
  std::vector<std::string> Lists = Headers.files();
  std::string Rule = Lists.front() + ".d";
  Job J = {.Step = "make rule",
           .Subject = SourcePath.str(),
           .Inputs = Lists,
           .Outputs = {Rule},
           .Command = {"spancc:rule", Target.str(), "-o", Rule},
           .Action = [=, Target = Target.str(), SourcePath = SourcePath.str(),
                      Options = P.Inv.Dependencies] {
             return toReport(
                 writeRule(Rule, Target, SourcePath, Lists, Options));
           }};
  if (!After.empty())
    J.Inputs.push_back(After.str());
  P.add(std::move(J));
  P.deliverRule(Rule, rulePathOf(P.Inv, Target));
}

/// Adds the host's pass and then each architecture's, and returns their texts'
/// paths. Where only the headers are wanted, no text is written there.
static std::vector<std::string> planPasses(Planner &P, const Source &Src,
                                           StringRef Stem,
                                           HeaderLists &Headers) {
  std::vector<std::optional<Arch>> Passes = {std::nullopt};
  llvm::append_range(Passes, Src.Archs);
  std::vector<std::string> Texts;
  for (std::optional<Arch> Target : Passes) {
    std::string Name = Target ? Target->virtualName() : "host";
    Texts.push_back((Stem + "." + Name + ".ii").str());
    std::string Text = P.Inv.Makes == Goal::Preprocessed ? Texts.back() : "";
    Job J = {.Step = Target ? "device preprocessing" : "host preprocessing",
             .Subject = Src.Path,
             .Target = Target ? Target->realName() : "",
             .Outputs = {Texts.back()},
             .Command = {"spancc:preprocess", Name},
             .Action = [=] { return preprocess(Src, Target, Text); }};
    llvm::append_range(J.Command, Src.Flags);
    llvm::append_values(J.Command, Src.Path, "-o", Texts.back());
    P.add(Headers.collect(std::move(J)));
  }
  return Texts;
}

static Error planCUDA(Planner &P, StringRef Path) {
  Expected<Source> Src = describeSource(P, Path);
  if (!Src)
    return Src.takeError();
  std::string Stem = P.claimStem(Path);
  HeaderLists Headers(P.Inv.Makes == Goal::Dependencies);
  std::vector<std::string> Texts = planPasses(P, *Src, Stem, Headers);
  if (P.Inv.Makes == Goal::Dependencies)
    planRule(P, Path, Headers, ruleTargetOf(P.Inv, Path));
  else
    P.deliver(planKeyedText(P, Path, Texts, Stem), textOutputOf(P.Inv));
  return Error::success();
}

Error planPreprocessing(Planner &P) {
  for (const Input &In : P.Inv.Inputs) {
    if (In.isHostSource()) {
      std::string Text = P.claimStem(In.Text) + ".txt";
      planHostCompile(P, In, Text);
      P.deliver(Text, P.Inv.Makes == Goal::Dependencies ? rulePathOf(P.Inv, "")
                                                        : textOutputOf(P.Inv));
    } else if (In.Kind == InputKind::CUDA) {
      if (Error Failure = planCUDA(P, In.Text))
        return Failure;
    }
  }
  return Error::success();
}

} // namespace spancc
