// Times the transforms of FFTW 3, and of libraries with its interface, in single and double
// precision. A plan is opaque, so its shape is taken from the call that makes it.

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <initializer_list>
#include <utility>

#include "agent/binding.hpp"
#include "agent/counters.hpp"
#include "agent/monitor_client.hpp"
#include "agent/parameter_lists.hpp"
#include "segment.hpp"

namespace pintick::profiler {
namespace {

// The first parameters of a planner. The value of rank_N is N.
enum class PlannerForm { none, rank_1, rank_2, rank_3, array, many, guru, guru64 };

// A forked child keeps its parent's plans, so these are not in the segment.
constinit BoundedTable<1, FftPlan, 1 << 13> plans{};

constinit std::atomic<Word> plan_change_count{0};

// The result of two table lookups, which would take a third as long as a short transform.
struct CachedCall {
  Word plan_address;
  const void* caller;
  Word change_count;
  const ThreadRecord* thread;
  FftTimes* times;
  bool is_short;
};
constinit thread_local CachedCall cached_calls[8]{};

thread_local bool is_transforming = false;

// The legacy Fortran interface passes every argument by reference, the plan first.
template <class Value, bool is_fortran>
Value get_argument(Word word) {
  return is_fortran ? *reinterpret_cast<const Value*>(word) : static_cast<Value>(word);
}

template <bool is_fortran>
FftPlan describe_plan(FftKind kind, PlannerForm form, const Word* arguments) {
  const auto get_count = [&](int index) {
    return static_cast<Word>(get_argument<int, is_fortran>(arguments[index]));
  };
  // An element of the guru interface has a length and two strides.
  const auto get_length = [&](int index, Word element) {
    const Word offset = form >= PlannerForm::guru ? 3 * element : element;
    return form == PlannerForm::guru64
               ? reinterpret_cast<const Word*>(arguments[index])[offset]
               : static_cast<Word>(reinterpret_cast<const int*>(arguments[index])[offset]);
  };
  FftPlan plan{kind, 1, {}};
  const bool has_fixed_rank = form < PlannerForm::array;
  const Word rank = has_fixed_rank ? static_cast<Word>(form) : get_count(0);
  if (rank == 0 || rank > std::size(plan.lengths)) return {};
  for (Word i = 0; i < rank; ++i)
    plan.lengths[i] = has_fixed_rank ? get_count(static_cast<int>(i)) : get_length(1, i);
  if (form == PlannerForm::many) plan.batch = get_count(2);
  for (Word i = 0; form >= PlannerForm::guru && i < get_count(2); ++i)
    plan.batch *= get_length(3, i);
  return plan;
}

template <bool is_fortran>
Word hook_planner(EACH_14(PARAMETER), BINDING_PARAMETERS) {
  const Binding& binding = get_binding(binding_bits);
  const Word result = binding.get_target<Word(EACH_14(WORD))>()(EACH_14(ARGUMENT));
  const Word address = is_fortran ? get_argument<Word, true>(word0) : result;
  const Word arguments[] = {EACH_5(ARGUMENT)};
  plan_change_count.fetch_add(1);
  if (FftPlan* plan = address != 0 ? plans.find({address}) : nullptr) {
    *plan = describe_plan<is_fortran>(static_cast<FftKind>(binding.hook_data >> 8),
                                      static_cast<PlannerForm>(binding.hook_data & 0xff),
                                      arguments + (is_fortran ? 1 : 0));
  } else if (Segment* segment = address != 0 ? get_segment() : nullptr) {
    segment->is_table_full.set(true);
  }
  return result;
}

template <bool is_fortran>
void hook_destroy(Word plan_argument, BINDING_PARAMETERS) {
  if (FftPlan* plan = plans.find({get_argument<Word, is_fortran>(plan_argument)}, 0)) *plan = {};
  plan_change_count.fetch_add(1);
  get_binding(binding_bits).get_target<void(Word)>()(plan_argument);
}

const CachedCall& find_call(Word plan_address, const void* caller) {
  // Reading the clock twice would cost over 2% of a shorter transform.
  constexpr Word min_timed_points = 1024;
  CachedCall& call =
      cached_calls[mix_hash(plan_address + to_word(caller)) % std::size(cached_calls)];
  const ThreadRecord* thread = get_thread_record();
  const Word change_count = plan_change_count.load(std::memory_order_relaxed);
  if (call.plan_address == plan_address && call.caller == caller &&
      call.change_count == change_count && call.thread == thread)
    return call;
  call = {plan_address, caller, change_count, thread, nullptr, false};
  const FftPlan* plan = plans.find({plan_address}, 0);
  if (thread == nullptr || plan == nullptr || plan->batch == 0) return call;
  Segment& segment = *get_segment();
  call.times = segment.transforms.find({std::to_underlying(plan->kind), plan->batch,
                                        plan->lengths[0], plan->lengths[1], plan->lengths[2],
                                        to_word(caller), to_word(thread)});
  if (call.times == nullptr) segment.is_table_full.set(true);
  Word points = plan->batch;
  for (const Word length : plan->lengths) points *= std::max<Word>(length, 1);
  call.is_short = points < min_timed_points;
  return call;
}

template <bool is_fortran>
void hook_execute(EACH_3(PARAMETER), BINDING_PARAMETERS) {
  constexpr std::uint64_t short_transform_stride = 17;
  auto* execute = get_binding(binding_bits).get_target<void(EACH_3(WORD))>();
  if (is_transforming) return execute(EACH_3(ARGUMENT));
  const CachedCall& call =
      find_call(get_argument<Word, is_fortran>(word0), __builtin_return_address(0));
  FftTimes* times = call.times;
  if (times == nullptr) return execute(EACH_3(ARGUMENT));
  const std::uint64_t index = times->calls.own();
  const bool is_timed =
      !call.is_short || index < short_transform_stride || index % short_transform_stride == 0;
  const region_detail::RegionClock clock = get_segment()->clock;
  const std::int64_t start = is_timed ? clock.now() : 0;
  is_transforming = true;
  execute(EACH_3(ARGUMENT));
  is_transforming = false;
  if (is_timed) {
    times->ticks.add(clock.now() - start);
    times->timed_calls.add(1);
  }
  times->calls.add(1);
}

}  // namespace

#define C_NAMES(name) {"fftw_" name, "fftwf_" name}
#define FORTRAN_NAMES(name) {"dfftw_" name "_", "sfftw_" name "_"}
#define WRAP_PLANNERS(NAMES, is_fortran, kind, suffix)                                       \
  wrap(hook_planner<is_fortran>, NAMES("plan_dft" suffix "_1d"), kind, PlannerForm::rank_1); \
  wrap(hook_planner<is_fortran>, NAMES("plan_dft" suffix "_2d"), kind, PlannerForm::rank_2); \
  wrap(hook_planner<is_fortran>, NAMES("plan_dft" suffix "_3d"), kind, PlannerForm::rank_3); \
  wrap(hook_planner<is_fortran>, NAMES("plan_dft" suffix), kind, PlannerForm::array);        \
  wrap(hook_planner<is_fortran>, NAMES("plan_many_dft" suffix), kind, PlannerForm::many);    \
  wrap(hook_execute<is_fortran>, NAMES("execute_dft" suffix), kind, {})
#define WRAP_KIND(kind, suffix)                                                        \
  WRAP_PLANNERS(C_NAMES, false, kind, suffix);                                         \
  WRAP_PLANNERS(FORTRAN_NAMES, true, kind, suffix);                                    \
  wrap(hook_planner<false>, C_NAMES("plan_guru_dft" suffix), kind, PlannerForm::guru); \
  wrap(hook_planner<false>, C_NAMES("plan_guru64_dft" suffix), kind, PlannerForm::guru64)

void wrap_fftw(LoadedObject& object) {
  // Other libraries have functions of FFTW 2, some of which have the same names.
  if (object.find_function("fftw_execute_dft") == 0 &&
      object.find_function("fftwf_execute_dft") == 0) {
    return;
  }
  const auto wrap = [&](auto* hook, std::initializer_list<const char*> names, FftKind kind,
                        PlannerForm form) {
    for (const char* name : names)
      wrap_definitions(
          object, {hook, name, nullptr, std::to_underlying(kind) << 8 | static_cast<Word>(form)});
  };
  WRAP_KIND(FftKind::c2c, "");
  WRAP_KIND(FftKind::r2c, "_r2c");
  WRAP_KIND(FftKind::c2r, "_c2r");
  wrap(hook_execute<false>, C_NAMES("execute"), {}, {});
  wrap(hook_execute<true>, FORTRAN_NAMES("execute"), {}, {});
  wrap(hook_destroy<false>, C_NAMES("destroy_plan"), {}, {});
  wrap(hook_destroy<true>, FORTRAN_NAMES("destroy_plan"), {}, {});
}

}  // namespace pintick::profiler
