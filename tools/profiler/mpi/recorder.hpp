#pragma once

#include <mpi.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "mpi/arguments.hpp"
#include "mpi/callers.hpp"
#include "mpi/communicators.hpp"
#include "mpi/open_call.hpp"
#include "mpi/presynchronise.hpp"
#include "pintick/clock/cycle_clock.hpp"
#include "segment.hpp"

namespace pintick::profiler {

// Makes an MPI call for the application, and enters it in the log. An application's exception may
// unwind through these functions, so they must have no destructor or handler: see open_call.hpp.
class Recorder {
 public:
  Recorder(Segment& segment, Callers& callers, bool presynchronises)
      : segment_(segment),
        log_(segment.calls),
        callers_(callers),
        clock_(segment.clock),
        presynchronises_(presynchronises) {}

  // Calls inside another are MPI's own, or come from a callback, and are not timed.
  int time(Call call, const Invocation& invocation) {
    ThreadCalls& thread = invocation.thread->calls;
    if (thread.is_in_call) {
      if (is_call_on_stack()) return invocation.proceed();
      // When longjmp left it is unknown, so it counts as a call that took no time.
      close_left_call(*invocation.thread, false);
    }
    CallContext context{this,       call,    get_entry(call).description,
                        invocation, &thread, callers_.find_caller(invocation)};
    thread.is_in_call = true;
    const int status = run_in_call_frame(
        [](void* data) {
          CallContext& own = *static_cast<CallContext*>(data);
          return own.invocation.polls != nullptr ? own.recorder->poll(own)
                                                 : own.recorder->make(own);
        },
        &context);
    thread.is_in_call = false;
    return status;
  }

  // Counts the call that an error handler has left.
  void close_left_call(ThreadRecord& record, bool ends_now) {
    ThreadCalls& thread = record.calls;
    thread.is_in_call = false;
    const std::int64_t start = thread.open_since.own();
    if (start == 0) return;
    thread.open_since.set(0);
    const Invocation invocation{nullptr, nullptr, nullptr,
                                false,   nullptr, nullptr,
                                nullptr, &record, thread.open_region.own(),
                                0};
    const Call call = thread.open_call.own();
    const CallContext context{this,       call,    get_entry(call).description,
                              invocation, &thread, thread.open_caller.own()};
    if (CallTimes* times = find_times(context, nullptr))
      add_duration(*times, ends_now ? clock_.now() - start : 0);
  }

  // Counts the polls that this thread has made since the last timed ones.
  static void finish_polls(ThreadCalls& thread) {
    for (const auto& [polls, times] : thread.polled) {
      if (polls == nullptr) break;
      times->durations.add(0, static_cast<std::uint64_t>(polls->skip_budget - polls->to_skip));
      polls->skip_budget = polls->to_skip = 0;
    }
  }

 private:
  struct CallContext {
    Recorder* recorder;
    Call call;
    const Description& description;
    const Invocation& invocation;
    ThreadCalls* thread;
    Word caller;
    Payload payload{};
    bool is_presynchronised = false;

    template <class T>
    T argument(int position) const {
      return from_word<T>(invocation.arguments[position]);
    }
  };

  int make(CallContext& context) {
    MPI_Status local_status{};
    const int status_index = context.description.status;
    if (status_index != no_argument &&
        context.argument<MPI_Status*>(status_index) == MPI_STATUS_IGNORE)
      context.invocation.arguments[status_index] = to_word(&local_status);
    ThreadCalls& thread = *context.thread;
    thread.open_call.set(context.call);
    thread.open_caller.set(context.caller);
    thread.open_region.set(context.invocation.region);
    const std::int64_t start = clock_.now();
    thread.open_since.set(start);
    if (thread.first_start.own() == 0) thread.first_start.set(start);
    context.is_presynchronised =
        presynchronises_ && presynchronise(context.description, context.invocation);
    const std::int64_t waited = context.is_presynchronised ? clock_.now() - start : 0;

    const int status = context.invocation.proceed();
    const std::int64_t end = clock_.now();
    thread.open_since.set(0);
    thread.last_end.set(end);
    if (status == MPI_SUCCESS) read_payload(context);
    const std::int64_t ticks = std::max<std::int64_t>(0, end - start - waited);
    if (CallTimes* times = find_times(context, record_collective(context, ticks))) {
      times->bytes.add(context.payload.bytes);
      times->waited.add(waited);
      add_duration(*times, ticks, waited);
    }
    trace(context, start, end);
    return status;
  }

