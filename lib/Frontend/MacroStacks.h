// Follows push_macro and pop_macro, whose stacks a precompiled header forgets.

#ifndef SPANCC_LIB_FRONTEND_MACROSTACKS_H
#define SPANCC_LIB_FRONTEND_MACROSTACKS_H

#include "spancc/Support/LLVM.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringSet.h"

namespace spancc {

class MacroStacks : public clang::PPCallbacks {
public:
  /// The result belongs to \p PP.
  static const MacroStacks &watch(clang::Preprocessor &PP) {
    auto Watcher = std::make_unique<MacroStacks>(PP);
    const MacroStacks &Result = *Watcher;
    PP.addPPCallbacks(std::move(Watcher));
    return Result;
  }
  explicit MacroStacks(const clang::Preprocessor &PP) : PP(PP) {}

  llvm::StringMap<unsigned> Depths;
  /// The macros that were popped from an empty stack.
  llvm::StringSet<> Underflows;

private:
  void PragmaDirective(clang::SourceLocation,
                       clang::PragmaIntroducerKind) override {
    const auto *Text = static_cast<const clang::Lexer *>(PP.getCurrentLexer());
    StringRef Rest =
        Text->getBuffer()
            .substr(Text->getBufferLocation() - Text->getBuffer().data())
            .ltrim(" \t");
    StringRef Name = Rest.split('\n').first.split('"').second.split('"').first;
    if (Rest.starts_with("push_macro"))
      ++Depths[Name];
    else if (Rest.starts_with("pop_macro") && Depths[Name] != 0)
      --Depths[Name];
    else if (Rest.starts_with("pop_macro"))
      Underflows.insert(Name);
  }

  const clang::Preprocessor &PP;
};

} // namespace spancc

#endif
