add_custom_command(OUTPUT Options.inc DEPENDS Options.td
  COMMAND ${LLVM_TOOLS_DIR}/llvm-tblgen -gen-opt-parser-defs -I ${LLVM_INCLUDE_DIR}
          ${CMAKE_CURRENT_SOURCE_DIR}/Options.td -o Options.inc)

spancc_add_library(Options USES Target)
target_sources(spanccOptions PRIVATE Options.inc)
target_include_directories(spanccOptions SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
