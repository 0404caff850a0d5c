add_library(spancc-common INTERFACE)
target_include_directories(spancc-common INTERFACE ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/obj/include)
target_compile_definitions(spancc-common INTERFACE SPANCC_VERSION="${PROJECT_VERSION}")
target_compile_options(spancc-common INTERFACE -Wall -Wextra -Wno-missing-field-initializers -fno-exceptions -fno-rtti -ffunction-sections)
target_link_libraries(spancc-common INTERFACE spancc-llvm)

# spancc_add_library(NAME [USES other...]) builds every .cpp file of the calling folder.
function(spancc_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" USES)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(spancc${name} STATIC ${sources})
  list(TRANSFORM arg_USES PREPEND spancc)
  target_link_libraries(spancc${name} PUBLIC ${arg_USES} spancc-common)
endfunction()
