#pragma once

#include <algorithm>

#include "pintick/base/table.hpp"
#include "pintick/report/cpu_map.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::report_detail {

PINTICK_INLINE CpuMap::CpuMap(const topology_detail::HostView& host, bool colour)
    : colour_(colour), by_rank_(host.ranks.size() > 1) {
  std::vector<topology_detail::SortKey> keys;
  for (const Cpu& cpu : host.cpus) {
    keys.push_back({{cpu.package, cpu.numa, cpu.kind, cpu.l3, cpu.core, cpu.id}, keys.size()});
    hybrid_ = hybrid_ || cpu.kind > 0;
  }
  cpus_ = topology_detail::sorted_by(host.cpus, keys);
  ids_ = topology_detail::ids_of(cpus_);
  cells_.resize(ids_.size());
  // Threads with the smallest masks come first.
  std::vector<const ThreadPlace*> threads;
  keys.clear();
  for (const topology_detail::RankView& rank : host.ranks) {
    for (const ThreadPlace* thread : rank.working) {
      keys.push_back({{static_cast<int>(thread->cpus.size())}, threads.size()});
      threads.push_back(thread);
    }
  }
  std::sort(keys.begin(), keys.end());
  for (const topology_detail::SortKey& key : keys) occupy(*threads[key.index]);
  for (const int id : ids_) {
    Cell& cell = cells_[index_of(id)];
    cell.text = cell.load > 1.001          ? "!"
                : cell.shared              ? "~"
                : cell.load > 0            ? std::to_string(cell.owner)
                : host.cpuset.contains(id) ? "."
                                           : "x";
    width_ = std::max({width_, cell.text.size() + 1, std::to_string(id).size() + 1});
  }
}

PINTICK_INLINE std::string CpuMap::str() const {
  std::string out;
  for (const topology_detail::Cpus& package : topology_detail::runs(
           cpus_, topology_detail::Level::package, topology_detail::Level::package)) {
    for (const topology_detail::Cpus& node : topology_detail::runs(
             package, topology_detail::Level::numa, topology_detail::Level::numa)) {
      for (const topology_detail::Cpus& kind :
           topology_detail::runs(node, topology_detail::Level::kind))
        out += format_heading(kind.front()) + draw(kind);
    }
  }
  return out + format_legend();
}

PINTICK_INLINE std::size_t CpuMap::index_of(int id) const {
  return static_cast<std::size_t>(std::ranges::lower_bound(ids_, id) - ids_.begin());
}

PINTICK_INLINE void CpuMap::occupy(const ThreadPlace& thread) {
  const int owner = by_rank_ ? thread.rank : thread.thread;
  std::vector<std::size_t> taken;
  for (const int id : thread.cpus& ids_) taken.push_back(index_of(id));
  if (taken.empty()) return;
  const double weight = static_cast<double>(taken.size()) / static_cast<double>(thread.cpus.size());
  double level = 0;
  for (std::size_t before = 0; before != taken.size();) {
    before = taken.size();
    level = weight;
    for (const std::size_t index : taken) level += cells_[index].load;
    level /= static_cast<double>(before);
    const auto full = [&](std::size_t index) { return cells_[index].load > level - rounding; };
    std::erase_if(taken, full);
  }
  for (const std::size_t index : taken) {
    Cell& cell = cells_[index];
    cell.shared = cell.shared || (cell.load > 0 && cell.owner != owner);
    cell.owner = owner;
    cell.load = level;
  }
}

PINTICK_INLINE std::string CpuMap::format_heading(const Cpu& cpu) const {
  if (cpu.package < 0) return "  the CPUs that were listed\n";
  return "  package " + std::to_string(cpu.package) +
         (cpu.numa < 0 ? "" : ", NUMA node " + std::to_string(cpu.numa)) +
         (!hybrid_        ? ""
          : cpu.kind == 0 ? ", fast cores"
                          : ", slower cores") +
         '\n';
}

