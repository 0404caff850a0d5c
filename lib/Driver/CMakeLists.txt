spancc_add_library(Driver USES Options Frontend Backend Object Runtime Toolkit)
configure_file(no-direct-mode.h ${SPANCC_RESOURCE_DIR}/no-direct-mode.h COPYONLY)
