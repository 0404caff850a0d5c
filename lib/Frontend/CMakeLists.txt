spancc_add_library(Frontend HEADERS clang USES Toolkit)
add_dependencies(spanccFrontend spancc-builtins)
set_source_files_properties(TableSizes.cpp PROPERTIES COMPILE_OPTIONS -fno-access-control SKIP_PRECOMPILE_HEADERS ON)

set(lookup _ZN5clang4Sema23ArgumentDependentLookupENS_15DeclarationNameENS_14SourceLocationEN4llvm8ArrayRefIPNS_4ExprEEERNS_9ADLResultE)
set(completion _ZN5clang4Sema23RequireCompleteTypeImplENS_14SourceLocationENS_8QualTypeENS0_16CompleteTypeKindEPNS0_13TypeDiagnoserE)
set_source_files_properties(SemaQuestions.cpp PROPERTIES COMPILE_DEFINITIONS "LOOKUP=\"${lookup}\";COMPLETION=\"${completion}\"")
target_link_options(spanccFrontend INTERFACE LINKER:--wrap=${lookup},--wrap=${completion})
