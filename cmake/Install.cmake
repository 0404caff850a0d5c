# The component "compiler" is all that spancc needs, and what the wheel holds. "root" adds the links, which a wheel
# cannot hold, that give the prefix the shape of a toolkit.

install(TARGETS spancc COMPONENT compiler RUNTIME DESTINATION bin)
# toolkits/ holds NVIDIA's programs, which are not ours to pass on.
install(DIRECTORY ${SPANCC_RESOURCE_DIR} DESTINATION lib COMPONENT compiler
        REGEX "/lib/spancc/toolkits$" EXCLUDE PATTERN __pycache__ EXCLUDE)

# A staged package must not point into the machine that built it.
install(CODE [[
  if("$ENV{DESTDIR}" STREQUAL "")
    execute_process(COMMAND "${CMAKE_INSTALL_PREFIX}/bin/spancc" link-root COMMAND_ERROR_IS_FATAL ANY)
  endif()
]] COMPONENT root)
