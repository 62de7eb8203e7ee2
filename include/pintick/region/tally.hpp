#pragma once

#include <cfloat>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/base/named.hpp"
#include "pintick/records/region.hpp"
#include "pintick/rules/profile/timer_faults.hpp"

namespace pintick::region_detail {

// A value over some ranks, and who had the extremes. Ties go to the ranks merged first.
struct RankRange {
  double min = DBL_MAX;  // Not infinity, which -ffast-math assumes away.
  double max = -DBL_MAX;
  double sum = 0;
  int min_rank = 0;
  int max_rank = 0;
  int ranks = 0;

  static RankRange of(double value, int rank) { return {value, value, value, rank, rank, 1}; }

  void merge(const RankRange& other);
  // Rounding must not put the mean outside the range.
  Spread spread() const;

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("min", self.min);
    visit("max", self.max);
    visit("sum", self.sum);
    visit("min_rank", self.min_rank);
    visit("max_rank", self.max_rank);
    visit("ranks", self.ranks);
  }
};

struct TallyEntry {
  std::size_t parent = 0;
  std::string name{};
  int ranks = 0;
  int threads = 0;
  std::uint64_t calls = 0;
  RankRange seconds{};
  RankRange at_most{};
  RankRange exclusive{};
  RankRange computing{};
  RankRange waiting{};
  bool waiting_measured = false;
  bool serialised = false;
  bool uncertain = false;
  double shortest = DBL_MAX;
  double longest = 0;
  double flops = 0;
  double bytes = 0;
  double thread_seconds = 0;
  Named<RankRange> metrics{};

  void merge(const TallyEntry& other);

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("parent", self.parent);
    visit("name", self.name);
    visit("ranks", self.ranks);
    visit("threads", self.threads);
    visit("calls", self.calls);
    visit("seconds", self.seconds);
    visit("at_most", self.at_most);
    visit("exclusive", self.exclusive);
    visit("computing", self.computing);
    visit("waiting", self.waiting);
    visit("waiting_measured", self.waiting_measured);
    visit("serialised", self.serialised);
    visit("uncertain", self.uncertain);
    visit("shortest", self.shortest);
    visit("longest", self.longest);
    visit("flops", self.flops);
    visit("bytes", self.bytes);
    visit("thread_seconds", self.thread_seconds);
    visit("metrics", self.metrics);
  }
};

// The call trees of some ranks, merged by path. Entry 0 is the whole run, and parents come first.
struct Tally {
  std::vector<TallyEntry> entries = std::vector<TallyEntry>(1);
  std::vector<rules_detail::TimerFault> faults{};
  double overhead_seconds = 0;
  double overhead_per_call = 0;

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("entries", self.entries);
    visit("faults", self.faults);
    visit("overhead_seconds", self.overhead_seconds);
    visit("overhead_per_call", self.overhead_per_call);
  }
};

class TallyBuilder {
 public:
  static constexpr std::size_t left_out = SIZE_MAX;

  Tally tally;

  // The index of the entry, which is made if it is new.
  std::size_t child(std::size_t parent, const std::string& name);

  // Past a few of a kind, faults are counted without their names.
  void add(rules_detail::TimerFault fault, bool from_other_ranks);

  void merge(const Tally& other);

 private:
  std::map<std::string, std::size_t> index_;
};

}  // namespace pintick::region_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/region/tally.ipp"
#endif
