#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/catalogue/cluster.hpp"
#include "pintick/records/finding.hpp"
#include "pintick/stats/norm.hpp"

namespace pintick::rules_detail {

// A link between two hosts, by their positions in the host list.
struct LinkSample {
  int from = 0;
  int to = 0;
  double latency = 0;
  double bandwidth = 0;  // From `from` to `to`.
  double back = bandwidth;

  double get_min_bandwidth() const;
  LinkSample reversed() const { return {to, from, latency, back, bandwidth}; }

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("from", self.from);
    visit("to", self.to);
    visit("latency", self.latency);
    visit("bandwidth", self.bandwidth);
    visit("back", self.back);
  }
};

class LinkNorm {
 public:
  explicit LinkNorm(const std::vector<LinkSample>& links);

  double bandwidth() const { return bandwidth_.value; }
  double latency() const { return 1 / speed_.value; }
  bool is_bandwidth_low(double rate) const {
    return rate < bandwidth_.floor(catalogue::SlowLink::bandwidth_deficit_share);
  }
  bool is_latency_high(const LinkSample& link) const {
    return 1 / link.latency < speed_.floor(1 - 1 / catalogue::SlowLink::latency_factor);
  }
  bool slow(const LinkSample& link) const {
    return is_bandwidth_low(link.get_min_bandwidth()) || is_latency_high(link);
  }
  // Smaller is worse.
  double health(const LinkSample& link) const;

 private:
  stats_detail::Norm bandwidth_;
  stats_detail::Norm speed_;
};

// A host whose links are all slow, or one slow link between hosts that are otherwise fine.
struct LinkSuspect {
  bool whole_host = false;
  std::vector<LinkSample> links;  // To measure again. A suspect host is `from` in each.
};

struct LinkSuspects {
  std::vector<LinkSuspect> suspects;  // Hosts, then links, the worst first.
  std::vector<LinkSample> healthy;    // The controls for the repeats.
  std::vector<LinkSample> slow_links;
  std::size_t slow_pairs = 0;

  LinkSuspects(const std::vector<LinkSample>& links, std::size_t hosts, const LinkNorm& norm);

 private:
  // While all pairs send at once, every link may be slow in one direction or the other.
  static std::vector<LinkSample> select_faster_half(std::vector<LinkSample> links,
                                                    const LinkNorm& norm);

  // Adds the hosts that are slow with nearly every partner, each with links to clearly better ones.
  std::vector<bool> add_suspect_hosts(const std::vector<std::vector<LinkSample>>& of_host,
                                      const LinkNorm& norm);
};

// `repeats` holds a suspect's repeat measurements, and `control` a healthy link's from the same
// time. It must be slow in every one, against both the survey and the control.
Findings diagnose_slow_link(bool whole_host, const std::vector<LinkSample>& repeats,
                            const LinkNorm& survey, const LinkNorm& control,
                            const std::vector<std::string>& hosts);

}  // namespace pintick::rules_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/cluster/slow_link.ipp"
#endif
