spancc_add_library(Frontend USES Target)
add_dependencies(spanccFrontend spancc-builtins)
