file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(spancc ${sources})
target_link_libraries(spancc PRIVATE spanccCompDB spanccDriver spanccLauncher)
target_precompile_headers(spancc REUSE_FROM spancc-support-headers)
target_link_options(spancc PRIVATE -Wl,--build-id -no-pie -static-libstdc++ -static-libgcc)
spancc_lay_out(spancc)
add_custom_command(TARGET spancc POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E create_symlink spancc $<TARGET_FILE_DIR:spancc>/nvcc
  COMMAND spancc link-root)
