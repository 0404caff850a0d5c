spancc_add_library(Support)
