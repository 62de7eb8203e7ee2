#pragma once

namespace pintick::profiler {

// libomp has gcc's entry points too, so both sets of hooks can see one region.
struct OpenMpThread {
  bool in_gcc_call;
  bool measured;  // Its time goes to a team. Teams inside that one are part of its work.
};
inline thread_local OpenMpThread openmp_thread{};

}  // namespace pintick::profiler
