pintick_add_test(core_test SOURCES core_test.cpp os_test.cpp)
