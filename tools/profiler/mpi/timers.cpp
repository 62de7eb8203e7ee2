#include <dlfcn.h>
#include <sys/mman.h>

#include <atomic>
#include <cstdlib>
#include <optional>

#include "library_parts.hpp"
#include "mpi/recorder.hpp"
#include "pintick/mpi/last_collective.ipp"
#include "pintick/os/procfs/tcp_bytes.hpp"
#include "pintick/region/thread_state_guard.hpp"

namespace pintick::profiler {
namespace {

// None has a destructor, since the application may call MPI_Finalize from a static one.
Segment* segment = nullptr;
Agent agent;
Callers callers;
std::optional<Recorder> recorder;
std::atomic<bool> is_timing{false};
const Queries* collective_queries = nullptr;  // Set if every rank traces.
std::optional<std::uint64_t> tcp_bytes_at_start;

// A window may be the run's largest memory, and be gone by its end.
void sample_shared_memory() {
  static std::atomic<std::int64_t> next_sample_time{0};
  const std::int64_t start = segment->clock.now();
  if (start < next_sample_time.load()) return;
  agent.request(Request::read);
  // A program that frees windows all the time loses a hundredth of it to this.
  next_sample_time.store(start + 100 * (segment->clock.now() - start));
}

int time(Call call, const Invocation& invocation) {
  if (call == Call::Comm_free || call == Call::Comm_disconnect)
    communicator_generation.fetch_add(1);
  if (!is_timing.load(std::memory_order_acquire)) return invocation.proceed();
  if (call == Call::Win_free) sample_shared_memory();
  return recorder->time(call, invocation);
}

void finish_own_calls() {
  ThreadRecord* thread = agent.get_thread_record();
  if (thread == nullptr) return;
  if (thread->calls.is_in_call && !is_call_on_stack()) recorder->close_left_call(*thread, false);
  Recorder::finish_polls(thread->calls);
}

bool has_gpu_driver() {
  const auto is_driver = [](dl_phdr_info* library, std::size_t, void*) -> int {
    for (const char* name : {"/libcuda.so", "/libamdhip64.so", "/libze_loader.so"}) {
      if (std::strstr(library->dlpi_name, name) != nullptr) return 1;
    }
    return 0;
  };
  return ::dl_iterate_phdr(is_driver, nullptr) != 0;
}

int finish(MPI_Comm, int, void*, void*) {
  const region_detail::IoStateGuard guard;
  is_timing.store(false);
  finish_own_calls();
  const std::optional<std::uint64_t> tcp_bytes = os_detail::tcp_bytes_received();
  if (tcp_bytes && tcp_bytes_at_start && *tcp_bytes >= *tcp_bytes_at_start) {
    segment->mpi.tcp_bytes = static_cast<double>(*tcp_bytes - *tcp_bytes_at_start);
    segment->mpi.has_tcp_bytes.set(true);
  }
  agent.request(Request::end_main_phase);
  if (const Queries* queries = has_gpu_driver() ? agent.load_queries() : nullptr)
    queries->list_gpus(*segment);
  if (collective_queries != nullptr) collective_queries->align_clock(*segment);
  if (segment->mpi.rank_count > 1) mpi::pause_before_finalize();
  return MPI_SUCCESS;
}

// MPI_Finalize begins by deleting the attributes of MPI_COMM_SELF, the latest first. So this comes
// after the application's own callbacks, in which it may still communicate.
void finish_in_finalize() {
  int key = MPI_KEYVAL_INVALID;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, finish, &key, nullptr);
  MPI_Comm_set_attr(MPI_COMM_SELF, key, nullptr);
  MPI_Comm_free_keyval(&key);
}

// Times sends that never reach MPI, in a scratch segment.
double measure_ticks_per_call() {
  constexpr int round_count = 5;
  constexpr int call_count_per_round = 50;
  void* memory =
      ::mmap(nullptr, sizeof(Segment), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return 0;
  ::madvise(memory, sizeof(Segment), MADV_NOHUGEPAGE);
  Segment& scratch = *static_cast<Segment*>(memory);
  scratch.clock = segment->clock;
  Recorder scratch_recorder(scratch, callers, false);
  // NOLINTNEXTLINE: a handle is an int or a pointer.
  Word arguments[] = {0, 1, (Word)MPI_DOUBLE, 0, 0, (Word)MPI_COMM_WORLD, 0};
  const Invocation send{
      arguments, nullptr,         [](void*, const Word*) { return int{MPI_SUCCESS}; },
      false,     nullptr,         nullptr,
      nullptr,   scratch.threads, 0,
      0};
  std::int64_t min_ticks = INT64_MAX;
  for (int round = 0; round < round_count; ++round) {
    const std::int64_t start = scratch.clock.now();
    for (int call = 0; call < call_count_per_round; ++call)
      scratch_recorder.time(Call::Isend, send);
    min_ticks = std::min(min_ticks, scratch.clock.now() - start);
  }
  ::munmap(memory, sizeof(Segment));
  return static_cast<double>(min_ticks) / call_count_per_round;
}

// Returns whether to presynchronise. Barriers or clock messages on only some ranks would hang the
// job.
bool agree_on_collectives() {
  const char* waits = std::getenv("PINTICK_WAITS");
  const bool measures_waits = waits != nullptr && std::strcmp(waits, "1") == 0;
  const bool traces = segment->trace_capacity > 0;
  const Queries* queries = measures_waits || traces ? agent.load_queries() : nullptr;
  if (queries == nullptr || !queries->find_all_ranks(!traces          ? "waits"
                                                     : measures_waits ? "both"
                                                                      : "trace"))
    return false;
  if (traces) collective_queries = queries;
  PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &within_world_key,
                          nullptr);
  return measures_waits;
}

void start(Segment& attached, const Agent& services) {
  segment = &attached;
  agent = services;
  MpiState& state = attached.mpi;
  MPI_Comm parent = MPI_COMM_NULL;
  MPI_Comm_get_parent(&parent);
  MPI_Comm_rank(MPI_COMM_WORLD, &state.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &state.rank_count);
  state.is_spawned = parent != MPI_COMM_NULL;
  state.first_task = ::gettid();
  state.is_timed = true;
  callers.find_bindings();
  state.ticks_per_call = measure_ticks_per_call();
  recorder.emplace(attached, callers, agree_on_collectives());
  tcp_bytes_at_start = os_detail::tcp_bytes_received();
  finish_in_finalize();
  is_timing.store(true, std::memory_order_release);
}

}  // namespace

void close_call_left_by_exception() {
  if (ThreadRecord* thread = agent.get_thread_record()) recorder->close_left_call(*thread, true);
}

extern "C"
    [[gnu::visibility("default")]] const Timers pintick_module{start, time, finish_own_calls};

}  // namespace pintick::profiler
