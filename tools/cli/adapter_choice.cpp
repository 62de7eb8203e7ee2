#include "adapter_choice.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"

namespace pintick::cli {
namespace {

constexpr const char* adapter_variables[] = {"UCX_NET_DEVICES", "OMPI_MCA_btl_openib_if_include",
                                             "FI_VERBS_DEVICE_NAME"};

// A list such as mlx5_0:1,mlx5_2:1, or after ^ those to leave out.
class AdapterList {
 public:
  explicit AdapterList(const char* variable) {
    const char* given = std::getenv(variable);
    std::string value = text::trim(given ? given : "");
    excludes_ = value.empty() || value == "all" || value.front() == '^';
    if (text::starts_with(value, "^")) value.erase(0, 1);
    for (const std::string& entry : text::split(value, ',')) entries_.push_back(text::trim(entry));
  }

  bool permits(const Device& adapter) const { return entries_for(adapter).empty() == excludes_; }
  // The site's own spelling, with its ports. Empty if it named none.
  std::string chosen(const Device& adapter) const { return excludes_ ? "" : entries_for(adapter); }

 private:
  std::string entries_for(const Device& adapter) const {
    std::vector<std::string> found;
    for (const std::string& entry : entries_) {
      if (entry.substr(0, entry.find(':')) == adapter.name) found.push_back(entry);
    }
    return text::join(found, ",");
  }

  std::vector<std::string> entries_;
  bool excludes_ = false;
};

}  // namespace

std::vector<Device> permitted_adapters(const std::vector<Device>& adapters) {
  std::vector<Device> permitted = adapters;
  for (const char* variable : adapter_variables) {
    const AdapterList list(variable);
    std::vector<Device> remaining;
    for (const Device& adapter : permitted) {
      if (list.permits(adapter)) remaining.push_back(adapter);
    }
    if (remaining.empty() && !permitted.empty()) {
      throw Error(std::string(variable) + " allows none of the host's working adapters, such as " +
                  permitted.front().name + "; drop --near nic, or name one of them there");
    }
    permitted = remaining;
  }
  return permitted;
}

void use_adapter(const Device& adapter) {
  ::setenv("PINTICK_NIC", adapter.name.c_str(), 1);
  // UCX names a fabric adapter with its port, and a network interface without.
  const bool fabric =
      adapter.port > 0 || ::access(("/sys/class/infiniband/" + adapter.name).c_str(), F_OK) == 0;
  const std::string port = fabric ? ':' + std::to_string(std::max(adapter.port, 1)) : "";
  for (const char* variable : adapter_variables) {
    std::string value = AdapterList(variable).chosen(adapter);
    if (value.empty() && variable == adapter_variables[0]) value = adapter.name + port;
    if (!value.empty()) ::setenv(variable, value.c_str(), 1);
  }
}

}  // namespace pintick::cli
