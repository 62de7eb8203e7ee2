#pragma once

#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/base/cpu_set.hpp"

// Which of the host's processes descend from which. A CpuSet serves here as a set of ids.
namespace pintick::os_detail {

class ProcessTree {
 public:
  ProcessTree();

  // A daemon starts srun's tasks, but they count as srun's children. They identify it by its port.
  CpuSet list_children(int parent) const;

  // `root` and its descendants.
  CpuSet list_subtree(int root) const;

 private:
  struct Link {
    int pid;
    int parent;
  };
  std::vector<Link> links_;
};

}  // namespace pintick::os_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/os/procfs/process_tree.ipp"
#endif
