// nvcc's inline assembly: `%` needs no doubling, operands need no commas, and
// the "C" constraint splices a constant string into the text.

#include "Tokens.h"
#include "spancc/Backend/Marks.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Lex/LiteralSupport.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/SmallSet.h"

namespace spancc {

using namespace clang;

using OperandSet = llvm::SmallSet<unsigned, 2>;

static std::string mendTemplate(StringRef Text, const OperandSet &Spliced) {
  std::string Mended;
  while (!Text.empty()) {
    StringRef Operand = Text.drop_front();
    unsigned Number = 0;
    if (Text.consume_front("%%")) {
      Mended += "%%";
    } else if (Text.front() != '%') {
      Mended += Text.front();
      Text = Text.drop_front();
    } else if (!Operand.consumeInteger(10, Number) &&
               Spliced.contains(Number)) {
      Mended += (SplicedOperandMark + "%" + Twine(Number)).str();
      Text = Operand;
    } else {
      Text = Text.drop_front();
      bool IsRegister =
          !Text.empty() && isAsciiIdentifierStart(Text.front(), true);
      Mended += IsRegister ? "%%" : "%";
    }
  }
  return Mended;
}

static std::string stringLiteral(StringRef Text) {
  std::string Literal = "\"";
  llvm::raw_string_ostream(Literal).write_escaped(Text);
  return Literal + "\"";
}

void mendAssembly(ArrayRef<Token> Statement, Tokens &Out, Preprocessor &PP) {
  ArrayRef<Token> Template = Statement.drop_front().take_while(
      [](const Token &Tok) { return Tok.is(tok::string_literal); });
  size_t Next = 1 + Template.size();
  if (Template.empty() ||
      !Statement[Next].isOneOf(tok::colon, tok::coloncolon)) {
    llvm::append_range(Out, Statement);
    return;
  }

  bool IsDevice = PP.getLangOpts().CUDAIsDevice;
  Tokens Operands;
  OperandSet Spliced;
  for (unsigned Number = 0; Next != Statement.size();) {
    const Token &Tok = Statement[Next];
    if (Tok.isNot(tok::string_literal) ||
        Statement[Next + 1].isNot(tok::l_paren)) {
      Operands.push_back(Statement[Next++]);
      continue;
    }
    auto Emit = [&](StringRef Text) {
      llvm::append_range(Operands, makeTokens(Text, Tok.getLocation(), PP));
    };
    if (Operands.back().is(tok::r_paren))
      Emit(",");
    if (IsDevice && PP.getSpelling(Tok) == "\"C\"") {
      Spliced.insert(Number);
      Emit("\"l\"");
    } else {
      Operands.push_back(Tok);
    }
    size_t Close = closingBracket(Statement, Next + 1);
    llvm::append_range(Operands, Statement.slice(Next + 1, Close - Next));
    Next = Close + 1;
    ++Number;
  }

  Out.push_back(Statement.front());
  StringLiteralParser Parsed(Template, PP.getSourceManager(), PP.getLangOpts(),
                             PP.getTargetInfo());
  std::string Mended = mendTemplate(Parsed.GetString(), Spliced);
  // In the host's assembly a letter after `%` is a modifier.
  if (!IsDevice || Parsed.hadError || Mended == Parsed.GetString())
    llvm::append_range(Out, Template);
  else
    llvm::append_range(Out, makeTokens(stringLiteral(Mended),
                                       Template.front().getLocation(), PP));
  llvm::append_range(Out, Operands);
}

} // namespace spancc
