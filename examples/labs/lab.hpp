#pragma once

// What the labs share: a look at the machine, and drawing.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <pintick/hwloc.hpp>
#include <set>
#include <string>
#include <vector>

namespace pt = pintick;

namespace lab {

// How many cores, packages or NUMA nodes we may use: count(machine, &pt::Cpu::core).
inline std::size_t count(const pt::Machine& machine, int pt::Cpu::* part) {
  std::set<int> seen;
  for (const pt::Cpu& cpu : machine.cpus) {
    if (machine.allowed.contains(cpu.id)) seen.insert(cpu.*part);
  }
  return seen.size();
}

inline void draw(const std::string& title, const pt::Plan& plan) {
  pt::Report report = pt::to_report(plan);
  report.about.set("title", title);
  pt::print(report);
  std::puts("");
}

// Two sockets, each with its own memory and four cores of two hardware threads.
inline pt::Machine pretend_instead(const char* needed) {
  std::printf(
      "This machine cannot show the effect: the lab needs %s.\n"
      "Nothing is timed. Here is the placement on a pretend machine.\n\n",
      needed);
  return pt::load_machine("pack:2 numa:1 core:4 pu:2");
}

class Bars {
 public:
  Bars(std::string title, std::string unit) : title_(std::move(title)), unit_(std::move(unit)) {}

  void add(const std::string& label, double value) { bars_.push_back({label, value}); }

  void draw() const {
    double longest = 0;
    for (const auto& bar : bars_) longest = std::max(longest, bar.second);
    pt::text::Table table({"", "", ""}, 3);
    for (const auto& [label, value] : bars_) {
      const auto length = static_cast<std::size_t>(std::lround(40 * value / longest));
      table.add({"  " + label, pt::text::quantity(value, unit_), std::string(length, '#')});
    }
    std::printf("%s%s\n", title_.c_str(), table.str().c_str());
  }

 private:
  std::string title_;
  std::string unit_;
  std::vector<std::pair<std::string, double>> bars_;
};

// Passes on what disturbed a measurement, since a student cannot tell otherwise.
inline pt::Result checked(pt::Result result) {
  pt::Report report;
  report.root = result.root;
  for (const pt::Finding& finding : result.findings) {
    if (finding.severity != pt::Severity::note) report.findings.push_back(finding);
  }
  pt::print(report);
  return result;
}

inline auto loop(double seconds = 0.3) {
  return pt::Loop{pt::MonotonicClock{}, pt::NoSync{}, pt::ForSeconds{seconds}};
}

}  // namespace lab
