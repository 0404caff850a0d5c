# The hook of `spancc run` lies beside the program, so that it also works without the wheel.
configure_file(hook/sitecustomize.py ${SPANCC_RESOURCE_DIR}/python/sitecustomize.py COPYONLY)
configure_file(spancc/_hook.py ${SPANCC_RESOURCE_DIR}/python/_spancc_hook.py COPYONLY)
