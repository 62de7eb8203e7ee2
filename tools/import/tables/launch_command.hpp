#pragma once

#include <cstdlib>
#include <set>
#include <string>
#include <vector>

#include "import/text/cells.hpp"
#include "import/text/unit.hpp"
#include "pintick/records/description.hpp"
#include "pintick/records/launchers.hpp"
#include "support/strings.hpp"

// What a posted command line says about the run under it.
namespace pintick::tools::read {

struct LaunchCommand {
  int ranks = 0;
  MessagePath path = MessagePath::unknown;
  bool sizes_chosen = false;
  bool one_rank_per_host = false;
};

inline bool is_launcher(const std::string& word) {
  return records_detail::is_launcher_command(word.substr(word.find_last_of("/$#%") + 1));
}

inline bool is_launch_command(const std::string& line) {
  if (!contains_any(line, {"run", "mpiexec"}) || !line.contains(" -")) return false;
  const auto words = split_tokens(line);
  for (std::size_t i = 0; i + 1 < words.size(); ++i) {
    if (is_launcher(words[i]) && words[i + 1][0] == '-') return true;
  }
  return false;
}

inline LaunchCommand parse_launch_command(const std::string& command) {
  const auto words = split_tokens(command, " \t=\\");
  const bool slurm = command.contains("srun ");
  LaunchCommand launch;
  std::set<std::string> hosts;
  int nodes = 0;
  int per_node = 0;
  bool local_transport = false;
  for (std::size_t i = 0; i < words.size(); ++i) {
    std::string option = words[i];
    std::string value = i + 1 < words.size() ? words[i + 1] : "";
    if (option.starts_with("--")) option.erase(0, 1);
    if (option.size() > 2 && option[0] == '-' && is_digit(option[2])) {
      value = option.substr(2);
      option.resize(2);
    }
    if (is_one_of(option, {"-n", "-np", "-ntasks"}) && launch.ranks == 0) {
      launch.ranks = parse_count(value);
      // mpirun_rsh takes the hosts as plain words after the count.
      if (command.contains("mpirun_rsh") && launch.ranks == 2 && i + 4 < words.size() &&
          words[i + 2][0] != '-') {
        hosts.insert({words[i + 2], words[i + 3]});
      }
    } else if (is_one_of(option, {"-H", "-host", "-hosts"})) {
      for (const auto& host : split_tokens(value, ","))
        hosts.insert(host.substr(0, host.find(':')));
    } else if (option == "-nodes" || (option == "-N" && slurm)) {
      nodes = parse_count(value);
    } else if (is_one_of(option, {"-N", "-ppn", "-npernode", "-perhost", "-ntasks-per-node"})) {
      per_node = parse_count(value);
    } else if (option == "-pernode" || (option == "-map-by" && value.starts_with("ppr:1:node"))) {
      per_node = 1;
    } else if (is_one_of(option, {"btl", "UCX_TLS", "I_MPI_FABRICS"})) {
      local_transport = !command.contains("pml") || command.contains("ob1");
      for (const auto& transport : split_tokens(value, ",:")) {
        local_transport = local_transport && is_one_of(transport, {"self", "sm", "vader", "shm"});
      }
    } else if (is_one_of(option, {"-m", "-message-size", "-M", "-msglog", "-msglen"})) {
      launch.sizes_chosen = true;
    }
  }
  if (!hosts.empty()) nodes = static_cast<int>(hosts.size());
  // With more ranks than nodes, the two that talk may still be neighbours.
  if (nodes == 1 || local_transport) {
    launch.path = MessagePath::intra;
  } else if (per_node == 1 || (nodes > 1 && per_node == 0 && launch.ranks <= nodes)) {
    launch.path = MessagePath::inter;
    launch.one_rank_per_host = per_node == 1 || launch.ranks > 0;
  }
  return launch;
}

}  // namespace pintick::tools::read
