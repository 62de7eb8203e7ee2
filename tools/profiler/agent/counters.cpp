#include "agent/counters.hpp"

#include <pthread.h>
#include <unistd.h>

#include <ctime>
#include <utility>

#include "agent/monitor_client.hpp"
#include "pintick/region/runtime_copies.hpp"
#include "profiles/gemm_class.hpp"
#include "segment.hpp"

namespace pintick::profiler {
namespace {

thread_local ThreadRecord* current_record = nullptr;

// Needs current_record.
Segment& get_attached() { return *attached_segment.load(std::memory_order_relaxed); }

// The monitor's last scan may be old, and libomp ends its workers before the process.
void release_record(void*) {
  ThreadRecord* record = std::exchange(current_record, nullptr);
  if (record == nullptr) return;
  timespec cpu{};
  ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &cpu);
  record->final_cpu_seconds.set(static_cast<double>(cpu.tv_sec) +
                                1e-9 * static_cast<double>(cpu.tv_nsec));
  // They point into the thread's own storage.
  for (auto& polled : record->calls.polled) polled = {};
  record->has_ended.set(true);
}

ThreadRecord* claim_record(Segment& segment) {
  // Until there are this many, an ended thread keeps its record, and so its own figures.
  constexpr std::size_t reuse_threshold = 128;
  const std::size_t used_count = std::min(segment.thread_count.load(), max_thread_count);
  for (std::size_t i = used_count; used_count >= reuse_threshold && i-- > 0;) {
    if (segment.threads[i].has_ended.replace(true, false)) return &segment.threads[i];
  }
  const std::size_t index = segment.thread_count.fetch_add(1);
  if (index < max_thread_count) return &segment.threads[index];
  segment.is_table_full.set(true);
  return nullptr;
}

[[gnu::noinline]] ThreadRecord* create_thread_record() {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  static pthread_key_t key{};
  static bool has_key = false;
  Segment* segment = get_segment();
  if (segment == nullptr) return nullptr;
  current_record = claim_record(*segment);
  if (current_record == nullptr) return nullptr;
  current_record->is_openmp_worker.set(false);
  current_record->team_region.set(0);
  current_record->task.set(::gettid());
  ::pthread_once(&once, [] { has_key = ::pthread_key_create(&key, release_record) == 0; });
  if (has_key) ::pthread_setspecific(key, current_record);
  return current_record;
}

std::int64_t log_region_end(const region_detail::RegionNode& ended, std::int64_t start,
                            std::int64_t now) noexcept {
  // A few milliseconds, after which the monitor may have emptied the log.
  constexpr std::int64_t retry_ticks = 1 << 22;
  // Those of a forked child's inherited regions are not reported.
  Segment* segment = attached_segment.load(std::memory_order_relaxed);
  if (segment == nullptr || segment->registry.get() == nullptr) return INT64_MAX;
  const ThreadRecord* thread = get_thread_record();
  RegionLog* log = thread != nullptr ? segment->find_region_log(*thread) : nullptr;
  if (log == nullptr) return INT64_MAX;
  return log->add({to_word(&ended), start, now}) ? 0 : now + retry_ticks;
}

}  // namespace

// The program's region runtime finds this through the note, and calls it as it starts.
extern "C" [[gnu::used]] void pintick_attach_profiler(region_detail::Registry& registry) noexcept {
  Segment* segment = get_segment();
  if (segment == nullptr) return;
  segment->registry.set(&registry);
  registry.observer.set(log_region_end);
  registry.reporter.set([](region_detail::ReportTrigger trigger) noexcept {
    // Only a signal of PINTICK_REPORT_ON interrupts.
    send_request(trigger == region_detail::ReportTrigger::interruption ? Request::save
                                                                       : Request::read);
  });
}
PINTICK_DETAIL_NOTE(PINTICK_DETAIL_PROFILER_NOTE, pintick_attach_profiler);

ThreadRecord* get_thread_record() {
  return current_record != nullptr ? current_record : create_thread_record();
}

void forget_thread_state() { current_record = nullptr; }

OpenRegion find_open_region(const ThreadRecord& thread) {
  const region_detail::Registry* registry = get_attached().registry.get();
  if (registry == nullptr) return {};
  const region_detail::RegionThread* regions = registry->calling_thread();
  if (regions == nullptr || regions->tree.outermost())
    return {thread.is_openmp_worker.own() ? thread.team_region.own() : 0, 0};
  return {to_word(regions->tree.current()), regions->tree.current()->start.own()};
}

