#include "SemaQuestions.h"
#include "clang/Sema/Sema.h"

namespace spancc {

using namespace clang;

static SemaQuestions *Listener;

SemaQuestions::SemaQuestions() { Listener = this; }

SemaQuestions::~SemaQuestions() { Listener = nullptr; }

// These stand for Sema::ArgumentDependentLookup and
// Sema::RequireCompleteTypeImpl. CMakeLists.txt has the symbols.
using Lookup = void(Sema &, DeclarationName, SourceLocation, ArrayRef<Expr *>,
                    ADLResult &);
using Completion = bool(Sema &, SourceLocation, QualType,
                        Sema::CompleteTypeKind, Sema::TypeDiagnoser *);
Lookup realLookup asm("__real_" LOOKUP), heardLookup asm("__wrap_" LOOKUP);
Completion realCompletion asm("__real_" COMPLETION), heardCompletion
    asm("__wrap_" COMPLETION);

// NOLINTBEGIN(misc-use-internal-linkage)

void heardLookup(Sema &S, DeclarationName Name, SourceLocation Where,
                 ArrayRef<Expr *> Arguments, ADLResult &Found) {
  realLookup(S, Name, Where, Arguments, Found);
  if (Listener)
    Listener->lookedUp(S, Name, Arguments);
}

bool heardCompletion(Sema &S, SourceLocation Where, QualType Type,
                     Sema::CompleteTypeKind Kind,
                     Sema::TypeDiagnoser *Diagnoser) {
  bool IsIncomplete = realCompletion(S, Where, Type, Kind, Diagnoser);
  if (IsIncomplete && Listener)
    if (const TagDecl *Class = Type->getBaseElementTypeUnsafe()->getAsTagDecl();
        Class && !Class->getDefinition())
      Listener->foundIncomplete(*Class);
  return IsIncomplete;
}

// NOLINTEND(misc-use-internal-linkage)

} // namespace spancc
