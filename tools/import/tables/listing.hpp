#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "import/limits.hpp"
#include "import/tables/columns.hpp"
#include "import/tables/listing_findings.hpp"
#include "import/tables/listing_lines.hpp"
#include "import/text/lines.hpp"
#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"
#include "pintick/catalogue/reading.hpp"
#include "support/format.hpp"
#include "support/strings.hpp"

// Gathers the lines of a placement listing into a placement.
namespace pintick::tools::read {

class ListingReader {
 public:
  // Whether the line was part of a listing.
  bool take(const RawLine& raw, const Line& stripped) {
    if (!contains_any(raw.text, {"ffinity", "FFINITY", "ound", "OUND", "evel", "EVEL", "maps to",
                                 "hostname"}))
      return false;
    if (!error_.empty()) return false;
    const std::string line = normalise_characters(raw.text);
    const std::string lower = text::lower(line);
    try {
      if (const auto cpu = parse_cpu_mapping(lower)) {
        mapped_[cpu->id] = *cpu;
        return true;
      }
      if (take_host_name(line, lower)) return true;
      std::optional<ListedThread> listed = parse_open_mpi_binding(line, lower);
      if (!listed) listed = parse_keyed_thread(line, lower);
      if (!listed) return false;
      // The label of `srun --label`, or the tag of `mpirun --tag-output`.
      if (!listed->rank) {
        const std::optional<int> label = parse_rank_prefix(line, stripped);
        if (label) labels_.insert(*label);
        if (labels_.size() == 1) add(without_labels_, *listed, raw.number);
        listed->rank = label;
      }
      Listing& listing = listings_[listed->kind];
      add(listing, std::move(*listed), raw.number);
    } catch (const Error& error) {
      error_ = make_line_error(raw.number, error.what()).what();
    }
    return true;
  }

  void add_to(Report& report) const {
    // It must not cost the tables beside it.
    if (!error_.empty()) {
      report.findings.push_back(
          catalogue::UnreadTable::note("A placement listing is not read: " + error_ + '.',
                                       "Correct that line, or leave it out."));
    }
    if (listings_.empty() || !error_.empty()) return;
    const Listing& listing = select_listing();
    std::map<Owner, int> numbers;  // Processes without a rank count in the order of their lines.
    std::map<Owner, int> thread_counts;
    std::map<std::string, HostCpus> hosts;
    ListingFacts facts;
    const bool ranked = std::ranges::all_of(
        listing.threads, [](const ListedThread& listed) { return listed.rank.has_value(); });
    for (const ListedThread& listed : listing.threads) {
      const Owner owner = get_owner(listed);
      const int number = numbers.emplace(owner, static_cast<int>(numbers.size())).first->second;
      const int next = thread_counts[owner]++;
      const auto named = host_names_.find(listed.host);
      ThreadPlace place{ranked ? *listed.rank : number,
                        is_whole_number(listed.thread) ? std::stoi(listed.thread) : next,
                        named == host_names_.end() ? listed.host : named->second, listed.cpus};
      HostCpus& host = hosts[place.host];
      for (const Cpu& cpu : listed.machine) host.cpus[cpu.id] = cpu;
      host.whole = host.whole || listed.whole_machine;
      facts.launcher = listed.launcher;
      facts.owners_known = facts.owners_known && (listed.rank || !listed.pid.empty());
      report.placement.push_back(std::move(place));
    }
    if (!ranked) facts.sequential_hosts = find_sequential_hosts(report.placement);
    std::stable_sort(report.placement.begin(), report.placement.end(),
                     [](const ThreadPlace& a, const ThreadPlace& b) {
                       return std::tie(a.rank, a.thread) < std::tie(b.rank, b.thread);
                     });
    add_layouts(hosts, listings_.rbegin()->first != ListingKind::launcher, report, facts);
    report.add(diagnose_listing(report, facts));
    if (!facts.launcher.empty())
      report.about.title =
          "Open MPI's bindings. It counts CPUs in its own order, not the kernel's.";
    if (listing.repeated_at > 0) {
      report.findings.push_back(catalogue::NotShown::note(
          tools::format("Another placement listing starts at line {}, and only the first is shown.",
                        listing.repeated_at),
          "Report each run's listing alone."));
    }
  }

 private:
  using Owner = std::tuple<std::string, int, std::string>;
  struct Listing {
    std::vector<ListedThread> threads;
    std::map<std::pair<Owner, std::string>, std::size_t> index;
    std::size_t repeated_at = 0;
  };
  struct HostCpus {
    std::map<int, Cpu> cpus;
    bool whole = false;
  };

