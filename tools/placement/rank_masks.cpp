#include "placement/rank_masks.hpp"

#include <algorithm>

#include "placement/domains.hpp"

namespace pintick::tools {
namespace {

using Masks = std::vector<CpuSet>;

// The masks that launchers hand out in turn: whole domains, or runs of so many cores or CPUs.
class MaskPatterns {
 public:
  MaskPatterns(const Machine& machine, CpuSet offered, std::size_t ranks)
      : machine_(machine), own_(machine.allowed), offered_(std::move(offered)), ranks_(ranks) {
    for (const Domain domain : {&Cpu::package, &Cpu::numa, &Cpu::l3, &Cpu::core}) {
      if (expand_to_domains(machine, offered_, own_, domain) != own_) continue;
      if (list_domains(machine, own_, domain).size() == 1) domain_ = domain;
      whole_cores_ = domain == &Cpu::core;
    }
  }

  // So many ranks in a row on each domain, and then round again.
  Masks in_rows(int row) const {
    if (!domain_) return {};
    Masks turns;
    const Masks units = count_units(offered_);
    for (std::size_t i = 0; i < units.size(); ++i) {
      auto length = static_cast<std::size_t>(row);
      if (row == LaunchBinding::row_of_cores) length = count_cores(machine_, units[i]);
      if (row == LaunchBinding::row_of_cpus) length = units[i].size();
      if (row == LaunchBinding::even_rows) length = (ranks_ + units.size() - 1 - i) / units.size();
      turns.insert(turns.end(), std::min(length, ranks_), units[i]);
    }
    return make_round_robin_masks(turns);
  }

  // In all of these, ranks share a mask only if they are a whole round apart.
  std::vector<Masks> usual() const {
    std::vector<Masks> patterns{make_round_robin_masks(count_units(offered_))};
    for (const Domain outer : {&Cpu::package, &Cpu::numa, &Cpu::l3}) {
      std::vector<Masks> groups;
      for (const CpuSet& cpus : list_domains(machine_, offered_, outer))
        groups.push_back(count_units(cpus));
      patterns.push_back(make_round_robin_masks(alternating(groups)));
      patterns.push_back(is_equally_filled(groups));
    }
    if (!domain_) patterns.push_back(make_round_robin_masks(make_consecutive_masks()));
    // Runs of cores start again only if there are too few, and then no pattern can be trusted.
    if (!domain_) {
      for (Masks& masks : patterns) {
        if (masks.size() > 1 && std::count(masks.begin(), masks.end(), masks.front()) > 1)
          masks.clear();
      }
    }
    return patterns;
  }

 private:
  Masks count_units(const CpuSet& cpus) const {
    if (domain_) return list_domains(machine_, cpus, domain_);
    const std::size_t length = whole_cores_ ? count_cores(machine_, own_) : own_.size();
    const Masks parts = list_domains(machine_, cpus, whole_cores_ ? &Cpu::core : &Cpu::id);
    Masks runs(parts.size() / length);
    for (std::size_t i = 0; i < runs.size() * length; ++i)
      runs[i / length] = runs[i / length] | parts[i];
    return runs;
  }

  // PALS counts CPUs by the system's numbers, in which a core's threads are often far apart.
  Masks make_consecutive_masks() const {
    Masks runs(offered_.size() / own_.size());
    std::size_t next = 0;
    for (const int id : offered_) {
      if (next < runs.size() * own_.size()) runs[next++ / own_.size()].insert(id);
    }
    return runs;
  }

  Masks make_round_robin_masks(const Masks& turns) const {
    Masks masks;
    while (!turns.empty() && masks.size() < ranks_)
      masks.push_back(turns[masks.size() % turns.size()]);
    return masks;
  }

  static Masks alternating(const std::vector<Masks>& groups) {
    Masks turns;
    for (std::size_t round = 0, before = 1; turns.size() != before; ++round) {
      before = turns.size();
      for (const Masks& group : groups) {
        if (round < group.size()) turns.push_back(group[round]);
      }
    }
    return turns;
  }

  Masks is_equally_filled(const std::vector<Masks>& groups) const {
    const std::size_t each = (ranks_ + groups.size() - 1) / groups.size();
    Masks masks;
    for (std::size_t rank = 0; rank < ranks_; ++rank) {
      if (groups[rank / each].size() < each) return {};
      masks.push_back(groups[rank / each][rank % each]);
    }
    return masks;
  }

  const Machine& machine_;
  const CpuSet& own_;
  CpuSet offered_;
  std::size_t ranks_;
  Domain domain_ = nullptr;  // The smallest of which the rank's mask is a whole one, if any.
  bool whole_cores_ = false;
};

// A control group may have trimmed the listed masks, and may hold this rank's CPUs alone.
Masks make_listed_masks(const Machine& machine, const LaunchBinding& binding, std::size_t ranks) {
  Masks masks;
  for (std::size_t rank = 0; !binding.listed.empty() && rank < ranks; ++rank) {
    const CpuSet& listed = binding.listed[rank % binding.listed.size()];
    const CpuSet trimmed = listed & machine.cpuset;
    masks.push_back(trimmed.empty() ? listed : trimmed);
  }
  return masks;
}

}  // namespace

bool RankMasks::shared() const {
  return std::ranges::count_if(
             masks, [&](const CpuSet& mask) { return !(mask & masks[rank]).empty(); }) > 1;
}

CpuSet get_job_cpus(const Machine& machine, const LaunchBinding& binding) {
  CpuSet cpus = binding.job_mask;
  for (const CpuSet& mask : binding.listed) cpus = cpus | mask;
  return (cpus & machine.cpuset) | machine.allowed;
}

std::optional<RankMasks> infer_rank_masks(const Machine& machine, const Launch& started,
                                          const LaunchBinding& binding) {
  using Stated = LaunchBinding::Masks;
  const auto rank = static_cast<std::size_t>(started.local_rank);
  const auto ranks = static_cast<std::size_t>(started.local_size);
  const CpuSet& own = machine.allowed;
  const RankMasks all_shared{Masks(ranks, own), rank};
  const RankMasks alone{{own}, 0};
  if (ranks == 1 || binding.masks == Stated::shared) return all_shared;

  const Masks listed = make_listed_masks(machine, binding, ranks);
  if (!listed.empty() && listed[rank] == own && binding.masks != Stated::own)
    return RankMasks{listed, rank};

  const CpuSet launcher = binding.job_mask & machine.cpuset;
  const CpuSet offered = launcher.contains(own) ? launcher : machine.cpuset;
  const bool inherited = own == offered || (binding.masks == Stated::unbound && launcher.empty());
  if (inherited && binding.masks != Stated::own) return all_shared;

  const bool apart = binding.masks == Stated::own ||
                     (binding.masks == Stated::apart && own.size() * ranks <= offered.size());
  const MaskPatterns patterns(machine, offered, ranks);
  const Masks rows = binding.masks == Stated::in_rows ? patterns.in_rows(binding.row) : Masks{};
  if (!rows.empty() && rows[rank] == own) return RankMasks{rows, rank, false};
  for (const Masks& masks : patterns.usual()) {
    if (masks.empty() || masks[rank] != own) continue;
    const RankMasks fitting{masks, rank, apart};
    // A rank that is out of its row cannot know which slots the others of its mask have taken.
    if (fitting.shared() ? !apart && rows.empty() : true) return fitting;
  }
  // One CPU leaves nothing to decide.
  if (apart || own.size() == 1) return alone;
  return std::nullopt;
}

}  // namespace pintick::tools