  static void add_duration(CallTimes& times, std::int64_t ticks, std::int64_t waited = 0) {
    times.durations.add(ticks);
    if (ticks + waited < times.shortest.own()) times.shortest.set(ticks + waited);
    if (ticks + waited > times.longest.own()) times.longest.set(ticks + waited);
  }

  void trace(const CallContext& context, std::int64_t start, std::int64_t end) {
    if (segment_.trace_capacity == 0) return;
    segment_.get_trace()[segment_.traced_count.fetch_add(1) % segment_.trace_capacity] = {
        context.call, context.invocation.thread->task.own(), start, end};
  }

  void read_payload(CallContext& context) {
    const Description& description = context.description;
    ThreadCalls& thread = *context.thread;
    if (description.pattern == Pattern::completing) {
      context.payload.volume = thread.posted;
      thread.batch_complete = true;
      return;
    }
    if (description.pattern == Pattern::starting) return start_requests(context);
    context.payload = PayloadReader(description, context.invocation).read();
    Destination* destination = description.sends ? find_destination(context) : nullptr;
    if (description.request != no_argument) {
      if (auto* request = find_request(*context.argument<MPI_Request*>(description.request)))
        *request = {context.payload.bytes, context.payload.volume, destination};
      context.payload = {};
      return;
    }
    count_transfer(thread, context.payload.bytes, context.payload.volume, destination,
                   description.posts);
    if (context.payload.ranks > 1)
      thread.collective_bytes.add(context.payload.bytes * (context.payload.ranks - 1) /
                                  context.payload.ranks);
  }

  static void count_transfer(ThreadCalls& thread, double bytes, double volume,
                             Destination* destination, bool posts) {
    if (posts) thread.posted = (thread.batch_complete ? 0 : thread.posted) + volume;
    if (posts) thread.batch_complete = false;
    thread.volume.add(volume);
    if (destination == nullptr) return;
    destination->messages.add(1);
    destination->bytes.add(bytes);
  }

  PersistentRequest* find_request(MPI_Request request) {
    PersistentRequest* known = log_.requests.find({(Word)request});  // NOLINT: an int or a pointer.
    if (known == nullptr) log_.full.set(true);
    return known;
  }

  void start_requests(CallContext& context) {
    const bool one = context.call == Call::Start;
    const auto* requests = context.argument<const MPI_Request*>(one ? 0 : 1);
    for (int i = 0; i < (one ? 1 : context.argument<int>(0)); ++i) {
      const PersistentRequest* request = find_request(requests[i]);
      if (request == nullptr) continue;
      context.payload.bytes += request->bytes;
      count_transfer(*context.thread, request->bytes, request->volume, request->destination, true);
    }
  }

  static std::uint64_t get_member_hash(const CallContext& context) {
    const auto comm = context.argument<MPI_Comm>(context.description.comm);
    return find_member_hash(comm, context.thread->communicators);
  }

  Destination* find_destination(const CallContext& context) {
    const int peer = context.argument<int>(context.description.peer);
    if (peer == MPI_PROC_NULL) return nullptr;
    Destination* destination = log_.destinations.find(
        {to_word(context.thread), get_member_hash(context), static_cast<Word>(peer)});
    if (destination == nullptr) {
      log_.full.set(true);
    } else if (!destination->known.own()) {
      destination->rank =
          get_world_rank(context.argument<MPI_Comm>(context.description.comm), peer);
      destination->known.set(true);
    }
    return destination;
  }

  const CollectiveSamples* record_collective(const CallContext& context, std::int64_t ticks) {
    if (context.description.pattern != Pattern::synchronising || context.is_presynchronised ||
        context.payload.ranks == 0) {
      return nullptr;
    }
    // The ranks' blocks may differ in an all-to-all with lists, and the key must not.
    const bool listed = context.description.bytes.kind == Amount::Kind::listed;
    const Word size = listed ? 0 : size_class(context.payload.volume);
    CollectiveSamples* collective = log_.collectives.find(
        {get_member_hash(context) + mix_hash(make_site_key(context.call, context.caller, size))});
    if (collective == nullptr) return nullptr;
    const bool own = collective->thread.get() == context.thread ||
                     collective->thread.replace(nullptr, context.thread);
    if (!own || context.payload.has_empty_block) collective->unmatched.set(true);
    if (!own) return nullptr;
    collective->ranks = context.payload.ranks;
    collective->add(ticks, size_class(context.payload.volume));
    return collective;
  }

