#pragma once

#include <algorithm>
#include <utility>

#include "pintick/base/text.hpp"
#include "pintick/doctor/link_survey.hpp"
#include "pintick/doctor/passes.hpp"
#include "pintick/doctor/round_robin.hpp"
#include "pintick/measure/scheduler.hpp"
#include "pintick/rules/cluster/repeated_links.hpp"
#include "pintick/rules/cluster/shared_switch.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::doctor_detail {

PINTICK_INLINE LinkSurvey::LinkSurvey(const Allocation& job, double seconds, int samples,
                                      std::vector<std::string> switches)
    : job_(job),
      switches_(std::move(switches)),
      seconds_(seconds),
      probe_seconds_(std::min(max_probe_seconds, probe_share * seconds)),
      samples_(samples),
      probe_(job.network->create_link_probe(*job.leaders)),
      back_probe_(job.network->create_link_probe(*job.leaders->split(0, -job.leaders->rank()))) {}

PINTICK_INLINE void LinkSurvey::run(std::size_t max_link_count, Report& report) {
  const Links links = job_.leaders->concatenate(measure_in_rounds(max_link_count));
  for (const rules_detail::LinkSample& link : links) {
    report.links.push_back({name(link.from), name(link.to), link.latency, link.get_min_bandwidth(),
                            link.bandwidth, link.back});
  }
  const auto hosts = static_cast<std::size_t>(job_.hosts);
  report.about.set("links",
                   text::format("%zu of %zu pairs", links.size(), hosts * (hosts - 1) / 2));
  if (!job_.should_stop(*job_.leaders)) report.add(judge(links));
}

PINTICK_INLINE rules_detail::LinkSample LinkSurvey::measure(int from, int to) {
  const int peer = rank_ == from ? to : from;
  const double latency = probe_->measure_latency(peer, probe_seconds_, samples_);
  const double up = probe_->measure_bandwidth(peer, probe_seconds_, samples_ / 2);
  const double down =
      back_probe_->measure_bandwidth(job_.hosts - 1 - peer, probe_seconds_, samples_ / 2);
  return {from, to, latency, from < to ? up : down, from < to ? down : up};
}

PINTICK_INLINE LinkSurvey::Links LinkSurvey::measure_in_rounds(std::size_t max_link_count) {
  const RoundRobin pairs(job_.hosts);
  const std::size_t rounds =
      std::min(static_cast<std::size_t>(pairs.rounds()),
               std::max(min_rounds, max_link_count / static_cast<std::size_t>(job_.hosts / 2)));
  Links local;
  for (std::size_t round = 0; round < rounds; ++round) {
    const bool late = get_max_elapsed_seconds() > rounds_share * seconds_;
    if ((late && round >= min_rounds) || job_.should_stop(*job_.leaders)) break;
    const int peer = pairs.peer(rank_, static_cast<int>(round));
    if (peer < 0) continue;
    const rules_detail::LinkSample link = measure(std::min(rank_, peer), std::max(rank_, peer));
    if (rank_ < peer) local.push_back(link);
  }
  return local;
}

PINTICK_INLINE Findings LinkSurvey::judge(const Links& links) {
  const rules_detail::LinkNorm norm(links);
  const rules_detail::LinkSuspects found(links, job_.host_names.size(), norm);
  const std::size_t suspects =
      job_.leaders->broadcast(rules_detail::count_suspects_to_repeat(found, links.size()));
  std::vector<Findings> repeated;
  for (std::size_t suspect = 0; suspect < suspects; ++suspect) {
    if (suspect >= min_suspects && get_max_elapsed_seconds() >= seconds_) break;
    const std::optional<Findings> confirmed = repeat(found, suspect, norm);
    if (!confirmed) break;
    if (job_.is_root()) repeated.push_back(*confirmed);
  }
  Findings findings = rules_detail::diagnose_repeated_links(found, links.size(), repeated);
  rules_detail::annotate_shared_switch(
      findings, rules_detail::select_confirmed_links(found, links.size(), repeated), switches_);
  return findings;
}

PINTICK_INLINE std::optional<Findings> LinkSurvey::repeat(const rules_detail::LinkSuspects& found,
                                                          std::size_t suspect,
                                                          const rules_detail::LinkNorm& norm) {
  Links again;
  Links control;
  if (job_.is_root()) {
    again = cycle(found.suspects[suspect].links, 0, repeat_passes * suspect_points);
    control = cycle(found.healthy, suspect * repeat_passes, repeat_passes);
  }
  again = job_.leaders->broadcast(again);
  control = job_.leaders->broadcast(control);

  auto next_again = again.begin();
  auto next_control = control.begin();
  Passes passes(job_, *job_.leaders, suspect_points + 1, Interleaving::whole_passes,
                [&](std::size_t point) {
                  measure_alone(point < suspect_points ? *next_again++ : *next_control++);
                });
  if (!passes.take(repeat_passes)) return std::nullopt;
  if (!job_.is_root()) return Findings{};
  return rules_detail::diagnose_slow_link(found.suspects[suspect].whole_host, again, norm,
                                          rules_detail::LinkNorm(control), job_.host_names);
}

PINTICK_INLINE LinkSurvey::Links LinkSurvey::cycle(const Links& links, std::size_t first,
                                                   std::size_t count) {
  Links chosen;
  for (std::size_t i = first; i < first + count; ++i) chosen.push_back(links[i % links.size()]);
  return chosen;
}

PINTICK_INLINE void LinkSurvey::measure_alone(rules_detail::LinkSample& link) {
  if (rank_ == link.from || rank_ == link.to) link = measure(link.from, link.to);
  job_.leaders->sleeping_barrier();
  link = job_.leaders->broadcast(link, link.from);
}

}  // namespace pintick::doctor_detail
PINTICK_DETAIL_END_UNTIMED
