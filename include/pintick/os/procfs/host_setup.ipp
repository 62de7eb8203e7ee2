#pragma once

#include <dirent.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstdlib>
#include <initializer_list>
#include <string>

#include "pintick/base/named.hpp"
#include "pintick/base/parse.hpp"
#include "pintick/base/read_file.hpp"
#include "pintick/base/text.hpp"
#include "pintick/os/procfs/host_setup.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::os_detail {

inline std::vector<std::string> list_directory(const std::string& directory) {
  std::vector<std::string> names;
  if (DIR* entries = ::opendir(directory.c_str())) {
    while (const dirent* entry = ::readdir(entries)) {
      if (entry->d_name[0] != '.') names.emplace_back(entry->d_name);
    }
    ::closedir(entries);
  }
  std::sort(names.begin(), names.end());
  return names;
}

inline std::string read_sysfs_value(const std::string& path) {
  return text::trim(base_detail::read_file(path));
}

inline Metrics read_error_counts(const std::string& directory,
                                 std::initializer_list<const char*> names) {
  Metrics counts;
  for (const char* name : names) {
    const std::string count = read_sysfs_value(directory + name);
    if (!count.empty()) counts.set(name, base_detail::parse_leading_double(count));
  }
  return counts;
}

PINTICK_INLINE std::vector<records_detail::Port> network_ports() {
  std::vector<records_detail::Port> ports;
  for (const std::string& device : list_directory("/sys/class/infiniband")) {
    const std::string ports_directory = "/sys/class/infiniband/" + device + "/ports/";
    for (const std::string& number : list_directory(ports_directory)) {
      const std::string directory = ports_directory + number + '/';
      // "4: ACTIVE", and "100 Gb/sec (4X EDR)".
      const std::string state =
          text::lower(text::trim(text::split(read_sysfs_value(directory + "state"), ':').back()));
      ports.push_back({device + ':' + number, true, state == "active", state,
                       base_detail::parse_leading_double(read_sysfs_value(directory + "rate")),
                       read_error_counts(
                           directory + "counters/",
                           {"symbol_error", "link_error_recovery", "link_downed", "port_rcv_errors",
                            "local_link_integrity_errors", "excessive_buffer_overrun_errors"})});
    }
  }
  for (const std::string& device : list_directory("/sys/class/net")) {
    const std::string directory = "/sys/class/net/" + device + '/';
    const std::string state = read_sysfs_value(directory + "operstate");
    if (state.empty() || state == "unknown") continue;  // The loopback, and tunnels.
    // A bridge is up or down as containers come and go.
    if (!read_sysfs_value(directory + "bridge/bridge_id").empty()) continue;
    const double megabits =
        base_detail::parse_leading_double(read_sysfs_value(directory + "speed"));
    const bool slingshot = !list_directory(directory + "device/cxi").empty();
    ports.push_back({device, slingshot, state == "up", state, std::max(0.0, megabits / 1000),
                     read_error_counts(directory + "statistics/",
                                       {"rx_errors", "tx_errors", "rx_crc_errors"})});
  }
  return ports;
}

PINTICK_INLINE records_detail::HostSetup host_setup(int cpu) {
  records_detail::HostSetup setup;
  const auto add = [&](const char* name, const std::string& value) {
    if (!value.empty()) setup.words.set(name, value);
  };
  const auto on_or_off = [](const std::string& value) {
    return value.empty() ? "" : value == "0" ? "off" : "on";
  };
  const std::string cpus = "/sys/devices/system/cpu/";
  add("SMT", on_or_off(read_sysfs_value(cpus + "smt/active")));
  add("governor",
      read_sysfs_value(cpus + "cpu" + std::to_string(cpu) + "/cpufreq/scaling_governor"));
  // "always [madvise] never"
  const std::string modes = read_sysfs_value("/sys/kernel/mm/transparent_hugepage/enabled");
  add("transparent huge pages", text::split(modes.substr(modes.find('[') + 1), ']').front());
  add("reserved huge pages", read_sysfs_value("/proc/sys/vm/nr_hugepages"));
  add("NUMA balancing", on_or_off(read_sysfs_value("/proc/sys/kernel/numa_balancing")));

  const double memory =
      1024 * base_detail::parse_field(base_detail::read_file("/proc/meminfo"), "MemTotal:");
  if (memory > 0) setup.amounts.set("memory", memory);
  rlimit limit{};
  if (::getrlimit(RLIMIT_MEMLOCK, &limit) == 0)
    setup.amounts.set("locked-memory limit", static_cast<double>(limit.rlim_cur));
  setup.ports = network_ports();
  if (const char* address = std::getenv("SLURM_TOPOLOGY_ADDR")) setup.switches = address;
  return setup;
}

}  // namespace pintick::os_detail
PINTICK_DETAIL_END_UNTIMED
