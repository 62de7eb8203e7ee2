#pragma once

#include <sys/syscall.h>
#include <unistd.h>

#include <string>

#include "pintick/base/named.hpp"
#include "pintick/base/read_file.hpp"
#include "pintick/os/launch/launcher.hpp"
#include "pintick/os/procfs/proc.hpp"
#include "pintick/os/procfs/process_tree.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::os_detail {

// The TCP ports on which a process listens, from the kernel's tables.
inline CpuSet find_listening_ports(int pid) {
  std::string sockets;
  for (const int descriptor : list_numeric_entries(proc_directory(pid) + "/fd")) {
    char target[64] = {};
    const std::string link = proc_directory(pid) + "/fd/" + std::to_string(descriptor);
    if (::readlink(link.c_str(), target, sizeof target - 1) > 0) sockets += target;
  }
  CpuSet ports;
  for (const char* table : {"/net/tcp", "/net/tcp6"}) {
    for (const TcpSocket& socket :
         parse_tcp_sockets(base_detail::read_file(proc_directory(pid) + table))) {
      if (socket.is_listening &&
          sockets.find("socket:[" + std::to_string(socket.inode) + ']') != std::string::npos) {
        ports.insert(socket.local_port);
      }
    }
  }
  return ports;
}

PINTICK_INLINE ProcessTree::ProcessTree() {
  const auto self = static_cast<int>(::syscall(SYS_getpid));
  for (const int pid : list_numeric_entries("/proc")) {
    if (pid != self) links_.push_back({pid, read_parent_pid(pid)});
  }
}

PINTICK_INLINE CpuSet ProcessTree::list_children(int parent) const {
  const bool srun = read_task_stat(proc_directory(parent)).name == "srun";
  const CpuSet ports = srun ? find_listening_ports(parent) : CpuSet{};
  const std::string job = srun ? read_environment(parent).get("SLURM_JOB_ID") : "";
  CpuSet children;
  for (const Link& link : links_) {
    if (link.parent == parent) children.insert(link.pid);
    if (!srun || read_task_stat(proc_directory(link.parent)).name != "slurmstepd") continue;
    const Tags variables = read_environment(link.pid);
    if (ports.contains(get_count(variables, "SLURM_SRUN_COMM_PORT", 0)) &&
        (job.empty() || job == variables.get("SLURM_JOB_ID"))) {
      children.insert(link.pid);
    }
  }
  return children;
}

PINTICK_INLINE CpuSet ProcessTree::list_subtree(int root) const {
  CpuSet family{root};
  std::vector<int> pending{root};
  while (!pending.empty()) {
    const CpuSet found = list_children(pending.back()) - family;
    pending.pop_back();
    pending.insert(pending.end(), found.begin(), found.end());
    family = family | found;
  }
  return family;
}

}  // namespace pintick::os_detail
PINTICK_DETAIL_END_UNTIMED
