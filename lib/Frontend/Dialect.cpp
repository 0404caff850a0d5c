// Spellings that nvcc accepts and clang does not.

#include "Tokens.h"
#include "clang/Lex/Preprocessor.h"

namespace spancc {

using namespace clang;

namespace {

class Mender {
public:
  Mender(ArrayRef<Token> In, Preprocessor &PP)
      : In(In), PP(PP), Unchecked(PP.getIdentifierInfo(UncheckedMark)) {
    Out.reserve(In.size() + In.size() / 64);
  }

  Tokens run();

private:
  void copyRange(size_t End) {
    llvm::append_range(Out, In.slice(Next, End - Next));
    Next = End;
  }
  void emit(StringRef Text) {
    llvm::append_range(Out, makeTokens(Text, In[Next].getLocation(), PP));
  }
  bool mendLaunch();
  void mendAsm();
  void mendUnroll();
  void placeUncheckedMark();

  ArrayRef<Token> In;
  Preprocessor &PP;
  const IdentifierInfo *Unchecked;
  Tokens Out;
  size_t Next = 0;
};

} // namespace

/// Joins the brackets of `k << <1, 2 >> > (x)`.
bool Mender::mendLaunch() {
  size_t Config = Next;
  int Count = 0;
  while (angles(In[Config]) > 0)
    Count += angles(In[Config++]);
  if (Count != 3)
    return false;

  // `operator<<<T>` names a specialization.
  if (!Out.empty() && Out.back().is(tok::kw_operator)) {
    emit("<< <");
    Next = Config;
    return true;
  }

  size_t End = Config;
  for (; !In[End].isOneOf(tok::semi, tok::eof); ++End) {
    if (In[End].is(tok::l_paren) && Count <= -3)
      break;
    Count = angles(In[End]) < 0 ? std::min(Count, 0) + angles(In[End]) : 0;
    if (In[End].isOneOf(tok::l_paren, tok::l_brace, tok::l_square))
      End = std::min(closingBracket(In, End), In.size() - 2);
  }
  if (In[End].isNot(tok::l_paren))
    return false;

  Out.push_back(In[Next]);
  Out.back().setKind(tok::lesslessless);
  Next = Config;
  // Any more than three close template arguments in the configuration.
  while (angles(In[Next]) >= 0 ||
         llvm::any_of(In.slice(Next, End - Next),
                      [](const Token &Tok) { return angles(Tok) >= 0; }))
    copyRange(Next + 1);
  for (; Count < -3; ++Count)
    emit(">");
  Out.push_back(In[Next]);
  Out.back().setKind(tok::greatergreatergreater);
  Next = End;
  return true;
}

void Mender::mendAsm() {
  do
    copyRange(Next + 1);
  while (In[Next].isOneOf(tok::kw_volatile, tok::kw_inline, tok::kw_goto));
  size_t Close = closingBracket(In, Next);
  if (In[Next].isNot(tok::l_paren) || In[Close].isNot(tok::r_paren))
    return;
  mendAssembly(In.slice(Next, Close + 1 - Next), Out, PP);
  Next = Close + 1;
}

static PragmaLoopHintInfo *unrollPragma(const Token &Tok) {
  if (Tok.isNot(tok::annot_pragma_loop_hint))
    return nullptr;
  auto *Hint = static_cast<PragmaLoopHintInfo *>(Tok.getAnnotationValue());
  return Hint->PragmaName.getIdentifierInfo()->isStr("unroll") ? Hint : nullptr;
}

/// nvcc passes over an unroll pragma that no loop follows, or another such
/// pragma, or whose count is not positive.
void Mender::mendUnroll() {
  PragmaLoopHintInfo *Hint = unrollPragma(In[Next]);
  const Token &After = In[Next + 1];
  if (Hint && (unrollPragma(After) ||
               !After.isOneOf(tok::kw_for, tok::kw_while, tok::kw_do,
                              tok::annot_pragma_loop_hint))) {
    ++Next;
    return;
  }
  if (Hint && !Hint->Toks.empty()) {
    Tokens Count;
    auto Add = [&](StringRef Text) {
      llvm::append_range(Count, makeTokens(Text, In[Next].getLocation(), PP));
    };
    Add("(int)(");
    llvm::append_range(Count, Hint->Toks.drop_back());
    Add(") > 0 ? (int)(");
    llvm::append_range(Count, Hint->Toks.drop_back());
    Add(") : 1");
    Count.push_back(Hint->Toks.back());
    // The parser would expand them again, with the macros of the source's end.
    for (Token &Tok : Count)
      Tok.setFlag(Token::DisableExpand);
    Hint->Toks = ArrayRef(Count).copy(PP.getPreprocessorAllocator());
  }
  copyRange(Next + 1);
}

/// The mark stands before a whole declaration, but an attribute can go only
/// among its specifiers: beside __host__ or __device__.
void Mender::placeUncheckedMark() {
  ++Next;
  for (size_t I = Next; !In[I].isOneOf(tok::semi, tok::l_brace, tok::eof);
       ++I) {
    if (In[I].is(tok::identifier) && In[I].getIdentifierInfo() == Unchecked)
      return;
    if (In[I].is(tok::kw___attribute) && I + 3 < In.size() &&
        In[I + 3].is(tok::identifier) &&
        In[I + 3].getIdentifierInfo()->isStr("__spancc_device__")) {
      copyRange(I);
      emit("__attribute__((__spancc_unchecked__))");
      return;
    }
  }
}

Tokens Mender::run() {
  while (Next != In.size()) {
    const Token &Tok = In[Next];
    if (Tok.is(tok::kw_asm))
      mendAsm();
    else if (Tok.is(tok::annot_pragma_loop_hint))
      mendUnroll();
    else if (Tok.is(tok::identifier) && Tok.getIdentifierInfo() == Unchecked)
      placeUncheckedMark();
    else if (angles(Tok) <= 0 || !mendLaunch())
      Out.push_back(In[Next++]);
  }
  return std::move(Out);
}

void mendDialect(Tokens &All, Preprocessor &PP) { All = Mender(All, PP).run(); }

} // namespace spancc
