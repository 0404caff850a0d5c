# Each test/<Library>/<Name>Test.cpp is a program linked against that library, and the lit test that runs it.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*Test.cpp)
add_custom_target(test-programs)

function(add_test_program name source library)
  add_executable(${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(${name} PRIVATE ${library})
  target_include_directories(${name} PRIVATE Inputs)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
  add_dependencies(test-programs ${name})
endfunction()

foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  cmake_path(GET source PARENT_PATH library)
  add_test_program(${name} ${source} spancc${library})
endforeach()

# Each <Name>Fuzzer.cpp is likewise a libFuzzer program, linked against the readers built with sanitizers.
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  file(GLOB readers CONFIGURE_DEPENDS ../lib/Target/*.cpp ../lib/Object/*.cpp)
  list(FILTER readers EXCLUDE REGEX "Embed|Writer|LinkCheck")
  add_library(fuzzed-readers STATIC EXCLUDE_FROM_ALL ${readers})
  target_link_libraries(fuzzed-readers PUBLIC spanccSupport)
  target_compile_options(fuzzed-readers PUBLIC -O0 -fsanitize=fuzzer-no-link,address)
  # The linters have these files from the main build.
  set_target_properties(fuzzed-readers PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  file(GLOB fuzzers CONFIGURE_DEPENDS */*Fuzzer.cpp)
  foreach(source IN LISTS fuzzers)
    cmake_path(GET source STEM name)
    add_test_program(${name} ${source} fuzzed-readers)
    target_link_options(${name} PRIVATE -fsanitize=fuzzer,address)
  endforeach()
endif()
