#include "tune/candidates.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"
#include "pintick/placement/named_policy.hpp"
#include "pintick/placement/plan.hpp"
#include "placement/domains.hpp"
#include "support/format.hpp"
#include "tune/search.hpp"

namespace pintick::tools::tune {
namespace {

// Even at a minute each, more would not fit in a day's job.
constexpr std::size_t max_candidates = 1000;
constexpr const char* default_policy = "balanced";

void check_candidate_count(double count) {
  if (count <= max_candidates) return;
  throw Error(
      tools::format("that makes more than {} candidates; give shorter lists, or fix the layout "
                    "with --ranks and --threads",
                    max_candidates));
}

// A candidate without its parameters.
struct Shape {
  int ranks = 1;
  int threads = 1;
  std::string policy{};  // Empty for each of the user's, or else the default.
  bool exclude_os_core = false;
  // It tries out one idea, and so gets only the program's current parameters.
  bool variant = false;
};

struct NodeSize {
  CpuSet cpus;
  int cores = 1;
  int numa_cores = 1;
  int per_core = 1;  // Hardware threads.
  bool has_os_core = false;

  NodeSize(const Machine& node, const Restrictions& restrictions)
      : cpus(get_usable_cpus(node, restrictions)),
        cores(static_cast<int>(count_cores(node, cpus))),
        numa_cores(
            std::max(cores / static_cast<int>(list_domains(node, cpus, &Cpu::numa).size()), 1)),
        per_core(static_cast<int>(cpus.size()) / cores),
        has_os_core(cpus.contains(0) && cores > 1 && restrictions.os_cpus.empty()) {}
};

std::vector<Shape> derive_mpi_shapes(const NodeSize& node, int nodes) {
  std::vector<Shape> shapes;
  // Teams that tile a NUMA node, each at least twice the one before, and one that fills it.
  for (int threads = 1; threads < node.numa_cores; threads *= 2) {
    while (node.numa_cores % threads != 0) ++threads;
    shapes.push_back({nodes * (node.cores / threads), threads});
  }
  const int domains = nodes * (node.cores / node.numa_cores);
  shapes.push_back({domains, node.numa_cores});
  if (node.per_core > 1) {
    shapes.push_back({nodes * node.cores, node.per_core, "", false, true});
    shapes.push_back({nodes * node.cores * node.per_core, 1, "", false, true});
  }
  // Partly filled nodes leave each rank more memory, bandwidth and cache.
  for (const int ranks : {node.cores * 3 / 4, node.cores / 2}) {
    if (ranks > 0) shapes.push_back({nodes * ranks, 1, "", false, true});
  }
  for (const char* policy : {"compact", "scatter"}) {
    if (node.numa_cores >= 4) shapes.push_back({domains, node.numa_cores / 2, policy, false, true});
  }
  if (node.has_os_core) shapes.push_back({nodes * (node.cores - 1), 1, "", true, true});
  return shapes;
}

std::vector<Shape> derive_threaded_shapes(const NodeSize& node) {
  std::vector<Shape> shapes = {{1, static_cast<int>(node.cpus.size())}, {1, node.cores}};
  for (const int threads : {node.cores * 3 / 4, node.cores / 2, node.cores / 4}) {
    for (const char* policy : {"", "compact", "scatter"}) {
      if (threads > 0) shapes.push_back({1, threads, policy, false, true});
    }
  }
  if (node.has_os_core) shapes.push_back({1, node.cores - 1, "", true, true});
  return shapes;
}

// The first is the user's current one.
std::vector<Shape> list_shapes(const Request& request, const Allocation& allocation,
                               bool uses_mpi) {
  const NodeSize node(allocation.node, request.restrictions);
  const auto filling_ranks = [&](int threads) {
    return uses_mpi ? allocation.nodes * std::max(node.cores / threads, 1) : 1;
  };
  const int all_cpus = static_cast<int>(node.cpus.size());
  const int present_threads = allocation.threads > 0 ? allocation.threads : uses_mpi ? 1 : all_cpus;
  std::vector<Shape> shapes;
  if (request.ranks.empty() && request.threads.empty()) {
    shapes = uses_mpi ? derive_mpi_shapes(node, allocation.nodes) : derive_threaded_shapes(node);
    const bool asked = uses_mpi && allocation.ranks > 0;
    shapes.insert(shapes.begin(),
                  {asked ? allocation.ranks : filling_ranks(present_threads), present_threads});
  } else if (request.ranks.empty()) {
    for (const int threads : request.threads) shapes.push_back({filling_ranks(threads), threads});
  }
  check_candidate_count(static_cast<double>(request.ranks.size() * request.threads.size()));
  for (const int ranks : request.ranks) {
    const int filling = std::max(node.cores / allocation.ranks_per_node(ranks), 1);
    for (const int threads :
         request.threads.empty() ? std::vector{present_threads, filling} : request.threads)
      shapes.push_back({ranks, threads});
  }
  return shapes;
}

std::vector<Tags> list_combinations(const std::vector<Param>& params) {
  std::vector<Tags> all(1);
  for (const Param& param : params) {
    check_candidate_count(static_cast<double>(all.size() * param.values.size()));
    std::vector<Tags> longer;
    for (const Tags& earlier : all) {
      for (const std::string& value : param.values) {
        longer.push_back(earlier);
        longer.back().set(param.name, value);
      }
    }
    all = longer;
  }
  return all;
}

class CandidateBuilder {
 public:
  CandidateBuilder(const Request& request, const Allocation& allocation, const App& app,
                   int k_points)
      : request_(request),
        allocation_(allocation),
        app_(app),
        k_points_(k_points),
        combinations_(list_combinations(request.params)) {}

