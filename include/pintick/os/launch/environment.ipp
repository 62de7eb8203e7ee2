#pragma once

#include <unistd.h>
#include <string_view>
#include "pintick/base/parse.hpp"
#include "pintick/base/read_file.hpp"
#include "pintick/base/text.hpp"
#include "pintick/os/launch/environment.hpp"
#include "pintick/os/procfs/proc.hpp"
#include "pintick/records/launchers.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::os_detail {

PINTICK_INLINE Tags read_environment(int pid) {
  std::vector<std::string> entries;
  if (pid != 0)
    entries = text::split(base_detail::read_file(proc_directory(pid) + "/environ"), '\0');
  for (char** entry = environ; pid == 0 && entry && *entry; ++entry) entries.emplace_back(*entry);
  Tags variables;
  for (const std::string& entry : entries) {
    const auto equals = entry.find('=');
    if (equals != std::string::npos)
      variables.set(entry.substr(0, equals), entry.substr(equals + 1));
  }
  return variables;
}

PINTICK_INLINE int get_count(const Tags& variables, const char* name, int fallback) {
  const auto count = base_detail::parse_leading_integer(variables.get(name)).value_or(-1);
  return count < 0 || count > 1 << 30 ? fallback : static_cast<int>(count);
}

PINTICK_INLINE bool has_mpi_protocol(const Tags& variables) {
  for (const records_detail::Launcher& launcher : records_detail::launchers) {
    for (std::string_view prefixes = launcher.variables.protocol_prefixes; !prefixes.empty();) {
      const std::string_view prefix = base_detail::consume_token(prefixes);
      for (const auto& variable : variables) {
        if (variable.name.starts_with(prefix)) return true;
      }
    }
  }
  return false;
}

PINTICK_INLINE std::vector<std::string> list_session_variables() {
  std::vector<std::string> names;
  for (const records_detail::Launcher& launcher : records_detail::launchers) {
    for (std::string_view list = launcher.variables.session_directories; !list.empty();)
      names.emplace_back(base_detail::consume_token(list));
  }
  return names;
}

PINTICK_INLINE std::string find_job_id(const Tags& variables) {
  std::string job_id;
  for (const records_detail::Launcher& launcher : records_detail::launchers) {
    const std::string value = variables.get(launcher.variables.job_id);
    if (!value.empty()) job_id = value;
  }
  return job_id;
}

}  // namespace pintick::os_detail
PINTICK_DETAIL_END_UNTIMED
