# Finds LLVM and clang 22 and defines spancc-llvm, which links their static libraries.
#
# The static libraries start faster than libLLVM.so and leave a program that needs no LLVM where it runs. They are
# named by file because distributions export them as depending on the shared library.

find_program(SPANCC_LLVM_CONFIG NAMES llvm-config-22 llvm-config REQUIRED)

function(spancc_llvm_config result)
  execute_process(COMMAND ${SPANCC_LLVM_CONFIG} ${ARGN} OUTPUT_VARIABLE output
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(${result} "${output}" PARENT_SCOPE)
endfunction()

spancc_llvm_config(LLVM_VERSION --version)
if(NOT LLVM_VERSION MATCHES "^22\\.")
  message(FATAL_ERROR "spancc needs LLVM 22, but ${SPANCC_LLVM_CONFIG} reports ${LLVM_VERSION}; "
                      "run scripts/setup or set SPANCC_LLVM_CONFIG")
endif()
spancc_llvm_config(LLVM_INCLUDE_DIR --includedir)
spancc_llvm_config(LLVM_LIBRARY_DIR --libdir)
spancc_llvm_config(LLVM_TOOLS_DIR --bindir)
spancc_llvm_config(llvm_archives --link-static --libfiles
  native nvptx passes lto objcopy option coverage instrumentation irprinter frontenddriver frontendhlsl
  frontendopenmp frontendoffloading windowsdriver hipstdpar)
separate_arguments(llvm_archives UNIX_COMMAND "${llvm_archives}")
list(FILTER llvm_archives EXCLUDE REGEX "Polly")

set(clang_archives Tooling CodeGen Frontend Driver Options Serialization Parse Sema APINotes AnalysisLifetimeSafety
                   Analysis Edit ASTMatchers AST Lex Support Basic)
list(TRANSFORM clang_archives REPLACE "(.+)" "${LLVM_LIBRARY_DIR}/libclang\\1.a")

find_library(SPANCC_ZLIB NAMES libz.a z REQUIRED)
find_library(SPANCC_ZSTD NAMES libzstd.a zstd REQUIRED)
find_library(SPANCC_LZ4 NAMES liblz4.a lz4 REQUIRED)

add_library(spancc-llvm INTERFACE)
target_include_directories(spancc-llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIR})
target_link_libraries(spancc-llvm INTERFACE
  -Wl,--start-group ${clang_archives} ${llvm_archives} -Wl,--end-group
  ${SPANCC_ZLIB} ${SPANCC_ZSTD} ${SPANCC_LZ4} pthread ${CMAKE_DL_LIBS})
target_link_options(spancc-llvm INTERFACE -fuse-ld=lld -B${LLVM_TOOLS_DIR} -Wl,--gc-sections)
