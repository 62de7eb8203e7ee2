#include "monitor/report/sample_lists.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>
#include <string_view>

#include "monitor/code/code_kinds.hpp"
#include "monitor/report/cause_lists.hpp"
#include "monitor/report/hot_loops.hpp"
#include "monitor/report/kernel_time.hpp"
#include "monitor/report/shared_lines.hpp"
#include "pintick/base/text.hpp"

namespace pintick::profiler {
namespace {

double& get_sampled_seconds(CodeKind kind, ThreadGroup& group) {
  return kind == CodeKind::program  ? group.program
         : kind == CodeKind::blas   ? group.blas
         : kind == CodeKind::fft    ? group.fft
         : kind == CodeKind::openmp ? group.openmp
                                    : group.other;
}

// Null if the thread is awake, or its sleep is of no interest.
template <class Group>
auto* find_sleep_part(const Sample& sample, Group& group) {
  return is_on_cpu(sample.activity) || sample.stack.ends_in_openmp ? nullptr
         : sample.is_io()                                          ? &group.io_sleep
         : sample.is_contended_lock                                ? &group.lock_sleep
         : !sample.is_background_sleep()                           ? &group.other_sleep
                                                                   : nullptr;
}

// The callers through which one function was reached, and the time under each.
using CallerPaths = std::map<std::vector<const Function*>, double>;

void add_caller_paths(const Sample& sample, std::map<const Function*, CallerPaths>& paths) {
  std::vector<const Function*> callers;
  for (const SourceFrame& frame : sample.stack.frames) {
    if (const auto known = paths.find(frame.function); known != paths.end())
      known->second[callers] += sample.seconds;
    callers.push_back(frame.function);
  }
}

// Each of the longest paths gets its share of the worker's sample.
void append_joined_samples(const Sample& worker, const CallerPaths& paths, Samples& joined) {
  constexpr std::size_t max_path_count = 8;
  std::multimap<double, const std::vector<const Function*>*, std::greater<>> longest;
  for (const auto& [callers, seconds] : paths) longest.emplace(seconds, &callers);
  double total_seconds = 0;
  for (const auto& path : longest | std::views::take(max_path_count)) total_seconds += path.first;
  for (const auto& [seconds, callers] : longest | std::views::take(max_path_count)) {
    Sample& sample = joined.emplace_back(worker);
    sample.seconds *= seconds / total_seconds;
    for (const Function* caller : std::views::reverse(*callers))
      sample.stack.frames.insert(sample.stack.frames.begin(), {caller});
  }
}

}  // namespace

RankSamples::RankSamples(const Reading& reading, const RankThreads& threads) : reading_(reading) {
  for (const CallRecord& record : reading.mpi.calls.records) {
    if (!threads.is_listener(record.thread)) call_seconds_[record.call] += record.sum_seconds();
  }
  for (const Phase phase : {startup_phase, main_phase, shutdown_phase}) {
    for (const auto& [key, seconds] : reading.totals.phases[phase].samples) {
      if (threads.is_listener_group(key.thread_group) || !(seconds > 0)) continue;
      Sample& sample = samples_.emplace_back(
          name_stack(key.stack, reading.mpi.call_names), seconds, key.region, key.is_region_certain,
          key.activity, phase, threads.is_worker_group(key.thread_group), key.is_on_helper);
      if (sample.is_io() && !sample.stack.ends_in_mpi && !sample.stack.ends_in_openmp)
        sample.stack.frames.push_back({get_pseudo_function(
            io_operation_names[std::to_underlying(key.io_operation)], "(file calls)")});
    }
  }
  charge_page_faults(reading, samples_);
  user_code_ = UserCode(samples_);
  mark_contended_locks(reading, user_code_, samples_);
  mark_contended_atomics(reading, samples_);
  for (Sample& sample : samples_) {
    if (sample.activity == Activity::in_kernel && !sample.stack.ends_in_mpi &&
        !sample.stack.ends_in_openmp)
      sample.stack.frames.push_back({get_pseudo_function(
          sample.page_fault_count > 0 ? "(page faults)" : "(kernel)", "(kernel)")});
  }
}

bool RankSamples::is_timed_call(const Sample& sample) const {
  return sample.phase == main_phase && sample.stack.ends_in_mpi && !sample.is_background_sleep() &&
         call_seconds_.contains(sample.get_leaf().name);
}

void RankSamples::add_to_groups(RankThreads& threads) const {
  for (const Sample& sample : samples_) {
    if (sample.phase != main_phase || is_timed_call(sample)) continue;
    ThreadGroup& group = sample.is_on_worker ? threads.workers : threads.rest;
    if (SleepPart* part = find_sleep_part(sample, group)) {
      part->sampled += sample.seconds;
    } else if (is_on_cpu(sample.activity)) {
      (sample.is_io() ? group.io
       : sample.is_contended_lock
           ? group.locks
           : get_sampled_seconds(user_code_.get_kind(sample.get_leaf()), group)) += sample.seconds;
    }
  }
}

void RankSamples::scale(const RankThreads& threads) {
  std::map<std::string, double> sampled_seconds;
  for (const Sample& sample : samples_) {
    if (is_timed_call(sample)) sampled_seconds[sample.get_leaf().name] += sample.seconds;
  }
  for (Sample& sample : samples_) {
    const ThreadGroup& group = sample.is_on_worker ? threads.workers : threads.rest;
    if (is_timed_call(sample)) {
      sample.seconds *=
          call_seconds_.at(sample.get_leaf().name) / sampled_seconds.at(sample.get_leaf().name);
      if (!sample.is_io()) sample.activity = Activity::in_user_code;
    } else if (sample.phase != main_phase || sample.stack.ends_in_openmp) {
      continue;
    } else if (const SleepPart* part = find_sleep_part(sample, group)) {
      sample.seconds *= part->seconds / part->sampled;
    } else if (!sample.is_io()) {
      sample.seconds *= group.stretch;
    }
  }
  if (const double seconds = threads.rest.unsampled_kernel + threads.workers.unsampled_kernel;
      seconds > 0)
    samples_.push_back({{{{get_pseudo_function("(kernel)")}}},
                        seconds,
                        intern_region_path({}),
                        true,
                        Activity::in_kernel,
                        main_phase,
                        false});
}

double RankSamples::sum_seconds(bool (*is_included)(const Sample&)) const {
  double seconds = 0;
  for (const Sample& sample : samples_) seconds += is_included(sample) ? sample.seconds : 0;
  return seconds;
}

// A worker's stack starts with the body of its parallel region, which the leader runs too.
void RankSamples::join_workers() {
  std::map<const Function*, CallerPaths> in_teams;
  const Function* main_function = nullptr;
  for (const Sample& sample : samples_) {
    const Function* first = sample.stack.frames.front().function;
    if (sample.is_on_worker && sample.stack.has_openmp && !sample.stack.ends_in_openmp)
      in_teams[first];
    if (!sample.is_on_worker && first->name == "main") main_function = first;
  }
  if (in_teams.empty()) return;
  // A leader without work in the region is seen only around it.
  std::map<const Function*, CallerPaths> anywhere = in_teams;
  for (const Sample& sample : samples_) {
    if (!sample.is_on_worker && sample.seconds > 0)
      add_caller_paths(sample, sample.stack.has_openmp ? in_teams : anywhere);
  }
  Samples joined;
  for (Sample& sample : samples_) {
    const Function* body = sample.stack.frames.front().function;
    if (!sample.is_on_worker || !in_teams.contains(body)) {
      joined.push_back(std::move(sample));
      continue;
    }
    CallerPaths& paths = !in_teams[body].empty() ? in_teams[body] : anywhere[body];
    if (paths.empty())
      paths[main_function != nullptr ? std::vector{main_function}
                                     : std::vector<const Function*>{}] = 1;
    append_joined_samples(sample, paths, joined);
  }
  samples_ = std::move(joined);
}

// A sample in a gap of the region log gets the region in which its function was seen longest.
void RankSamples::infer_regions() {
  std::map<const Function*, std::map<const std::string*, double>> seconds;
  for (const Sample& sample : samples_) {
    if (sample.is_region_certain) seconds[&sample.get_leaf()][sample.region] += sample.seconds;
  }
  for (Sample& sample : samples_) {
    double longest = 0;
    for (const auto& [region, time] : seconds[&sample.get_leaf()]) {
      if (sample.is_region_certain || time <= longest) continue;
      sample.region = region;
      longest = time;
    }
  }
}

void RankSamples::add_functions(tools::ProfileLists& lists) const {
  std::map<const Function*, double> total_seconds;
  std::map<std::pair<const Function*, const std::string*>, double> own_seconds;
  for (const Sample& sample : samples_) {
    // Those calls have a list of their own.
    const bool is_timed = is_timed_call(sample);
    std::set<const Function*> functions;
    for (const SourceFrame& frame :
         sample.stack.frames | std::views::take(sample.stack.frames.size() - (is_timed ? 1 : 0))) {
      if (functions.insert(frame.function).second) total_seconds[frame.function] += sample.seconds;
    }
    if (!is_timed) own_seconds[{&sample.get_leaf(), sample.region}] += sample.seconds;
  }
  std::set<const Function*> listed;
  for (const auto& [key, seconds] : own_seconds) {
    lists.functions.add({key.first->name, key.first->file->name, *key.second, seconds});
    listed.insert(key.first);
  }
  for (const auto& [function, seconds] : total_seconds) {
    const CodeFile& file = *function->file;
    if (!listed.contains(function)) lists.functions.add({function->name, file.name});
    lists.total_seconds[lists.make_function_key(function->name, file.name)] += seconds;
    // The page colours a function by its library, even by one without time of its own.
    lists.libraries.add({file.name, user_code_.get_kind(file), 0});
  }
}

void RankSamples::add_lines(tools::ProfileLists& lists) const {
  for (const Sample& sample : samples_) {
    if (const SourceFrame* frame = user_code_.find_user_line(sample.stack.frames))
      lists.lines.add({text::printable(frame->source_file), frame->line, frame->function->name,
                       sample.seconds});
  }
}

void RankSamples::add_library_calls(tools::ProfileLists& lists) const {
  // A thin wrapper spends this share of its time in libraries, and serves several callers.
  constexpr double wrapper_share = 0.9;
  constexpr int max_wrapper_depth = 3;
  struct Charge {
    const Sample* sample;
    std::size_t callee;  // These three are indices of frames.
    std::size_t caller;
    std::size_t wrapper;
  };
  std::vector<Charge> charges;
  std::map<const Function*, double> total_seconds;
  std::map<const Function*, std::set<const Function*>> callers;
  for (const Sample& sample : samples_) {
    const std::vector<SourceFrame>& frames = sample.stack.frames;
    std::size_t end = 0;
    for (std::size_t i = 0; i < frames.size(); ++i) {
      if (!user_code_.is_user_function(*frames[i].function) ||
          (sample.stack.ends_in_mpi && i + 1 == frames.size()))
        continue;
      end = i + 1;
      total_seconds[frames[i].function] += sample.seconds;
      if (i > 0) callers[frames[i].function].insert(frames[i - 1].function);
    }
    // Inlined code of the standard library is part of its caller's own.
    std::size_t callee = end;
    while (end > 0 && callee < frames.size() &&
           frames[callee].function->file == frames[end - 1].function->file &&
           frames[callee].function->kind == frames[end - 1].function->kind &&
           !sample.stack.ends_in_mpi) {
      ++callee;
    }
    if (end > 0 && callee < frames.size())
      charges.push_back(
          {&sample, sample.stack.ends_in_mpi ? frames.size() - 1 : callee, end - 1, end - 1});
  }
  const auto get_function = [](const Charge& charge, std::size_t index) {
    return charge.sample->stack.frames[index].function;
  };
  for (int depth = 0; depth < max_wrapper_depth; ++depth) {
    std::map<const Function*, double> charged_seconds;
    for (const Charge& charge : charges)
      charged_seconds[get_function(charge, charge.caller)] += charge.sample->seconds;
    for (Charge& charge : charges) {
      const Function* function = get_function(charge, charge.caller);
      const bool is_thin = is_wrapper_name(function->name) ||
                           (callers[function].size() > 1 &&
                            charged_seconds[function] >= wrapper_share * total_seconds[function]);
      if (is_thin && charge.caller > 0 &&
          user_code_.is_user_function(*get_function(charge, charge.caller - 1)))
        charge.wrapper = charge.caller--;
    }
  }
  for (const Charge& charge : charges) {
    const Function& callee = *get_function(charge, charge.callee);
    lists.library_calls.add(
        {callee.name, charge.sample->stack.ends_in_mpi ? CodeKind::mpi : callee.kind,
         get_function(charge, charge.caller)->name,
         charge.wrapper != charge.caller ? get_function(charge, charge.wrapper)->name : "",
         charge.sample->seconds});
  }
}

void RankSamples::add_to_lists(const RankThreads& threads, tools::ProfileLists& lists) {
  scale(threads);
  add_charges(samples_, user_code_, lists);
  add_hot_loops(reading_, samples_, user_code_, threads.cores, lists);
  std::erase_if(samples_, [](const Sample& sample) {
    return !is_on_cpu(sample.activity) && !sample.is_io() && !sample.is_contended_lock;
  });
  join_workers();
  for (const Sample& sample : samples_) {
    const CodeFile& file = *sample.get_leaf().file;
    lists.libraries.add({file.name, user_code_.get_kind(file), sample.seconds});
  }
  std::erase_if(samples_, [](const Sample& sample) {
    return sample.stack.ends_in_openmp || !(sample.seconds > 0);
  });
  infer_regions();
  add_functions(lists);
  add_lines(lists);
  add_library_calls(lists);
  for (const Sample& sample : samples_) {
    lists.stacks.add(sample.stack.frames |
                         std::views::transform([](const SourceFrame& frame) -> std::string_view {
                           return frame.function->name;
                         }),
                     sample.seconds);
  }
}

}  // namespace pintick::profiler