  CallTimes* find_times(const CallContext& context, const CollectiveSamples* collective) {
    const Word size = size_class(context.payload.bytes);
    const Word volume = size_class(context.payload.volume);
    const ThreadRecord* thread = context.invocation.thread;
    // Addresses leave the top byte free.
    static_assert(call_count <= 256);
    const Word kind = Word{std::to_underlying(context.call)} << 56 | to_word(thread);
    const Word classes = size << 57 | (context.is_presynchronised ? Word{1} << 56 : 0);
    const Word region = context.invocation.region;
    CallTimes* times = log_.calls.find(
        {kind, classes | context.caller, volume << 56 | region, to_word(collective)}, 14);
    const bool pooled = times == nullptr;
    if (pooled) {
      log_.full.set(true);
      times = log_.calls.find({kind, 0, 0, 0});
    }
    if (times == nullptr || times->is_ready.own()) return times;
    times->thread = thread;
    times->call = context.call;
    times->pooled = pooled;
    times->shortest.set(INT64_MAX);
    if (!pooled) {
      times->region = region;
      times->caller = context.caller;
      times->size_class = size;
      times->volume_class = volume;
      times->collective = collective;
      times->is_presynchronised = context.is_presynchronised;
    }
    times->is_ready.set(true);
    return times;
  }

  // Without fences a read overlaps a short call by an unknown amount, so its cost cannot be taken
  // off.
  std::int64_t read_fenced_clock() const {
    clock_detail::fence();
    const std::int64_t ticks = clock_.now();
    clock_detail::fence();
    return ticks;
  }

  // A timed poll represents those that the hook forwarded untimed since the previous one.
  int poll(CallContext& context) {
    const std::int64_t start = read_fenced_clock();
    const int status = context.invocation.proceed();
    const std::int64_t end = read_fenced_clock();
    // Taken anew each time, as it varies, and some counters move in steps as long as a read.
    const std::int64_t clock_cost = read_fenced_clock() - end;
    CallTimes* times = find_times(context, nullptr);
    Polls& polls = *context.invocation.polls;
    const int skipped = std::exchange(polls.skip_budget, 0);
    if (times == nullptr) return status;

    if (context.thread->first_start.own() == 0) context.thread->first_start.set(start);
    const std::int64_t ticks = std::max<std::int64_t>(0, end - start - clock_cost);
    const std::int64_t gap = start - polls.last_end;
    const std::int64_t in_region = std::min(gap, start - context.invocation.region_start);
    const std::int64_t estimate = skipped * ticks + (skipped > 0 ? polls.deferred_ticks : 0);
    const std::int64_t untimed = std::clamp<std::int64_t>(in_region, 0, estimate);
    // Cutting off only the estimates that are too high would make their sum too low.
    polls.deferred_ticks = std::min(estimate - untimed, 8 * untimed);
    add_duration(*times, ticks);
    times->durations.add(untimed, static_cast<std::uint64_t>(skipped));
    trace(context, start, end);
    context.thread->last_end.set(end);
    polls.last_end = end;
    if (++polls.timed <= always_timed_poll_count) return status;
    register_polls(*context.thread, polls, *times);
    polls.skip_budget = polls.to_skip = get_skip_count(1 + skipped, gap + end - start, polls.timed);
    return status;
  }

  // After so many polls took so many ticks, with the program's work between them.
  static int get_skip_count(int polls, std::int64_t ticks, std::uint64_t seed) {
    const double polls_per_spacing =
        polls * poll_spacing_ticks / static_cast<double>(std::max<std::int64_t>(ticks, 1));
    // Pseudo-random, to avoid aliasing with a period of the program.
    const double jitter = 0.5 + static_cast<double>(mix_hash(seed) % 1024) / 2048;
    return static_cast<int>(jitter * std::min(polls_per_spacing, max_skipped_polls));
  }

  static void register_polls(ThreadCalls& thread, Polls& polls, CallTimes& times) {
    for (auto& polled : thread.polled) {
      if (polled.polls != nullptr && polled.polls != &polls) continue;
      polled = {&polls, &times};
      return;
    }
  }

  static constexpr std::uint64_t always_timed_poll_count = 1000;
  // Timing a poll takes some hundred ticks, so one in this many costs about a thousandth.
  static constexpr double poll_spacing_ticks = 500'000;
  static constexpr double max_skipped_polls = 4096;

  Segment& segment_;
  CallLog& log_;
  Callers& callers_;
  const region_detail::RegionClock clock_;
  const bool presynchronises_;
};

}  // namespace pintick::profiler
