spancc_add_library(Frontend HEADERS clang USES Toolkit)
add_dependencies(spanccFrontend spancc-builtins)
set_source_files_properties(TableSizes.cpp PROPERTIES COMPILE_OPTIONS -fno-access-control SKIP_PRECOMPILE_HEADERS ON)
