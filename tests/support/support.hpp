#pragma once

#include <doctest/doctest.h>

#include <cstdlib>
#include <string>

#include "pintick/base/error.hpp"
#include "pintick/records/finding.hpp"

namespace support {

// if (support::lacks(cpus < 2, "needs two CPUs")) return;   A user skips the test; CI fails it.
inline bool lacks(bool missing, const std::string& reason) {
  if (!missing) return false;
  if (std::getenv("PINTICK_REQUIRE_TESTBEDS")) FAIL_CHECK("missing test bed: " << reason);
  MESSAGE("skipped: " << reason);
  return true;
}

// The corpus folder, or empty after the skip has been reported.
inline std::string corpus() {
  const char* folder = std::getenv("PINTICK_CORPUS");
  lacks(folder == nullptr, "PINTICK_CORPUS is not set");
  return folder ? folder : "";
}

inline const pintick::Finding* find(const pintick::Findings& findings, const std::string& id) {
  for (const auto& finding : findings) {
    if (finding.id == id) return &finding;
  }
  return nullptr;
}

// The ids of the warnings and errors, so that CHECK(alarms(...) == "") shows what fired.
inline std::string alarms(const pintick::Findings& findings) {
  std::string ids;
  for (const auto& finding : findings) {
    if (finding.severity != pintick::Severity::note) ids += (ids.empty() ? "" : " ") + finding.id;
  }
  return ids;
}

inline bool contains(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

// The message of the pintick::Error that `action` throws, or empty.
template <class Action>
std::string error_of(Action&& action) {
  try {
    action();
  } catch (const pintick::Error& error) {
    return error.what();
  }
  return "";
}

}  // namespace support
