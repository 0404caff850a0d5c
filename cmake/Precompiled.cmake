# Reading LLVM's headers is most of the cost of building and linting, so each set of them is read once.

function(spancc_precompile name)
  set(source ${PROJECT_BINARY_DIR}/obj/${name}-headers.cxx)
  file(CONFIGURE OUTPUT ${source} CONTENT "")
  add_library(spancc-${name}-headers OBJECT ${source})
  target_link_libraries(spancc-${name}-headers PRIVATE spancc-common)
  list(TRANSFORM ARGN REPLACE "(.+)" "<\\1.h>")
  target_precompile_headers(spancc-${name}-headers PRIVATE ${ARGN})
endfunction()

set(support llvm/ADT/MapVector llvm/ADT/SetVector llvm/ADT/StringExtras llvm/ADT/StringSet llvm/ADT/StringSwitch
            llvm/Support/FileSystem llvm/Support/FormatVariadic llvm/Support/JSON llvm/Support/MemoryBuffer
            llvm/Support/Path llvm/Support/TimeProfiler llvm/Support/VersionTuple)
set(ir ${support} llvm/Analysis/ValueTracking llvm/Bitcode/BitcodeReader llvm/IR/IRBuilder llvm/IR/InstIterator
       llvm/IR/Module llvm/IR/PassManager llvm/IR/PatternMatch)

spancc_precompile(support ${support})
spancc_precompile(ir ${ir} llvm/Analysis/ScalarEvolution llvm/Passes/PassBuilder llvm/Target/TargetMachine)
spancc_precompile(clang ${ir} clang/AST/ASTContext clang/AST/DynamicRecursiveASTVisitor clang/Frontend/CompilerInstance
                  clang/Frontend/FrontendAction clang/Lex/Preprocessor clang/Sema/Sema)
