#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "calls/description.hpp"
#include "pintick/records/report.hpp"

// Splits the time of MPI calls into transfer and waiting, from their durations alone. That needs
// the durations of all ranks, so a rank's report has all its MPI time as not split until they are
// known.
namespace pintick::profiler {

// The shortest that any rank needed for some calls, which is then their transfer.
struct MinDurations {
  std::uint64_t key = 0;
  std::vector<float> seconds{};
  // These two are for CollectiveSamples, which count only if all members had the same calls.
  std::uint64_t calls = 0;
  int ranks = 1;

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("key", self.key);
    visit("seconds", self.seconds);
    visit("calls", self.calls);
    visit("ranks", self.ranks);
  }
};

// The sampled calls of one synchronising collective, from one call site on one group of ranks.
struct CollectiveRecord {
  MinDurations durations{};
  int rank_count = 0;
  std::vector<std::uint8_t> volume_classes{};

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("durations", self.durations);
    visit("rank_count", self.rank_count);
    visit("volume_classes", self.volume_classes);
  }
};

struct DurationBin {
  std::uint64_t calls = 0;
  double seconds = 0;

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("calls", self.calls);
    visit("seconds", self.seconds);
  }
};

// One thread's calls of one function, from one call site, in one region and of one size.
struct CallRecord {
  std::string call{};
  std::string caller{};
  std::vector<std::string> region{};
  std::size_t thread = 0;
  Pattern pattern = Pattern::unsplit;
  bool is_presynchronised = false;
  bool is_listener = false;  // Its thread's time is left out of the rank's.
  std::uint64_t site_key = 0;
  std::uint64_t volume_class = 0;
  int collective = -1;              // An index of RankCalls::collectives.
  std::vector<DurationBin> bins{};  // The shortest first.
  double waited_seconds = 0;        // Before the calls, under --waits. The bins are without it.

  // These are not needed for the split.
  double shortest_seconds = 0;
  double longest_seconds = 0;
  double bytes = 0;
  double max_bytes = 0;

  std::uint64_t count_calls() const;
  double sum_seconds() const;
  // Of the calls' node in the tree of regions.
  std::vector<std::string> get_path() const;

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("call", self.call);
    visit("caller", self.caller);
    visit("region", self.region);
    visit("thread", self.thread);
    visit("pattern", self.pattern);
    visit("is_presynchronised", self.is_presynchronised);
    visit("is_listener", self.is_listener);
    visit("site_key", self.site_key);
    visit("volume_class", self.volume_class);
    visit("collective", self.collective);
    visit("bins", self.bins);
    visit("waited_seconds", self.waited_seconds);
  }
};

struct RankCalls {
  std::vector<CollectiveRecord> collectives{};
  std::vector<CallRecord> records{};
  bool is_on_one_host = true;

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("collectives", self.collectives);
    visit("records", self.records);
    visit("is_on_one_host", self.is_on_one_host);
  }
};

// Of one rank alone, in the order of their keys.
std::vector<MinDurations> list_min_durations(const RankCalls& calls);

// Leaves `own` in the order of its keys. What is past the limit stays unsplit.
void merge_min_durations(std::vector<MinDurations>& own, const std::vector<MinDurations>& more);

// Changes the split, the call sites, the regions and the rank's figures of a single rank's report.
void split_waiting(Report& report, const RankCalls& calls,
                   const std::vector<MinDurations>& min_durations);

}  // namespace pintick::profiler
