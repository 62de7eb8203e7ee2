#pragma once

#include <string>
#include <vector>

#include "pintick/base/named.hpp"

namespace pintick::records_detail {

// One port of a network adapter. Values that the kernel does not report are empty.
struct Port {
  std::string name{};  // "mlx5_0:1", "eth0".
  bool rdma = false;
  bool active = false;
  std::string state{};
  double gigabits = 0;  // The link rate in Gb/s; 0 if unknown.
  Metrics errors{};     // The counts since the host started, by the kernel's names.

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("name", self.name);
    visit("rdma", self.rdma);
    visit("active", self.active);
    visit("state", self.state);
    visit("gigabits", self.gigabits);
    visit("errors", self.errors);
  }
};

// How a host is set up, as far as that affects performance.
struct HostSetup {
  std::string host{};
  Tags words{};       // Settings that are either equal or not, by their names in messages.
  Metrics amounts{};  // Sizes in bytes, of which less is worse.
  std::vector<Port> ports{};
  std::string switches{};  // Slurm's "root.leaf.host".

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("host", self.host);
    visit("words", self.words);
    visit("amounts", self.amounts);
    visit("ports", self.ports);
    visit("switches", self.switches);
  }
};

}  // namespace pintick::records_detail
