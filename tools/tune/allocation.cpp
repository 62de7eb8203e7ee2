#include "tune/allocation.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <set>

#include "pintick/base/error.hpp"
#include "support/format.hpp"
#include "support/subprocess.hpp"
#include "tune/request.hpp"

namespace pintick::tools::tune {
namespace {

std::string get_variable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

// As in "4,2" or "128(x2)".
int get_leading_integer(const char* name) {
  const std::string value = get_variable(name);
  return parse_positive_integer(value.substr(0, value.find_first_of(",(")));
}

}  // namespace

Allocation find_allocation(const Machine& here) {
  Allocation found{here};
  found.threads = get_leading_integer("OMP_NUM_THREADS");
  if (!get_variable("SLURM_JOB_ID").empty()) {
    found.batch_system = "slurm";
    found.nodes = get_leading_integer("SLURM_JOB_NUM_NODES");
    found.ranks = get_leading_integer("SLURM_NTASKS");
    if (found.threads == 0) found.threads = get_leading_integer("SLURM_CPUS_PER_TASK");
  } else if (std::ifstream file{get_variable("PBS_NODEFILE")}) {
    found.batch_system = "pbs";
    std::set<std::string> hosts;
    for (std::string host; file >> host; ++found.ranks) hosts.insert(host);
    found.nodes = static_cast<int>(hosts.size());
  } else if (const std::string hosts = get_variable("LSB_MCPU_HOSTS"); !hosts.empty()) {
    found.batch_system = "lsf";
    found.nodes = static_cast<int>(split_arguments(hosts).size() / 2);
  }
  found.nodes = std::max(found.nodes, 1);
  return found;
}

std::string describe_remote_node(const Machine& here) {
  const std::string list = get_variable("SLURM_JOB_NODELIST");
  if (list.empty() || !get_variable("SLURMD_NODENAME").empty() || here.host.empty()) return "";
  const std::vector<std::string> shape = split_arguments(
      capture_output({"sinfo", "-h", "-N", "-n", list, "-o", "%X %Y %Z"}).value_or(""));
  const int cpus = get_leading_integer("SLURM_JOB_CPUS_PER_NODE");
  if (shape.size() < 3 || cpus == 0) {
    throw Error("sinfo does not describe the job's nodes; run tune in a batch script instead");
  }
  const int sockets = std::max(parse_positive_integer(shape[0]), 1);
  const int per_core = std::max(parse_positive_integer(shape[2]), 1);
  const int cores = std::max(cpus / per_core, 1);
  // Of part of a node we know only the size.
  const int packages = cores == sockets * parse_positive_integer(shape[1]) ? sockets : 1;
  return tools::format("pack:{} numa:1 core:{} pu:{}", packages, cores / packages, per_core);
}

}  // namespace pintick::tools::tune
