spancc_add_library(Launcher USES Toolkit Runtime)
