#include "monitor/report/waiting.hpp"

#include <algorithm>
#include <cfloat>
#include <map>
#include <utility>

#include "calls/call_log.hpp"
#include "pintick/base/text.hpp"
#include "profiles/rows.hpp"

namespace pintick::profiler {
namespace {

struct Split {
  double waiting = 0;
  double unsplit = 0;
};

double get_mean_seconds(const DurationBin& bin) {
  return bin.seconds / static_cast<double>(std::max<std::uint64_t>(1, bin.calls));
}

// Not the least, since a message that had arrived already takes no time at all.
double get_lower_quartile(const CallRecord& record) {
  const std::uint64_t calls = record.count_calls();
  std::uint64_t below = 0;
  for (const DurationBin& bin : record.bins) {
    below += bin.calls;
    if (below > 0 && 4 * below >= calls) return get_mean_seconds(bin);
  }
  return 0;
}

class WaitingEstimate {
 public:
  WaitingEstimate(const RankCalls& calls, const std::vector<MinDurations>& min_durations)
      : calls_(calls), min_durations_(min_durations) {}

  Split split(const CallRecord& record) const {
    const double seconds = record.sum_seconds() - record.waited_seconds;
    if (record.pattern == Pattern::local || record.pattern == Pattern::starting)
      return {record.waited_seconds};
    if (record.pattern == Pattern::probing) return {seconds};
    if (record.pattern == Pattern::unsplit) return {0, seconds};
    const double transfer = get_collective_transfer(record);
    if (transfer < 0) return split_by_duration(record);
    const double beyond = seconds - transfer * static_cast<double>(record.count_calls());
    return {beyond > FLT_EPSILON * seconds ? beyond : 0};
  }

 private:
  // A transfer that needs no explanation: a slow one for shared memory, or for Ethernet.
  double get_plausible_seconds(double bytes) const {
    return calls_.is_on_one_host ? 20e-6 + bytes / 1e9 : 100e-6 + bytes / 100e6;
  }
  // Beyond this, not even the quickest calls count as transfer.
  static double get_max_transfer_seconds(double bytes) { return 5e-3 + bytes / 10e6; }

  const MinDurations* find(std::uint64_t key) const {
    const auto found = std::ranges::lower_bound(min_durations_, key, {}, &MinDurations::key);
    return found != min_durations_.end() && found->key == key ? &*found : nullptr;
  }

  // The last rank to arrive does not wait. Negative if the ranks' calls do not match, or none of
  // this size was sampled.
  double get_collective_transfer(const CallRecord& record) const {
    if (record.collective < 0) return -1;
    const CollectiveRecord& collective =
        calls_.collectives[static_cast<std::size_t>(record.collective)];
    const MinDurations* minimum = find(collective.durations.key);
    if (minimum == nullptr || minimum->ranks != collective.rank_count ||
        minimum->calls != collective.durations.calls)
      return -1;
    double sum = 0;
    double count = 0;
    for (std::size_t i = 0; i < std::min(minimum->seconds.size(), collective.volume_classes.size());
         ++i) {
      if (collective.volume_classes[i] != record.volume_class) continue;
      sum += minimum->seconds[i];
      count += 1;
    }
    return count > 0 ? sum / count : -1;
  }

  Split split_by_duration(const CallRecord& record) const {
    const double volume = get_max_bytes(record.volume_class);
    const double plausible = get_plausible_seconds(volume);
    const MinDurations* minimum = find(record.site_key);
    const double typical_seconds = std::min<double>(minimum ? minimum->seconds.at(0) : DBL_MAX,
                                                    get_max_transfer_seconds(volume));
    Split split;
    for (const DurationBin& bin : record.bins) {
      const double each = get_mean_seconds(bin);
      const auto calls = static_cast<double>(bin.calls);
      if (each <= plausible) continue;
      const double waiting = each > 2 * typical_seconds ? each - typical_seconds : 0;
      split.waiting += calls * waiting;
      if (each - waiting > plausible) split.unsplit += calls * (each - waiting);
    }
    return split;
  }

