#include "monitor/report/cause_lists.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "monitor/code/code_kinds.hpp"

namespace pintick::profiler {
namespace {

using records_detail::ChargedTime;

ChargedTime make_startup_charge(const Sample& sample, const UserCode& user_code) {
  ChargedTime charge = user_code.make_charge(sample.stack, sample.seconds);
  if (sample.stack.frames.front().function->file->is_loader) {
    const CodeFile* library = sample.stack.innermost_library;
    charge = {library != nullptr ? "constructors of " + library->name : "",
              {"(dynamic linker)"},
              sample.seconds};
  } else if (sample.stack.ends_in_mpi && sample.stack.innermost_library != nullptr) {
    charge.callee += ", " + sample.stack.innermost_library->name;
  }
  const char* state = sample.is_io()                        ? "I/O"
                      : sample.activity == Activity::asleep ? "asleep"
                                                            : nullptr;
  if (state != nullptr)
    charge.callee += (charge.callee.empty() ? "(" : " (") + std::string(state) + ')';
  return charge;
}

void add_solver(const Sample& sample, const UserCode& user_code, tools::ProfileLists& lists) {
  const std::vector<SourceFrame>& frames = sample.stack.frames;
  const auto solver = std::ranges::find_if(
      frames, [](const SourceFrame& frame) { return frame.function->is_solver; });
  if (solver == frames.end() || solver == frames.begin()) return;
  ChargedTime charge = user_code.make_charge({{frames.begin(), solver}}, sample.seconds);
  charge.callee = solver->function->name;
  lists.solvers.add(charge);
}

// The part of `counted` that `estimate` is of `estimated`, or else `fallback_share` of it.
double apportion(double counted, double estimate, double estimated, double fallback_share) {
  return counted * (estimated > 0 ? estimate / estimated : fallback_share);
}

}  // namespace

void add_charges(const Samples& samples, const UserCode& user_code, tools::ProfileLists& lists) {
  for (const Sample& sample : samples) {
    if (sample.page_fault_count > 0) {
      ChargedTime charge = user_code.make_charge(sample.stack, sample.seconds);
      if (charge.callee == sample.get_leaf().name) charge.callee.clear();
      charge.count = sample.page_fault_count;
      lists.page_faults.add(charge);
    }
    if (!(sample.seconds > 0)) continue;
    if (sample.is_contended_lock) {
      ChargedTime charge = user_code.make_charge(sample.stack, sample.seconds);
      const CodeFile* library = sample.stack.innermost_library;
      if (library != nullptr && library->kind == CodeKind::blas) charge.callee = library->name;
      lists.locks.add(charge);
    } else if (sample.is_background_sleep()) {
      continue;
    } else if (sample.phase == startup_phase) {
      lists.startup.add(make_startup_charge(sample, user_code));
    } else if (sample.activity == Activity::asleep) {
      if (sample.phase == main_phase && !sample.stack.ends_in_openmp)
        lists.sleeps.add(user_code.make_charge(sample.stack, sample.seconds));
      continue;
    }
    add_solver(sample, user_code, lists);
  }
}

void add_io_calls(const Reading& reading, const UserCode& user_code, tools::ProfileLists& lists) {
  std::map<StackId, records_detail::SourceSite> sites;
  for (const auto& [key, totals] : reading.totals.io) {
    const auto& [path, operation] = key;
    const CallAmount& counted = totals.counted;
    lists.files.add({path, operation == IoOperation::read ? counted.bytes : 0,
                     operation == IoOperation::write ? counted.bytes : 0,
                     static_cast<std::uint64_t>(counted.calls), counted.seconds});
    CallAmount estimated;
    for (const auto& estimate : totals.estimated) estimated.add(estimate.second);
    const auto add_row = [&](const records_detail::SourceSite& site, const CallAmount& estimate) {
      const double share = estimated.seconds > 0 ? estimate.seconds / estimated.seconds : 1;
      lists.io_calls.add({path, io_operation_names[std::to_underlying(operation)], site,
                          static_cast<std::uint64_t>(std::llround(
                              apportion(counted.calls, estimate.calls, estimated.calls, share))),
                          apportion(counted.bytes, estimate.bytes, estimated.bytes, share),
                          counted.seconds * share,
                          std::min(counted.seconds * share,
                                   apportion(counted.blocked_seconds, estimate.blocked_seconds,
                                             estimated.blocked_seconds, share))});
    };
    if (totals.estimated.empty()) add_row({"(unknown)"}, {});
    for (const auto& [stack, estimate] : totals.estimated) {
      const auto [site, is_new] = sites.try_emplace(stack);
      if (is_new)
        site->second = user_code.make_charge(name_stack(stack, reading.mpi.call_names), 0).site;
      add_row(site->second, estimate);
    }
  }
}

void add_transforms(const Reading& reading, const UserCode& user_code, tools::ProfileLists& lists) {
  constexpr const char* kind_names[] = {"c2c", "r2c", "c2r"};
  for (const auto& [key, amount] : reading.totals.transforms) {
    records_detail::FftShape shape{
        kind_names[std::to_underlying(key.kind)],
        {},
        static_cast<std::int64_t>(key.batch),
        user_code.make_charge({key.caller.file->describe(key.caller.address)}, 0).site,
        static_cast<std::uint64_t>(amount.calls),
        amount.seconds};
    double points = 1;
    for (const Word length : key.lengths) {
      if (length == 0) continue;
      shape.lengths.push_back(static_cast<std::int64_t>(length));
      points *= static_cast<double>(length);
    }
    shape.flops = (key.kind == FftKind::c2c ? 5 : 2.5) * points * std::log2(points) *
                  static_cast<double>(key.batch) * amount.calls;
    lists.transforms.add(shape);
  }
}

std::optional<records_detail::SourceSite> find_growth_site(const Reading& reading,
                                                           const UserCode& user_code) {
  // The mean instant of a leak's page faults is near the middle, and that of a setup is early.
  constexpr double min_mean_position = 0.3;
  constexpr double min_share = 0.5;
  if (!reading.growth_bytes_per_second) return std::nullopt;
  tools::RowSums<ChargedTime> sites;
  double total_count = 0;
  for (const auto& [stack, faults] : reading.get_main_phase().page_faults) {
    if (faults.instant_sum / faults.count <
        reading.main_start_instant + min_mean_position * reading.get_main_seconds())
      continue;
    sites.add({"", user_code.make_charge(name_stack(stack, reading.mpi.call_names), 0).site,
               faults.count});
    total_count += faults.count;
  }
  const std::vector<ChargedTime> largest = sites.list_longest(1);
  if (largest.empty() || largest.front().seconds < min_share * total_count) return std::nullopt;
  return largest.front().site;
}

std::vector<records_detail::ThreadPool> list_thread_pools(const Reading& reading,
                                                          const UserCode& user_code) {
  // An unused pool may still spin for a moment after it starts.
  constexpr double min_share = 0.1;
  std::vector<records_detail::ThreadPool> pools;
  for (const auto& [function, times] : reading.get_main_phase().pools) {
    if (times.busy_count == 0 || times.cpu + times.queued < min_share * reading.get_main_seconds())
      continue;
    std::string name =
        times.stack == StackId::none ? tools::first_thread_pool : function.file->name;
    if (times.stack != StackId::none && user_code.get_kind(*function.file) == CodeKind::program) {
      const std::vector<SourceFrame> frames = name_stack(times.stack, {}).frames;
      const auto own = std::ranges::find_if(
          frames, [&](const SourceFrame& frame) { return user_code.is_user_frame(frame); });
      name = (own != frames.end() ? own->function : function.get_function())->name;
      if (own != frames.end() && name == "operator()" && own->source_file != nullptr)
        name = "a lambda in " +
               text::printable(std::filesystem::path(own->source_file).filename().string());
    }
    auto pool = std::ranges::find(pools, name, &records_detail::ThreadPool::name);
    if (pool == pools.end()) pool = pools.insert(pool, {name});
    pool->threads += times.busy_count;
    pool->cpu_seconds += times.cpu;
    pool->run_queue_seconds += times.queued;
  }
  std::ranges::sort(pools, std::greater(), &records_detail::ThreadPool::cpu_seconds);
  return pools;
}

}  // namespace pintick::profiler
