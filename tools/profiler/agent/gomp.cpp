// libgomp has no interface for tools, so these wrap the entry points that gcc's code calls.

#include <utility>

#include "agent/binding.hpp"
#include "agent/counters.hpp"
#include "agent/openmp.hpp"
#include "agent/parameter_lists.hpp"

namespace pintick::profiler {
namespace {

using Body = void (*)(void*);

struct GompRegion {
  Word reductions;  // GOMP_parallel_reductions reads the first word of its `data`.
  Body body;
  void* data;
  int (*get_team_size)();
  const OpenMpThread* leader;
  Team team;
};

void run_body(void* data) {
  GompRegion& region = *static_cast<GompRegion*>(data);
  const int thread_count = region.get_team_size();
  if (thread_count < 2) return region.body(region.data);
  begin_work(region.team, region.leader == &openmp_thread, thread_count);
  openmp_thread.measured = true;
  region.body(region.data);
  openmp_thread.measured = false;
  pause_work();
}

template <bool has_reductions, class... More>
Word hook_parallel(Body body, void* data, More... more, BINDING_PARAMETERS) {
  const Binding& binding = get_binding(binding_bits);
  auto* start = binding.get_target<Word(Body, void*, More...)>();
  if (openmp_thread.measured) return start(body, data, more...);
  GompRegion region{.reductions = has_reductions ? *static_cast<const Word*>(data) : 0,
                    .body = body,
                    .data = data,
                    .get_team_size = reinterpret_cast<int (*)()>(binding.hook_data),
                    .leader = &openmp_thread,
                    .team = {reinterpret_cast<const void*>(body)}};
  if (!fork_team(region.team)) return start(body, data, more...);
  const bool outer = std::exchange(openmp_thread.in_gcc_call, true);
  const Word result = start(run_body, &region, more...);
  join_team(region.team);
  openmp_thread.in_gcc_call = outer;
  return result;
}

Word hook_barrier(BINDING_PARAMETERS) {
  if (openmp_thread.measured) pause_work();
  const Word cancelled = get_binding(binding_bits).get_target<Word()>()();
  if (openmp_thread.measured) resume_work();
  return cancelled;
}

void hook_task(EACH_11(PARAMETER), BINDING_PARAMETERS) {
  note_tasks();
  get_binding(binding_bits).get_target<void(EACH_11(WORD))>()(EACH_11(ARGUMENT));
}

}  // namespace

void wrap_gomp(LoadedObject& object) {
  // A process may hold several runtimes, and each knows only its own teams.
  const Word get_team_size = object.find_function("omp_get_num_threads");
  if (get_team_size == 0) return;
  const auto wrap = [&](auto* hook, std::initializer_list<const char*> names) {
    for (const char* name : names) wrap_definitions(object, {hook, name, nullptr, get_team_size});
  };
  wrap(hook_parallel<false, EACH_2(WORD)>, {"GOMP_parallel"});
  wrap(hook_parallel<true, EACH_2(WORD)>, {"GOMP_parallel_reductions"});
  wrap(hook_parallel<false, EACH_3(WORD)>, {"GOMP_parallel_sections"});
  wrap(hook_parallel<false, EACH_5(WORD)>,
       {"GOMP_parallel_loop_runtime", "GOMP_parallel_loop_nonmonotonic_runtime",
        "GOMP_parallel_loop_maybe_nonmonotonic_runtime"});
  wrap(hook_parallel<false, EACH_6(WORD)>,
       {"GOMP_parallel_loop_static", "GOMP_parallel_loop_dynamic", "GOMP_parallel_loop_guided",
        "GOMP_parallel_loop_nonmonotonic_dynamic", "GOMP_parallel_loop_nonmonotonic_guided"});
  wrap(hook_barrier, {"GOMP_barrier", "GOMP_loop_end", "GOMP_sections_end", "GOMP_barrier_cancel",
                      "GOMP_loop_end_cancel", "GOMP_sections_end_cancel"});
  wrap(hook_task, {"GOMP_task", "GOMP_taskloop", "GOMP_taskloop_ull"});
}

}  // namespace pintick::profiler
