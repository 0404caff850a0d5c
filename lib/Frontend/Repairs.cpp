#include "Repairs.h"
#include "ExecutionSpace.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"

namespace spancc {

using namespace clang;

/// nvcc checks the syntax and the names of a template when it reads it.
static bool isFoundOnInstantiation(unsigned ID) {
  return ID >= diag::DIAG_START_SEMA && ID != diag::err_undeclared_var_use &&
         ID != diag::err_unknown_typename;
}

/// Among assignments from `{}`, nvcc prefers one that takes an rvalue. Returns
/// whether that leaves only the move assignment.
static bool isResetByMove(const Diagnostic &Error) {
  if (Error.getID() != diag::err_ovl_ambiguous_oper_binary ||
      Error.getArgStdStr(0) != "=")
    return false;
  auto TypeAt = [&](unsigned Index) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return QualType::getFromOpaquePtr(
        reinterpret_cast<void *>(Error.getRawArg(Index)));
  };
  const CXXRecordDecl *Class = TypeAt(1)->getAsCXXRecordDecl();
  if (!Class || !TypeAt(2)->isVoidType())
    return false;
  auto TakesRvalue = [](const CXXMethodDecl *Method) {
    return Method->getOverloadedOperator() == OO_Equal &&
           Method->getNonObjectParameter(0)->getType()->isRValueReferenceType();
  };
  return llvm::count_if(Class->methods(), TakesRvalue) == 1 &&
         Class->hasMoveAssignment();
}

/// Where the member that \p Error names is spelled. The error points at the
/// start of its qualifier, if it has one.
static SourceLocation findMember(const Diagnostic &Error, const Sema &S) {
  SourceLocation Start = S.SourceMgr.getSpellingLoc(Error.getLocation());
  auto [File, Offset] = S.SourceMgr.getDecomposedLoc(Start);
  StringRef Text = S.SourceMgr.getBufferData(File);
  Lexer Rest(S.SourceMgr.getLocForStartOfFile(File), S.getLangOpts(),
             Text.begin(), Text.begin() + Offset, Text.end());
  Token Next;
  do {
    Rest.LexFromRawLexer(Next);
    if (Next.is(tok::raw_identifier) &&
        Next.getRawIdentifier() == Error.getArgIdentifier(0)->getName())
      return Next.getLocation();
  } while (!Next.isOneOf(tok::semi, tok::eof));
  return Start;
}

void Repairs::note(const Diagnostic &Error, const Sema &S) {
  auto Add = [&](llvm::StringSet<> &Positions, SourceLocation Where) {
    Positions.insert(positionOf(Where, S.getSourceManager()));
    ChangesPreamble |= &Positions != &BrokenTemplates &&
                       S.SourceMgr.isLoadedSourceLocation(Error.getLocation());
  };
  const FunctionDecl *Function = S.getCurFunctionDecl(/*AllowLambda=*/true);
  if (Error.getID() == diag::err_variable_object_no_init)
    Add(ArrayBounds, Error.getLocation());
  else if (Error.getID() == diag::err_explicit_instantiation_not_known)
    Add(Instantiations, Error.getLocation());
  else if (llvm::is_contained({diag::err_typename_missing,
                               diag::err_template_arg_must_be_type_suggest},
                              Error.getID()))
    Add(TypeNames, S.getSourceManager().getSpellingLoc(Error.getLocation()));
  else if (Error.getID() == diag::err_template_kw_missing &&
           Error.getArgKind(0) == DiagnosticsEngine::ak_identifierinfo)
    Add(TemplateNames, findMember(Error, S));
  else if (Error.getID() == diag::err_missing_dependent_template_keyword)
    Add(TemplateNames,
        S.getSourceManager().getSpellingLoc(Error.getLocation()));
  else if (isResetByMove(Error))
    Add(Resets, Error.getLocation());
  else if (Function && outermost(*Function).isDependentContext() &&
           S.CodeSynthesisContexts.empty() &&
           isFoundOnInstantiation(Error.getID()))
    Add(BrokenTemplates, outermost(*Function).getLocation());
}

