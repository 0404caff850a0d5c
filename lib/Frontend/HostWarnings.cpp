#include "HostWarnings.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include <optional>

namespace spancc {

namespace {
enum class EnabledBy : uint8_t { Default, All, Extra, AllAndExtra, Name };

struct SharedWarning {
  StringRef Name; ///< gcc's.
  EnabledBy Level;
  /// clang's groups that fire only where gcc does. "no-" takes a part out.
  StringRef Groups;
};

/// What the command line says about each of gcc's names.
struct WarningState {
  llvm::StringMap<bool> Enabled;
  llvm::StringMap<bool> IsError;
  bool AllAreErrors = false;
};
} // namespace

using enum EnabledBy;

static constexpr SharedWarning SharedWarnings[] = {
    {"cpp", Default, "#warnings"},
    {"delete-incomplete", Default, "delete-incomplete"},
    {"deprecated-declarations", Default, "deprecated-declarations"},
    {"div-by-zero", Default, "division-by-zero"},
    {"multichar", Default, "multichar"},
    {"return-local-addr", Default, "return-stack-address"},
    {"return-type", Default, "return-type"},
    {"shift-count-negative", Default, "shift-count-negative"},
    {"shift-count-overflow", Default, "shift-count-overflow"},
    {"unused-result", Default, "unused-result"},
    {"write-strings", Default, "writable-strings"},
    {"char-subscripts", All, "char-subscripts"},
    {"delete-non-virtual-dtor", All, "delete-non-virtual-dtor"},
    {"format", All,
     "format no-format-security no-format-overflow "
     "no-format-truncation"},
    {"parentheses", All, "logical-op-parentheses bitwise-op-parentheses"},
    {"reorder", All, "reorder-ctor"},
    {"sign-compare", All, "sign-compare"},
    {"switch", All, "switch"},
    {"uninitialized", All,
     "uninitialized no-sometimes-uninitialized "
     "no-uninitialized-const-reference "
     "no-uninitialized-const-pointer no-static-self-init"},
    {"unused-function", All,
     "unused-function no-unneeded-internal-declaration"},
    {"unused-label", All, "unused-label"},
    {"unused-local-typedefs", All, "unused-local-typedef"},
    {"unused-variable", All, "unused-variable no-unused-const-variable"},
    {"unused-parameter", AllAndExtra, "unused-parameter"},
    {"ignored-qualifiers", Extra,
     "ignored-qualifiers no-ignored-reference-qualifiers"},
    {"cast-qual", Name, "cast-qual"},
    {"extra-semi", Name, "extra-semi no-c++98-compat-extra-semi"},
    {"float-equal", Name, "float-equal"},
    {"non-virtual-dtor", Name, "non-virtual-dtor"},
    {"overloaded-virtual", Name, "overloaded-virtual"},
    {"shadow", Name, "shadow"},
    {"suggest-override", Name, "suggest-override"},
    {"switch-enum", Name, "switch-enum"},
    {"undef", Name, "undef"},
    {"vla", Name, "vla"},
};

static bool isTranslated(StringRef Name) {
  return llvm::is_contained({"all", "extra", "unused"}, Name) ||
         llvm::any_of(SharedWarnings,
                      [&](const SharedWarning &W) { return W.Name == Name; });
}

/// Notes \p Flag, and says whether that has dealt with it.
static bool noteFlag(StringRef Flag, WarningState &State) {
  if (!Flag.consume_front("-W"))
    return false;
  bool On = !Flag.consume_front("no-");
  if (Flag == "error") {
    State.AllAreErrors = On;
    return true;
  }
  bool SetsError = Flag.consume_front("error=");
  auto [Name, Level] = (Flag.empty() ? "extra" : Flag).split('=');
  if (SetsError)
    State.IsError[Name] = On;
  if (On || !SetsError)
    State.Enabled[Name] = On && Level != "0";
  return isTranslated(Name);
}

static std::optional<bool> lookUp(const llvm::StringMap<bool> &Map,
                                  StringRef Name) {
  auto Found = Map.find(Name);
  return Found == Map.end() ? std::nullopt : std::optional(Found->second);
}

/// As in gcc, a name outranks a group wherever it stands on the command line.
static std::optional<bool> isEnabled(const SharedWarning &W,
                                     const WarningState &State) {
  if (std::optional<bool> Named = lookUp(State.Enabled, W.Name))
    return Named;
  bool HasAll = State.Enabled.lookup("all");
  if (W.Name.starts_with("unused-"))
    HasAll = lookUp(State.Enabled, "unused").value_or(HasAll);
  bool HasExtra = State.Enabled.lookup("extra");
  if ((W.Level == All && HasAll) || (W.Level == Extra && HasExtra) ||
      (W.Level == AllAndExtra && HasAll && HasExtra))
    return true;
  return std::nullopt;
}

static void addFlags(const SharedWarning &W, const WarningState &State,
                     std::vector<std::string> &Out) {
  std::optional<bool> Enabled = isEnabled(W, State);
  bool IsError = lookUp(State.IsError, W.Name)
                     .value_or(State.AllAreErrors ||
                               (W.Level == All && State.IsError.lookup("all")));
  if (!Enabled && !(W.Level == Default && IsError))
    return;
  for (StringRef Group : llvm::split(W.Groups, ' ')) {
    if (Group.starts_with("no-"))
      Out.push_back("-W" + Group.str());
    else if (Enabled == false)
      Out.push_back("-Wno-" + Group.str());
    else
      Out.push_back((IsError ? "-Werror=" : "-W") + Group.str());
  }
}

std::vector<std::string> translateHostWarnings(ArrayRef<std::string> Flags) {
  std::vector<std::string> Out;
  WarningState State;
  for (const std::string &Flag : Flags)
    if (!noteFlag(Flag, State))
      Out.push_back(Flag);
  // A warning that clang does not have cannot change the program.
  if (!Out.empty())
    Out.insert(Out.begin(), "-Wno-unknown-warning-option");
  for (const SharedWarning &W : SharedWarnings)
    addFlags(W, State, Out);
  return Out;
}

} // namespace spancc
