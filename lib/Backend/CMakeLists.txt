spancc_add_library(Backend HEADERS ir USES Target)
