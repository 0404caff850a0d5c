add_subdirectory(Support)

add_subdirectory(Target)
add_subdirectory(Object)
add_subdirectory(Headers)
add_subdirectory(Frontend)
add_subdirectory(Backend)

add_subdirectory(Toolkit)
add_subdirectory(Launcher)
add_subdirectory(Options)
add_subdirectory(Driver)
add_subdirectory(Runtime)
add_subdirectory(CompDB)
