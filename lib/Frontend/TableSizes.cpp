// The tables are private, so this file is built with -fno-access-control. It
// changes their capacity and nothing else. The proportions are PyTorch's, with
// room to spare.

#include "TableSizes.h"
#include "clang/Sema/Sema.h"
#include "clang/Serialization/ASTWriter.h"

namespace spancc {

using namespace clang;

void sizeTables(Sema &S, size_t Tokens) {
  auto Reserve = [](size_t Entries, auto &...Tables) {
    (Tables.reserve(Entries), ...);
  };
  ASTContext &Context = S.Context;
  Reserve(Tokens, Context.SubstTemplateTypeParmTypes,
          Context.FunctionProtoTypes);
  Reserve(Tokens / 4, Context.LValueReferenceTypes,
          Context.RValueReferenceTypes, Context.PointerTypes,
          Context.TemplateTypeParmTypes, Context.TypedefTypes,
          Context.DeclarationNames.CXXDestructorNames);
  Reserve(Tokens / 12, Context.TemplateSpecializationTypes,
          Context.DependentNameTypes, Context.QualifiedTemplateNames,
          Context.TagTypes, S.SpecialMemberCache);
  Reserve(Tokens / 10, Context.DeclAttrs);
}

void sizeTables(PCHGenerator &Writer, const Sema &S) {
  size_t Types = S.Context.getTypes().size();
  Writer.Writer.TypeIdxs.reserve(Types);
  Writer.Writer.DeclIDs.reserve(Types / 2);
  Writer.Buffer->Data.reserve(S.Context.getASTAllocatedMemory() / 2);
}

} // namespace spancc