  const RankCalls& calls_;
  const std::vector<MinDurations>& min_durations_;
};

using ThreadSeconds = std::map<std::size_t, double>;

// A region's waiting is that of the thread which waits longest in it and in those inside it.
void set_region_waiting(std::vector<Region>& regions,
                        const std::map<std::vector<std::string>, ThreadSeconds>& waiting) {
  for (Region& region : regions) {
    const auto inside = waiting.find(region.path);
    if (inside == waiting.end()) continue;
    double seconds = 0;
    for (const auto& thread : inside->second) seconds = std::max(seconds, thread.second);
    seconds = std::min(seconds, region.seconds.max);
    region.waiting = Spread{seconds, seconds, seconds};
  }
}

}  // namespace

std::uint64_t CallRecord::count_calls() const {
  std::uint64_t calls = 0;
  for (const DurationBin& bin : bins) calls += bin.calls;
  return calls;
}

double CallRecord::sum_seconds() const {
  double seconds = waited_seconds;
  for (const DurationBin& bin : bins) seconds += bin.seconds;
  return seconds;
}

std::vector<std::string> CallRecord::get_path() const {
  std::vector<std::string> path = region;
  if (path.empty() || path.back() != call) path.push_back(call);
  return path;
}

void merge_min_durations(std::vector<MinDurations>& own, const std::vector<MinDurations>& more) {
  constexpr std::size_t max_bytes = 4 << 20;
  std::map<std::uint64_t, MinDurations> merged;
  std::size_t bytes = 0;
  for (const std::vector<MinDurations>* list : {&std::as_const(own), &more}) {
    for (const MinDurations& entry : *list) {
      const auto known = merged.find(entry.key);
      if (known == merged.end()) {
        bytes += 2 * sizeof entry + entry.seconds.size() * sizeof(float);
        if (bytes <= max_bytes) merged.emplace(entry.key, entry);
      } else if (known->second.calls == entry.calls &&
                 known->second.seconds.size() == entry.seconds.size()) {
        known->second.ranks += entry.ranks;
        std::ranges::transform(entry.seconds, known->second.seconds, known->second.seconds.begin(),
                               std::ranges::min);
      }
    }
  }
  own.clear();
  for (auto& entry : merged) own.push_back(std::move(entry.second));
}

std::vector<MinDurations> list_min_durations(const RankCalls& calls) {
  std::vector<MinDurations> own;
  for (const CollectiveRecord& collective : calls.collectives) own.push_back(collective.durations);
  for (const CallRecord& record : calls.records) {
    if (record.pattern != Pattern::local && record.pattern != Pattern::unsplit)
      own.push_back({record.site_key, {static_cast<float>(get_lower_quartile(record))}});
  }
  std::vector<MinDurations> sorted;
  merge_min_durations(sorted, own);
  return sorted;
}

void split_waiting(Report& report, const RankCalls& calls,
                   const std::vector<MinDurations>& min_durations) {
  Profile& profile = *report.profile;
  RankProfile& rank = profile.ranks.front();
  if (!rank.mpi_seconds) return;
  const WaitingEstimate estimate(calls, min_durations);
  std::map<std::string, CallSite*> sites;
  for (CallSite& site : profile.call_sites) sites[tools::key_of(site)] = &site;
  std::map<std::vector<std::string>, ThreadSeconds> region_waiting;
  ThreadSeconds thread_seconds;
  ThreadSeconds thread_waiting;
  Split total;
  double total_seconds = 0;
  for (const CallRecord& record : calls.records) {
    const Split split = estimate.split(record);
    const double seconds = record.sum_seconds();
    if (record.is_presynchronised || split.unsplit < seconds) {
      std::vector<std::string> path;
      for (const std::string& name : record.get_path()) {
        path.push_back(text::valid_utf8(name));
        region_waiting[path][record.thread] += split.waiting;
      }
    }
    if (record.is_listener) continue;
    if (CallSite* site = sites[tools::key_of(CallSite{record.call, record.caller})]) {
      site->waiting_seconds += split.waiting;
      site->unsplit_seconds = std::max(0.0, site->unsplit_seconds - seconds + split.unsplit);
    }
    thread_seconds[record.thread] += seconds;
    thread_waiting[record.thread] += split.waiting;
    total = {total.waiting + split.waiting, total.unsplit + split.unsplit};
    total_seconds += seconds;
  }
  set_region_waiting(report.regions, region_waiting);
  const auto longest =
      std::ranges::max_element(thread_seconds, {}, &ThreadSeconds::value_type::second);
  const double waiting = longest != thread_seconds.end()
                             ? std::min(thread_waiting[longest->first], *rank.mpi_seconds)
                             : 0;
  rank.waiting_seconds = waiting;
  profile.run.waiting = Spread{waiting, waiting, waiting};
  // Threads that share a core may be in MPI for longer than the core's time.
  const double scale =
      total_seconds > 0 ? profile.split.unsplit_seconds.value_or(0) / total_seconds : 0;
  profile.split.transfer_seconds =
      scale * std::max(0.0, total_seconds - total.waiting - total.unsplit);
  profile.split.waiting_seconds = scale * total.waiting;
  profile.split.unsplit_seconds = scale * total.unsplit;
}

}  // namespace pintick::profiler