std::int64_t start_gemm() {
  return get_thread_record() != nullptr ? get_attached().clock.now() : 0;
}

void count_gemm(GemmCall call, std::int64_t start) {
  if (current_record == nullptr || call.m <= 0 || call.n <= 0 || call.k <= 0) return;
  Segment& segment = get_attached();
  const std::int64_t ticks = segment.clock.now() - start;
  const bool complex = call.precision == 'c' || call.precision == 'z';
  const bool single = call.precision == 's' || call.precision == 'c';
  for (char* letter : {&call.trans_a, &call.trans_b}) *letter &= ~('a' - 'A');
  Word shape = 0;
  for (const char letter : {call.precision, call.trans_a, call.trans_b})
    shape = shape << 8 | static_cast<unsigned char>(letter);
  for (const int size : {call.m, call.n, call.k}) shape = shape << 8 | tools::dimension_class(size);
  GemmTimes* times = segment.gemm.find({shape, to_word(current_record)});
  if (times == nullptr) return segment.is_table_full.set(true);

  const auto m = static_cast<std::uint64_t>(call.m);
  const auto n = static_cast<std::uint64_t>(call.n);
  const auto k = static_cast<std::uint64_t>(call.k);
  const bool usual =
      call.m == times->usual.m && call.n == times->usual.n && call.k == times->usual.k;
  const std::int64_t lead = times->lead.own() + (usual ? ticks : -ticks);
  if (lead <= 0) times->usual = call;
  times->lead.set(lead < 0 ? -lead : lead);
  times->ticks.add(ticks);
  times->flops.add(static_cast<double>((complex ? 8 : 2) * m * n * k));
  times->bytes.add(
      static_cast<double>((m * k + k * n + 2 * m * n) * (single ? 4 : 8) * (complex ? 2 : 1)));
  times->calls.add(1);
}

bool fork_team(Team& team) {
  const ThreadRecord* leader = get_thread_record();
  if (leader == nullptr) return false;
  team.region = find_open_region(*leader).address;
  team.start = get_attached().clock.now();
  return true;
}

void join_team(Team& team) {
  const int thread_count = std::exchange(team.threads, 0);
  ThreadRecord* leader = current_record;
  if (thread_count == 0 || leader == nullptr) return;
  const std::int64_t elapsed = get_attached().clock.now() - team.start;
  leader->leading_since.set(0);
  leader->leading.add(elapsed);
  if (leader->team == nullptr) return;
  leader->team->calls.add(1);
  leader->team->elapsed_on_all.add(elapsed * thread_count);
}

void begin_work(Team& team, bool is_leader, int thread_count) {
  ThreadRecord* thread = get_thread_record();
  if (thread == nullptr) return;
  Segment& segment = get_attached();
  if (is_leader) {
    team.threads = thread_count;
    thread->leading_since.set(team.start);
    if (thread_count > segment.largest_team.get()) segment.largest_team.set(thread_count);
  } else {
    thread->is_openmp_worker.set(true);
    thread->team_region.set(team.region);
  }
  const Word member = to_word(thread) | (is_leader ? 1 : 0);
  thread->team = segment.teams.find({to_word(team.site), member}, 15);
  if (thread->team == nullptr) thread->team = segment.teams.find({0, member});
  thread->working_since.set(segment.clock.now());
}

void pause_work() {
  ThreadRecord* thread = current_record;
  const std::int64_t since = thread != nullptr ? thread->working_since.own() : 0;
  if (since == 0) return;
  Segment& segment = get_attached();
  const std::int64_t now = segment.clock.now();
  thread->working_since.set(0);
  thread->working.add(now - since);
  if (thread->team != nullptr) {
    thread->team->working.add(now - since);
    thread->team->waits.add(1);
  }
  RegionLog* log = thread->team_region.own() != 0 ? segment.find_region_log(*thread) : nullptr;
  if (log != nullptr) log->add({thread->team_region.own(), since, now});
}

void resume_work() {
  if (current_record != nullptr) current_record->working_since.set(get_attached().clock.now());
}

void end_work() {
  if (current_record != nullptr) current_record->working_since.set(0);
}

void note_tasks() {
  Segment* segment = get_segment();
  if (segment != nullptr && !segment->has_tasks.get()) segment->has_tasks.set(true);
}

}  // namespace pintick::profiler
