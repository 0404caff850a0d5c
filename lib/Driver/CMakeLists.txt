spancc_add_library(Driver USES Options Frontend Backend Object Runtime Toolkit)
configure_file(no-depend-mode.h ${SPANCC_RESOURCE_DIR}/no-depend-mode.h COPYONLY)