PINTICK_INLINE std::string CpuMap::pad_left(const std::string& text, std::size_t width) {
  return std::string(width - std::min(width, text.size()), ' ') + text;
}

PINTICK_INLINE std::string CpuMap::format_cell(int id) const {
  const Cell& cell = cells_[index_of(id)];
  const std::string text = pad_left(cell.text, width_);
  if (!colour_) return text;
  const char* owners[] = {"1;32", "1;34", "1;35", "1;36"};
  const char* code = cell.text == "!" ? "1;31"
                     : cell.shared    ? "33"
                     : cell.load > 0  ? owners[by_rank_ ? cell.owner & 3 : 0]
                                      : "2";
  return "\033[" + (code + ('m' + text)) + "\033[0m";
}

PINTICK_INLINE std::string CpuMap::draw(const topology_detail::Cpus& domain) const {
  std::string out;
  std::vector<topology_detail::Cpus> line;
  std::size_t used = label_width;
  const auto break_line_if_full = [&](std::size_t needed) {
    if (line.empty() || used + needed <= columns) return;
    out += draw_line(line);
    line.clear();
    used = label_width;
  };
  const std::size_t max_cores_per_line = std::max<std::size_t>((columns - label_width) / width_, 1);
  for (const topology_detail::Cpus& cache :
       topology_detail::runs(domain, topology_detail::Level::l3)) {
    const std::vector<topology_detail::Cpus> cores =
        topology_detail::runs(cache, topology_detail::Level::core);
    const std::size_t lines = (cores.size() + max_cores_per_line - 1) / max_cores_per_line;
    const std::size_t per_line = (cores.size() + lines - 1) / lines;
    for (std::size_t i = 0; i < cores.size(); ++i) {
      if (i % per_line == 0) break_line_if_full(i == 0 ? 2 + per_line * width_ : columns);
      used += width_ + (i == 0 && !line.empty() ? 2 : 0);
      line.push_back(cores[i]);
    }
  }
  return out + draw_line(line);
}

PINTICK_INLINE std::string CpuMap::draw_line(
    const std::vector<topology_detail::Cpus>& cores) const {
  std::string out;
  for (std::size_t sibling_index = 0;; ++sibling_index) {
    std::string names;
    std::string cells;
    CpuSet offsets;
    for (std::size_t i = 0; i < cores.size(); ++i) {
      const topology_detail::Cpus& core = cores[i];
      const std::string gap = i > 0 && core[0].l3 != cores[i - 1][0].l3 ? " |" : "";
      const bool present = sibling_index < core.size();
      names += gap + pad_left(present ? std::to_string(core[sibling_index].id) : "", width_);
      cells += gap + (present ? format_cell(core[sibling_index].id) : pad_left("", width_));
      if (present) offsets.insert(core[sibling_index].id - core[0].id);
    }
    if (offsets.empty()) return out;
    const bool named = sibling_index == 0 || offsets.size() > 1;
    if (named) out += pad_left("CPU", label_width - 1) + ' ' + names + '\n';
    const std::string offset = named ? "" : '+' + std::to_string(offsets.front());
    out += pad_left(offset, label_width - 1) + ' ' + cells + '\n';
  }
}

PINTICK_INLINE std::string CpuMap::format_legend() const {
  std::string out = by_rank_ ? "  numbers are ranks" : "  numbers are threads";
  const char* marks[][2] = {
      {".", "free"}, {"x", "not allowed"}, {"~", "shared"}, {"!", "overloaded"}};
  for (const auto& mark : marks) {
    bool seen = false;
    for (const Cell& cell : cells_) seen = seen || cell.text == mark[0];
    if (seen) out += "  " + (mark[0] + (' ' + std::string(mark[1])));
  }
  return out + (topology_detail::domains_of(cpus_, topology_detail::Level::l3).size() >
                        topology_detail::domains_of(cpus_, topology_detail::Level::package).size()
                    ? "  | L3\n"
                    : "\n");
}

}  // namespace pintick::report_detail
PINTICK_DETAIL_END_UNTIMED
