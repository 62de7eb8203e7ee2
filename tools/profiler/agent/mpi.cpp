// Wraps both MPI_X and PMPI_X, because the Fortran bindings reach the C library through either:
// Open MPI's always through PMPI_X, MPICH's through one or the other.
//
// A hook holds no state during a call, so an exception or a longjmp may pass through it.

#include <atomic>
#include <cstddef>
#include <utility>

#include "agent/binding.hpp"
#include "agent/counters.hpp"
#include "agent/loader.hpp"
#include "agent/monitor_client.hpp"
#include "agent/mpi_library.hpp"
#include "agent/timers_module.hpp"
#include "calls/call.hpp"
#include "pintick/records/launchers.hpp"
#include "pintick/region/thread_state_guard.hpp"
#include "segment.hpp"

namespace pintick::profiler {
namespace {

constexpr int mpi_success = 0;  // The MPI standard fixes this value.

// Written once, before `timers`.
MpiLibrary profiled_mpi;
std::atomic<const Timers*> timers{nullptr};
std::atomic<bool> is_starting_or_started{false};

// Null for a function of another library, such as a serial stub, whose handles mean nothing to the
// profiled MPI.
const Timers* find_timers(const Binding& binding) {
  const Timers* loaded = timers.load(std::memory_order_acquire);
  return loaded != nullptr && profiled_mpi.contains(binding) ? loaded : nullptr;
}

void start_timers(Segment& segment) {
  static constexpr Agent agent{get_thread_record, send_request,
                               [] { return load_queries(profiled_mpi); }};
  const region_detail::IoStateGuard guard;
  const Timers* loaded = load_timers(profiled_mpi, segment.mpi.refusal);
  if (loaded != nullptr) {
    loaded->start(segment, agent);
    // A forked child may call MPI, but must not count into its parent's segment.
    ::pthread_atfork(nullptr, nullptr, [] { timers.store(nullptr); });
  } else if (records_detail::is_first_launched_rank()) {
    log_message("MPI calls are not timed. %s %s", segment.mpi.refusal.cause,
                segment.mpi.refusal.remedy);
  }
  segment.mpi.has_started.set(true);
  send_request(Request::start_main_phase);
  timers.store(loaded, std::memory_order_release);
}

template <Call>
thread_local Polls thread_polls{};

template <std::size_t>
using Parameter = Word;

template <class Indices>
struct Signature;

template <std::size_t... index>
struct Signature<std::index_sequence<index...>> {
  using Function = int(Parameter<index>...);

  static int apply(void* function, const Word* arguments) {
    return reinterpret_cast<Function*>(function)(arguments[index]...);
  }

  // Not inlined, so that a hook needs no stack frame to skip a poll.
  [[gnu::noinline]] static int time_call(Parameter<index>... words, const Binding& binding,
                                         Call call, bool large, Polls* polls, const void* caller,
                                         const void* stack) {
    const Timers* loaded = find_timers(binding);
    ThreadRecord* thread = loaded != nullptr ? get_thread_record() : nullptr;
    if (thread == nullptr) return binding.get_target<Function>()(words...);
    const OpenRegion region = find_open_region(*thread);
    Word arguments[] = {words...};
    return loaded->time(
        call, {arguments, binding.get_target<void>(), apply, large, caller,
               static_cast<const char*>(stack), polls, thread, region.address, region.start});
  }

  template <Call call, bool large>
  static int hook_call(Parameter<index>... words, BINDING_PARAMETERS) {
    return time_call(words..., get_binding(binding_bits), call, large, nullptr,
                     __builtin_return_address(0), __builtin_dwarf_cfa());
  }

  template <Call call>
  static int hook_poll(Parameter<index>... words, BINDING_PARAMETERS) {
    const Binding& binding = get_binding(binding_bits);
    if (thread_polls<call>.to_skip > 0) {
      --thread_polls<call>.to_skip;
      return binding.get_target<Function>()(words...);
    }
    return time_call(words..., binding, call, false, &thread_polls<call>,
                     __builtin_return_address(0), __builtin_dwarf_cfa());
  }

  static int hook_init(Parameter<index>... words, BINDING_PARAMETERS) {
    const Binding& binding = get_binding(binding_bits);
    // A PMPI tool's MPI_Init calls MPI's, and one way of starting MPI may call another.
    if (is_starting_or_started.exchange(true)) return binding.get_target<Function>()(words...);
    const int status = binding.get_target<Function>()(words...);
    if (status == mpi_success && profiled_mpi.open(binding)) {
      if (Segment* segment = attach_segment(true)) start_timers(*segment);
    } else {
      is_starting_or_started.store(false);
    }
    return status;
  }
};

template <std::size_t parameter_count>
using Hooks = Signature<std::make_index_sequence<parameter_count>>;

int hook_abort(Word comm, Word status, BINDING_PARAMETERS) {
  const Binding& binding = get_binding(binding_bits);
  if (const Timers* loaded = find_timers(binding)) loaded->abort();
  if (Segment* segment = attached_segment.load()) {
    segment->mpi.abort_code = static_cast<int>(status);
    segment->mpi.has_aborted.set(true);
    send_request(Request::exit);
  }
  return binding.get_target<int(Word, Word)>()(comm, status);
}

// The timers need MPI_COMM_WORLD, but the ranks of a session still get one report.
int hook_session_init(Word info, Word handler, Word session, BINDING_PARAMETERS) {
  const int status =
      get_binding(binding_bits).get_target<int(Word, Word, Word)>()(info, handler, session);
  Segment* segment = status == mpi_success ? attach_segment(true) : nullptr;
  if (segment != nullptr && !is_starting_or_started.load() && !segment->mpi.has_started.get()) {
    segment->mpi.refusal = {"The program uses MPI sessions.", "Call MPI_Init too."};
    segment->mpi.has_started.set(true);
    send_request(Request::start_main_phase);
  }
  return status;
}

}  // namespace

void wrap_mpi(LoadedObject& object) {
  if (object.find_function("MPI_Init") == 0 && object.find_function("PMPI_Init") == 0) return;
#define WRAP(name, ...) wrap_definitions(object, {&__VA_ARGS__, "MPI_" #name, "PMPI_" #name});
  WRAP(Init, Hooks<2>::hook_init)
  WRAP(Init_thread, Hooks<4>::hook_init)
  WRAP(Session_init, hook_session_init)
  WRAP(Abort, hook_abort)
#define CALL(name, count, ...) WRAP(name, Hooks<count>::hook_call<Call::name, false>)
#define LARGE(name, count, ...) \
  CALL(name, count, ) WRAP(name##_c, Hooks<count>::hook_call<Call::name, true>)
#define POLL(name, count) WRAP(name, Hooks<count>::hook_poll<Call::name>)
#include "calls/calls.def"
}

}  // namespace pintick::profiler
