# The examples compile with an application's flags, so they use the headers' standard.
set(CMAKE_CXX_STANDARD 20)
pintick_add_directories("${CMAKE_CURRENT_SOURCE_DIR}")
