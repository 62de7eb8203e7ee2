#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "html/figures.hpp"
#include "html/placed_hosts.hpp"
#include "pintick/base/text.hpp"
#include "pintick/catalogue/placement.hpp"
#include "support/format.hpp"

// Where the threads ran on one host, with its caches and devices.
namespace pintick::tools::html {

// Steps of the golden ratio never repeat a hue, and keep neighbours far apart. Red is for faults.
inline std::string make_rank_style(const PlacedRank& rank) {
  const double turn = std::fmod(0.6 + 0.618034 * static_cast<double>(rank.order), 1);
  return tools::format(" style=\"--hue:{:.1f}\"", 30 + 290 * turn);
}

inline std::string render_rank_swatch(const PlacedRank& rank) {
  return render_element("i", "class=\"rank\"" + make_rank_style(rank), "");
}

class CpuMap {
 public:
  // `marks` are the placement findings about this host.
  CpuMap(const Figures& figures, const PlacedHost& host, const Marks& marks)
      : figures_(figures), host_(host), marks_(marks), uses_(count_cpu_uses(host)) {
    if (host.layout) cpus_ = host.layout->cpus;
    // Without a layout, only the CPUs in use are known.
    for (const auto& entry : uses_) {
      if (!host.layout) cpus_.push_back({entry.first, entry.first, -1, -1, -1});
    }
    std::vector<int> ids;
    for (const Cpu& cpu : cpus_) ids.push_back(cpu.id);
    allowed_ = find_allowed_cpus(host, CpuSet(ids));
    for (const auto& entry : host.ranks) {
      if (!entry.second.gpu.empty())
        gpu_users_[text::lower(entry.second.pci)].push_back(entry.first);
    }
  }

  std::string str() {
    // Package and NUMA node, then L3 cache, then core.
    std::map<std::pair<int, int>, std::map<int, std::map<int, std::string>>> domains;
    std::map<int, std::pair<int, int>> domain_by_cpu;
    bool hybrid = false;
    for (const Cpu& cpu : cpus_) {
      domain_by_cpu[cpu.id] = {cpu.package, cpu.numa};
      domains[domain_by_cpu[cpu.id]][cpu.l3][cpu.core] += box(cpu);
      hybrid = hybrid || cpu.kind > 0;
    }
    std::map<std::pair<int, int>, std::string> beside;
    std::string elsewhere;
    const auto place = [&](const Device& device, const std::string& chip) {
      const auto home = device.cpus.empty() || device.cpus.size() >= cpus_.size()
                            ? domain_by_cpu.end()
                            : domain_by_cpu.find(device.cpus.front());
      (home == domain_by_cpu.end() ? elsewhere : beside[home->second]) += chip;
    };
    if (host_.layout) {
      for (const Device& gpu : host_.layout->gpus) place(gpu, render_gpu_chip(gpu));
      for (const Device& nic : host_.layout->nics) place(nic, render_nic_chip(nic));
    }
    // The driver may show GPUs that the topology lacks.
    while (!gpu_users_.empty()) elsewhere += render_gpu_chip({"", gpu_users_.begin()->first});

    std::string out;
    bool caches = false;
    for (const auto& [domain, l3s] : domains) {
      std::string boxes;
      for (const auto& [l3, cores] : l3s) {
        std::string columns;
        for (const auto& core : cores) columns += render_element("span", "", core.second);
        boxes += render_with_class("div", l3 < 0 ? "cores" : "cores cache", columns);
        caches = caches || l3 >= 0;
      }
      const std::string name =
          tools::format("package {}{}", domain.first,
                        domain.second < 0 ? "" : ", NUMA node " + std::to_string(domain.second));
      out += render_with_class("div", "domain",
                               (domain.first < 0 ? "" : render_text_element("small", name)) +
                                   render_with_class("div", "caches", boxes) +
                                   devices(beside[domain]));
    }
    return render_with_class("div", "cpus", out) + devices(elsewhere) + render_legend() +
           render_remark(tools::format(
               "A column is a core. The large number is the {} and the small one the CPU.{}{}",
               host_.ranks.size() > 1 ? "rank" : "thread",
               caches ? " A rounded frame is an L3 cache." : "",
               hybrid ? " A CPU in italics is on a slower core." : ""));
  }

 private:
  struct State {
    const char* name;  // Its class.
    const char* sign;
    const char* words;
  };
  static constexpr State unused{"free", "·", "free"};
  static constexpr State forbidden{"forbidden", "×", "not allowed to the job"};
  static constexpr State is_ambiguous{"free doubtful", "?", "perhaps another job's"};
  static constexpr State shared{"shared", "~", "open to several ranks"};
  static constexpr State crowded{"crowded", "!", "more threads than CPUs"};
  static constexpr State team{"team", "*", "open to several threads"};
  static constexpr State loose{"rank loose", "", "dashed: the thread may move"};

