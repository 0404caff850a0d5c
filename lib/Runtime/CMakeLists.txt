spancc_add_library(Runtime USES Support)

# Shipped/ is C that becomes part of users' programs, so it is built with its own flags and not the project's.
set(flags -std=c17 -D_GNU_SOURCE -O2 -fPIC -fvisibility=hidden -Wall -Wextra)
set(shipped ${CMAKE_CURRENT_SOURCE_DIR}/Shipped)
set(outputs)

function(spancc_ship source output)
  set(path ${SPANCC_RESOURCE_DIR}/runtime/${output})
  add_custom_command(OUTPUT ${path} DEPENDS ${shipped}/${source} ${shipped}/Lazy.h
    COMMAND ${CMAKE_COMMAND} -E make_directory ${SPANCC_RESOURCE_DIR}/runtime
    COMMAND ${LLVM_TOOLS_DIR}/clang ${flags} ${ARGN} -c ${shipped}/${source} -o ${path} VERBATIM)
  set(outputs ${outputs} ${path} PARENT_SCOPE)
endfunction()

spancc_ship(LazyLoader.c lazy-loader.o)
spancc_ship(LazyRegistration.c lazy-registration.o)
spancc_ship(OpenMP.c openmp.bc -emit-llvm)
add_custom_target(spancc-shipped DEPENDS ${outputs})
add_dependencies(spanccRuntime spancc-shipped)
