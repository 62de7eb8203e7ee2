#include "gpu_choice.hpp"

#include <algorithm>
#include <cstdlib>

#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"
#include "pintick/os/gpu/gpu.hpp"

namespace pintick::cli {
namespace {

// The variables to narrow. HIP counts within ROCR's list, by its own variable or else by CUDA's,
// and frameworks require those two to agree.
std::vector<const char*> variables_of(const std::string& vendor) {
  if (vendor == "intel") return {"ZE_AFFINITY_MASK"};
  if (vendor != "amd") return {"CUDA_VISIBLE_DEVICES"};
  std::vector<const char*> set;
  for (const char* name : {"HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES"}) {
    if (std::getenv(name)) set.push_back(name);
  }
  if (set.empty()) set = {"ROCR_VISIBLE_DEVICES"};
  return set;
}

std::vector<std::string> entries_of(const char* variable) {
  std::vector<std::string> entries;
  const char* list = std::getenv(variable);
  for (const std::string& entry : text::split(list ? list : "", ',')) {
    if (!text::trim(entry).empty()) entries.push_back(text::trim(entry));
  }
  return entries;
}

Device located(const Machine& machine, const Gpu& gpu) {
  const auto known = std::ranges::find_if(
      machine.gpus, [&](const Device& device) { return device.pci == gpu.pci; });
  return known != machine.gpus.end() ? *known : Device{gpu.vendor, gpu.id(), machine.cpuset};
}

// Without a driver to ask, a number in the list is taken to count along the bus.
Device located(const Machine& machine, const std::string& entry) {
  char* rest = nullptr;
  const std::size_t number = std::strtoul(entry.c_str(), &rest, 10);
  return *rest == '\0' && number < machine.gpus.size() ? machine.gpus[number]
                                                       : Device{"", entry, machine.cpuset};
}

}  // namespace

GpuChoice::GpuChoice(const Machine& machine, std::optional<int> requested_count, int per_task) {
  const std::vector<Gpu> shown = visible_gpus();
  const std::string vendor = !shown.empty()          ? shown.front().vendor
                             : !machine.gpus.empty() ? machine.gpus.front().name
                                                     : "";
  variables_ = variables_of(vendor);
  std::vector<std::string> entries = entries_of(variables_.front());
  if (!std::getenv(variables_.front())) {
    while (entries.size() < (shown.empty() ? machine.gpus.size() : shown.size()))
      entries.push_back(std::to_string(entries.size()));
  }
  // A driver stops at the first entry that it does not know, but lists only one MIG instance
  // however many are named.
  const bool instances = !entries.empty() && text::starts_with(entries.front(), "MIG-");
  if (!instances && !shown.empty()) entries.resize(std::min(entries.size(), shown.size()));
  if (entries.empty() || vendor.empty())
    throw Error("no GPU is visible; drop --gpu and --near gpu");
  if (shown.empty()) ::setenv("CUDA_DEVICE_ORDER", "PCI_BUS_ID", 0);
  const auto each = static_cast<std::size_t>(
      requested_count.value_or(std::clamp(per_task, 1, static_cast<int>(entries.size()))));
  if (each > entries.size()) {
    throw Error("this rank sees " + text::count(entries.size(), "GPU") + ", not " +
                std::to_string(each) + "; lower --gpus-per-rank");
  }

  for (std::size_t i = 0; i < entries.size() / each * each; ++i) {
    Device gpu =
        shown.size() == entries.size() ? located(machine, shown[i]) : located(machine, entries[i]);
    if (i % each > 0) {
      sets_.back().cpus = sets_.back().cpus | gpu.cpus;
      lists_.back() += ',' + entries[i];
      continue;
    }
    // The instances or tiles of one GPU have one address.
    const auto same = [&](const Device& other) { return other.pci == gpu.pci; };
    if (std::ranges::any_of(sets_, same)) gpu.pci += '#' + std::to_string(i);
    sets_.push_back(gpu);
    lists_.push_back(entries[i]);
  }
}

void GpuChoice::show_only(const std::string& set) const {
  for (std::size_t i = 0; i < sets_.size(); ++i) {
    if (sets_[i].pci != set) continue;
    for (const char* variable : variables_) ::setenv(variable, lists_[i].c_str(), 1);
  }
}

}  // namespace pintick::cli
