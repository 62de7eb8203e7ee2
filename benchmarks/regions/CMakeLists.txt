add_executable(region_cost region_cost.cpp)
target_compile_options(region_cost PRIVATE -O2)
target_link_libraries(region_cost PRIVATE pintick_library pintick::omp)

# Debian has no GPTL. With GPTL_ROOT set to an install of it, its calls are timed too.
find_path(PINTICK_GPTL_INCLUDE_DIR gptl.h HINTS "${GPTL_ROOT}" ENV GPTL_ROOT PATH_SUFFIXES include)
find_library(PINTICK_GPTL_LIBRARY NAMES libgptl.a gptl HINTS "${GPTL_ROOT}" ENV GPTL_ROOT PATH_SUFFIXES lib)
if(PINTICK_GPTL_INCLUDE_DIR AND PINTICK_GPTL_LIBRARY)
  target_compile_definitions(region_cost PRIVATE WITH_GPTL)
  target_include_directories(region_cost SYSTEM PRIVATE "${PINTICK_GPTL_INCLUDE_DIR}")
  target_link_libraries(region_cost PRIVATE "${PINTICK_GPTL_LIBRARY}")
endif()
