// The same events from libomp and its relatives, through OpenMP's interface for tools. gcc has no
// omp-tools.h, so the few numbers and types that the standard fixes are stated here.

#include <cstdlib>

#include "agent/binding.hpp"
#include "agent/counters.hpp"
#include "agent/openmp.hpp"

extern "C" [[gnu::weak, gnu::visibility("default")]] void __tsan_init();

namespace pintick::profiler {
namespace {

using Callback = void (*)();
using LookUp = Callback (*)(const char*);

struct Tool {
  int (*initialise)(LookUp, int device, void** data);
  void (*finalise)(void** data);
  void* data;
};

constexpr int parallel_begin_event = 3;
constexpr int parallel_end_event = 4;
constexpr int task_create_event = 5;
constexpr int implicit_task_event = 7;
constexpr int wait_event = 16;
constexpr int scope_begin = 1;
constexpr int initial_task_flag = 1;
constexpr int explicit_task_flag = 4;
constexpr int league_flag = 0x40000000;

thread_local Team led_team{};
thread_local int task_depth = 0;
thread_local int measured_depth = 0;  // Of the task whose time goes to a team, or 0.

void on_parallel_begin(void*, void*, Team** team, unsigned, int flags, const void* site) {
  *team = nullptr;
  if (openmp_thread.in_gcc_call || openmp_thread.measured || (flags & league_flag) != 0) return;
  led_team = {static_cast<const char*>(site) - (site != nullptr ? 1 : 0)};
  if (fork_team(led_team)) *team = &led_team;
}

void on_parallel_end(Team** team, void*, int, const void*) {
  if (*team != nullptr) join_team(**team);
}

// A worker hears of its task's end only when the next region begins.
void on_implicit_task(int scope, Team** team, void*, unsigned threads, unsigned index, int flags) {
  if ((flags & initial_task_flag) != 0) return;
  if (scope == scope_begin) {
    ++task_depth;
    if (team == nullptr || *team == nullptr || threads < 2) return;
    begin_work(**team, index == 0, static_cast<int>(threads));
    measured_depth = task_depth;
    openmp_thread.measured = true;
  } else if (task_depth-- == measured_depth) {
    end_work();
    measured_depth = 0;
    openmp_thread.measured = false;
  }
}

void on_wait(int, int scope, void*, void*, const void*) {
  if (measured_depth > 0) (scope == scope_begin ? pause_work : resume_work)();
}

void on_task_create(void*, void*, void*, int flags, int, const void*) {
  if ((flags & explicit_task_flag) != 0) note_tasks();
}

int initialise(LookUp look_up, int, void**) {
  const auto set = reinterpret_cast<int (*)(int, Callback)>(look_up("ompt_set_callback"));
  set(parallel_begin_event, reinterpret_cast<Callback>(on_parallel_begin));
  set(parallel_end_event, reinterpret_cast<Callback>(on_parallel_end));
  set(task_create_event, reinterpret_cast<Callback>(on_task_create));
  set(implicit_task_event, reinterpret_cast<Callback>(on_implicit_task));
  set(wait_event, reinterpret_cast<Callback>(on_wait));
  return 1;
}

// A runtime takes one tool, and any other comes first. Under ThreadSanitizer libomp goes on to load
// Archer, without which the program gets false reports of races.
void* hook_start_tool(unsigned version, const char* runtime, BINDING_PARAMETERS) {
  static Tool tool{initialise, [](void**) {}, nullptr};
  auto* start_tool = get_binding(binding_bits).get_target<void*(unsigned, const char*)>();
  if (void* other_tool = start_tool(version, runtime)) return other_tool;
  return std::getenv("OMP_TOOL_LIBRARIES") == nullptr && __tsan_init == nullptr ? &tool : nullptr;
}

}  // namespace

// The runtime has a weak definition of its own, and calls it through a slot.
void wrap_ompt(LoadedObject& object) {
  wrap_definitions(object, {hook_start_tool, "ompt_start_tool"});
}

}  // namespace pintick::profiler
