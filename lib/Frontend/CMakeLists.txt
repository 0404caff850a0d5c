spancc_add_library(Frontend HEADERS clang USES Toolkit)
add_dependencies(spanccFrontend spancc-builtins)