  // One label on several processes is that of the script that started them, and no rank.
  const Listing& select_listing() const {
    const auto& [kind, listing] = *listings_.rbegin();
    const bool label_hides_processes = kind == ListingKind::openmp && labels_.size() == 1 &&
                                       without_labels_.threads.size() > listing.threads.size();
    return label_hides_processes ? without_labels_ : listing;
  }

  static Owner get_owner(const ListedThread& listed) {
    return listed.rank ? Owner{"", *listed.rank, ""} : Owner{listed.host, -1, listed.pid};
  }

  static std::optional<int> parse_rank_prefix(const std::string& line, const Line& stripped) {
    const auto words = split_tokens(std::string_view(line).substr(0, line.find("]<std")), "[,@");
    const bool tagged = line.contains("]<std") && !words.empty();
    const auto label = split_tokens(line, " \t>");
    std::string rank = tagged ? words.back() : stripped.label;
    if (!tagged && label[0].back() == ':') rank = label[0].substr(0, label[0].size() - 1);
    return is_whole_number(rank) ? std::optional(std::stoi(rank)) : std::nullopt;
  }

  // One form of xthi numbers the hosts, and names them in lines like "Node 0, hostname nid001".
  bool take_host_name(const std::string& line, const std::string& lower) {
    if (!lower.contains("hostname") || lower.contains("affinity")) return false;
    const KeyedWords words(line);
    if (words.after({"node"}).empty()) return false;
    host_names_[words.after({"node"})] = words.after({"hostname"}, false);
    return true;
  }

  void add(Listing& listing, ListedThread listed, std::size_t line) {
    if (listed.thread.empty() && listed.kind != ListingKind::launcher) return;
    if (listing.repeated_at > 0) return;
    cpus_ += listed.cpus.size() + listed.machine.size();
    check_limit(cpus_, max_listed_cpus, "CPUs in all masks together");
    const auto [entry, added] =
        listing.index.try_emplace({get_owner(listed), listed.thread}, listing.threads.size());
    check_limit(listing.index.size(), max_listed_threads, "threads");
    if (added) {
      listing.threads.push_back(std::move(listed));
    } else if (listed.kind == ListingKind::openmp) {
      listing.threads[entry->second] = std::move(listed);  // A runtime prints each change.
    } else if (listed.cpus != listing.threads[entry->second].cpus) {
      listing.repeated_at = line;
    }
  }

  // A CPU that the listing does not locate has the package -1, and stands for itself.
  void add_layouts(std::map<std::string, HostCpus>& hosts, bool kernel_numbers, Report& report,
                   ListingFacts& facts) const {
    std::map<std::string, std::set<int>> used;
    for (const ThreadPlace& place : report.placement)
      used[place.host].insert(place.cpus.begin(), place.cpus.end());
    std::map<std::string, std::size_t> alike;
    std::size_t all_cpus = 0;
    for (auto& [name, host] : hosts) {
      if (kernel_numbers) host.cpus = mapped_;
      bool located = host.whole || (kernel_numbers && !mapped_.empty());
      for (const int id : used[name]) {
        if (host.cpus.emplace(id, Cpu{id, id, -1, -1, -1, 0, id}).second) located = false;
      }
      check_limit(all_cpus += host.cpus.size(), max_listed_cpus, "CPUs in all masks together");
      std::map<std::pair<int, int>, int> cores;
      for (const auto& [id, cpu] : host.cpus) cores[{cpu.package, cpu.core}] = 0;
      int count = 0;
      for (auto& core : cores) core.second = count++;
      Layout layout;
      std::string shape;
      for (const auto& [id, cpu] : host.cpus) {
        layout.cpus.push_back(cpu);
        layout.cpus.back().core = cores[{cpu.package, cpu.core}];
        shape += tools::format("{} {} {},", id, cpu.package, cpu.core);
      }
      if (layout.cpus.empty()) continue;
      const auto [entry, added] = alike.try_emplace(shape, report.layouts.size());
      if (added) report.layouts.push_back(std::move(layout));
      report.layouts[entry->second].hosts.push_back(name);
      facts.cores_known = facts.cores_known && located;
    }
  }

  std::map<ListingKind, Listing> listings_;
  std::set<int> labels_;
  Listing without_labels_;
  std::map<int, Cpu> mapped_;
  std::map<std::string, std::string> host_names_;
  std::size_t cpus_ = 0;
  std::string error_;
};

}  // namespace pintick::tools::read