bool Repairs::isBrokenTemplate(const FunctionDecl &Function) const {
  if (BrokenTemplates.empty())
    return false;
  const FunctionDecl *Template = Function.getTemplateInstantiationPattern();
  if (!Template)
    Template = &Function;
  return Template->isDependentContext() &&
         BrokenTemplates.contains(
             positionOf(Template->getLocation(),
                        Function.getASTContext().getSourceManager()));
}

static void insert(Tokens &All, size_t At, const Twine &Text,
                   Preprocessor &PP) {
  Tokens Made = makeTokens(Text.str(), All[At].getLocation(), PP);
  All.insert(All.begin() + static_cast<ptrdiff_t>(At), Made.begin(),
             Made.end());
}

/// Rewrites `a[n] = {x, y}`, where \p Name is the index of `a`.
static void mendArray(Tokens &All, size_t Name, Preprocessor &PP) {
  size_t Open = Name + 1;
  while (All[Open].is(tok::l_square))
    Open = std::min(closingBracket(All, Open) + 1, All.size() - 1);
  if (All[Open].is(tok::equal))
    All.erase(All.begin() + static_cast<ptrdiff_t>(Open));
  size_t Close = closingBracket(All, Open);
  if (All[Open].isNot(tok::l_brace) || All[Close].isNot(tok::r_brace))
    return insert(All, Open, "=", PP);
  // A second declarator keeps it one declaration, whatever its specifiers.
  std::string Array = PP.getSpelling(All[Name]);
  insert(All, Close + 1, "), nullptr)", PP);
  insert(All, Open,
         ", *__spancc_" + Array +
             " __attribute__((unused)) = (::__spancc_fill_vla(" + Array +
             ", sizeof " + Array + ", ",
         PP);
}

void Repairs::apply(Tokens &All, Preprocessor &PP) const {
  if (!changesTokens())
    return;
  auto IsIn = [&](const llvm::StringSet<> &Positions, size_t Index) {
    return Positions.contains(
        positionOf(All[Index].getLocation(), PP.getSourceManager()));
  };
  auto IsSpelledIn = [&](const llvm::StringSet<> &Positions, size_t Index) {
    const SourceManager &Sources = PP.getSourceManager();
    return !Positions.empty() &&
           Positions.contains(positionOf(
               Sources.getSpellingLoc(All[Index].getLocation()), Sources));
  };
  for (size_t I = 0; I + 2 < All.size(); ++I) {
    if (All[I].is(tok::identifier) && All[I + 1].is(tok::l_square) &&
        IsIn(ArrayBounds, I + 2)) {
      mendArray(All, I, PP);
    } else if (I != 0 && All[I].isOneOf(tok::identifier, tok::coloncolon) &&
               All[I - 1].isOneOf(tok::less, tok::comma) &&
               IsSpelledIn(TypeNames, I)) {
      insert(All, I, "typename", PP);
    } else if (All[I].isOneOf(tok::coloncolon, tok::period, tok::arrow) &&
               All[I + 2].is(tok::less) && IsSpelledIn(TemplateNames, I + 1)) {
      insert(All, I + 1, "template", PP);
    } else if (All[I].is(tok::equal) && All[I + 1].is(tok::l_brace) &&
               All[I + 2].is(tok::r_brace) && IsIn(Resets, I)) {
      All[I].setKind(tok::pipeequal);
      insert(All, I + 1, "::__spancc_reset::__braces", PP);
    } else if (All[I].is(tok::kw_template) && All[I + 1].is(tok::kw_void)) {
      size_t Name = I + 2;
      while (All[Name].isOneOf(tok::identifier, tok::coloncolon) &&
             !IsIn(Instantiations, Name))
        ++Name;
      if (IsIn(Instantiations, Name))
        insert(All, I + 1, "__attribute__((__global__))", PP);
    }
  }
}

} // namespace spancc