  void add(const Shape& shape, const std::string& policy) {
    Candidate layout{shape.ranks, shape.threads, policy, {}, shape.exclude_os_core};
    layout.cores = static_cast<int>(std::min(1.0 * shape.ranks * shape.threads, 1e9));
    try {
      if (!plan_layout(layout)) return;
    } catch (const Error& error) {
      if (found.all.empty()) throw;
      const std::string cause = error.what();
      if (!request_.ranks.empty() || !request_.threads.empty())
        exclude_candidate(layout, cause.substr(0, cause.find(';')));
      return;
    }
    const Division division{allocation_.ranks_per_node(shape.ranks), k_points_};
    for (const Tags& given : combinations_) {
      layout.params = given;
      std::vector<Tags> choices = app_.list_choices(layout, division);
      if (shape.variant) choices.resize(1);
      for (const Tags& params : choices) {
        layout.params = params;
        add_if_valid(layout, division);
      }
    }
  }

  Candidates found;

 private:
  // Counts the layout's cores. False if an earlier layout has the same CPUs under another name.
  bool plan_layout(Candidate& layout) {
    Restricted<NamedPolicy> policy{NamedPolicy(layout.policy), request_.restrictions};
    if (layout.exclude_os_core) policy.restrictions.os_cpus = {0};
    // The current setting is measured even if it is oversubscribed, since that is the gain to show.
    if (found.all.empty()) policy.restrictions.oversubscribe = true;
    const int per_node = allocation_.ranks_per_node(layout.ranks);
    const Plan planned = plan(allocation_.node, policy, Threads{layout.threads}, Ranks{per_node});
    std::vector<int> used;
    std::string masks = std::to_string(layout.ranks);
    for (const ThreadPlace& thread : planned.placement) {
      used.insert(used.end(), thread.cpus.begin(), thread.cpus.end());
      masks += tools::format(" {}:{}", thread.rank, thread.cpus.str());
    }
    const auto cores = static_cast<double>(count_cores(allocation_.node, CpuSet(used)));
    layout.cores = static_cast<int>(std::ceil(cores * layout.ranks / per_node));
    return masks_.insert(masks).second;
  }

  void add_if_valid(const Candidate& candidate, const Division& division) {
    const bool baseline = found.all.empty();
    // The baseline's own trial is what shows the k-points.
    const std::string fault =
        app_.check_candidate(candidate, baseline ? Division{division.ranks_per_node, 0} : division);
    if (!fault.empty() && baseline) {
      throw Error(tools::format(
          "the baseline, {}, cannot run: {}; put your present setting first in each list",
          format_candidate(candidate), fault));
    }
    if (!fault.empty()) return exclude_candidate(candidate, fault);
    for (const Candidate& earlier : found.all) {
      if (is_same_launch(earlier, candidate)) return;
    }
    found.all.push_back(candidate);
    check_candidate_count(static_cast<double>(found.all.size()));
  }

  void exclude_candidate(const Candidate& candidate, const std::string& cause) {
    const std::string entry = tools::format("{} ({})", format_candidate(candidate), cause);
    if (reasons_.insert(entry).second) found.excluded.push_back(entry);
  }

  const Request& request_;
  const Allocation& allocation_;
  const App& app_;
  int k_points_;
  std::vector<Tags> combinations_;
  std::set<std::string> masks_;
  std::set<std::string> reasons_;
};

}  // namespace

CpuSet get_usable_cpus(const Machine& node, const Restrictions& restrictions) {
  return plan(node, Restricted<NamedPolicy>{NamedPolicy(default_policy), restrictions}).cpus();
}

Candidates list_candidates(const Request& request, const Allocation& allocation, bool uses_mpi,
                           const App& app, int k_points) {
  const std::vector<Shape> shapes = list_shapes(request, allocation, uses_mpi);
  check_candidate_count(static_cast<double>(shapes.size() * request.policies.size()) / 2);
  CandidateBuilder builder(request, allocation, app, k_points);
  for (const Shape& shape : shapes) {
    for (const std::string& policy : request.policies) builder.add(shape, policy);
    if (request.policies.empty())
      builder.add(shape, shape.policy.empty() ? default_policy : shape.policy);
  }
  return builder.found;
}

std::string format_candidate(const Candidate& candidate) {
  std::string name = tools::format("{} x {}", candidate.ranks, candidate.threads);
  if (candidate.policy != default_policy) name += ' ' + candidate.policy;
  if (candidate.cores < 1.0 * candidate.ranks * candidate.threads)
    name += " on " + text::count(static_cast<std::size_t>(candidate.cores), "core");
  if (candidate.exclude_os_core) name += " no OS core";
  for (const auto& param : candidate.params)
    name += tools::format(" {}={}", param.name, param.value);
  return text::printable(name);
}

}  // namespace pintick::tools::tune