  static std::string devices(const std::string& chips) {
    return chips.empty() ? "" : render_with_class("div", "devices", chips);
  }

  const State* get_idle_state(int cpu) const {
    if (allowed_.known.contains(cpu)) return &unused;
    return allowed_.possible.contains(cpu) ? &is_ambiguous : &forbidden;
  }

  std::string box(const Cpu& cpu) {
    const auto found = uses_.find(cpu.id);
    const CpuUse use = found == uses_.end() ? CpuUse() : found->second;
    const bool one_rank = host_.ranks.size() == 1;
    const State* state = !use.owner    ? get_idle_state(cpu.id)
                         : use.crowded ? &crowded
                         : use.shared  ? &shared
                         : one_rank && use.may_run > 1 && use.owner->cpus.size() > 1 ? &team
                         : use.owner->cpus.size() > 1                                ? &loose
                                                                                     : nullptr;
    if (state) states_[state->name] = state;
    std::string sign = state ? state->sign : "";
    std::string style;
    std::string tip = state ? state->words : "";
    if (use.owner) {
      const ThreadPlace& owner = *use.owner;
      tip = tools::format("rank {} thread {}{}", owner.rank, owner.thread,
                          use.may_run > 1 ? tools::format(" and {} more", use.may_run - 1) : "");
      if (sign.empty()) {
        sign = std::to_string(one_rank ? owner.thread : owner.rank);
        style = make_rank_style(host_.ranks.at(owner.rank));
      }
    }
    return render_element(
        "b",
        tools::format("class=\"{}\" title=\"CPU {}: {}\"{}", state ? state->name : "rank", cpu.id,
                      tip, style),
        sign + render_with_class("small", cpu.kind > 0 ? "slower" : "", std::to_string(cpu.id)));
  }

  std::string render_chip(const std::string& name, const Device& device,
                          const std::vector<int>& users, const std::string& nobody,
                          const Marks& marks) const {
    std::string ranks;
    for (const int rank : users)
      ranks += tools::format(" {}{}", render_rank_swatch(host_.ranks.at(rank)), rank);
    return render_with_class(
        "div", figures_.is_warning(marks) ? "device blamed" : "device",
        tools::format("{}{}<br>{}{}", render_text_element("strong", name),
                      figures_.render_badges(marks),
                      users.empty() ? nobody : (users.size() == 1 ? "rank" : "ranks") + ranks,
                      device.cpus.empty()
                          ? ""
                          : render_text_element("small", "beside CPUs " + device.cpus.str())));
  }

  Marks select_marks(bool applies, const char* id) const {
    Marks kept;
    for (const std::size_t i : marks_) {
      if (applies && figures_.report.findings[i].id == id) kept.push_back(i);
    }
    return kept;
  }

  bool is_far(const Device& device, const std::vector<int>& users) const {
    return !device.cpus.empty() && std::ranges::any_of(users, [&](int rank) {
      return (host_.ranks.at(rank).cpus & device.cpus).empty();
    });
  }

  // Each GPU's users are drawn once.
  std::string render_gpu_chip(const Device& gpu) {
    const std::vector<int> users = gpu_users_[text::lower(gpu.pci)];
    gpu_users_.erase(text::lower(gpu.pci));
    return render_chip("GPU " + gpu.pci, gpu, users, "no rank is known to use it",
                       joined(select_marks(users.size() > 1, catalogue::GpuShared::id),
                              select_marks(is_far(gpu, users), catalogue::GpuFar::id)));
  }

  std::string render_nic_chip(const Device& nic) const {
    std::vector<int> users;
    for (const auto& [id, rank] : host_.ranks) {
      const std::string own = rank.threads[0]->nic.value_or("");
      if (own.substr(0, own.find(':')) == nic.name) users.push_back(id);
    }
    return render_chip(nic.name, nic, users, "network adapter",
                       select_marks(is_far(nic, users), catalogue::NicFar::id));
  }

  std::string render_legend() const {
    std::string entries;
    for (const auto& [name, state] : states_) {
      entries +=
          state == &loose
              ? render_text_element("span", state->words)
              : render_element("span", "",
                               render_with_class("b", name, state->sign) + ' ' + state->words);
    }
    return key(entries);
  }

  const Figures& figures_;
  const PlacedHost& host_;
  const Marks& marks_;
  std::map<int, CpuUse> uses_;
  std::vector<Cpu> cpus_;
  AllowedCpus allowed_;
  std::map<std::string, std::vector<int>> gpu_users_;  // By address.
  std::map<std::string, const State*> states_;         // Those that are drawn.
};

}  // namespace pintick::tools::html
