#pragma once

#include <cstdlib>
#include "pintick/base/parse.hpp"
#include "pintick/records/launchers.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::records_detail {

PINTICK_INLINE const Launcher& find_launcher(std::string_view name) noexcept {
  const Launcher* row = launchers;
  while (*row->name != '\0' && name != row->name) ++row;
  return *row;
}

PINTICK_INLINE const Launcher* find_launcher_by_program(std::string_view program) noexcept {
  for (const Launcher& launcher : launchers) {
    if (base_detail::has_token(launcher.programs.commands, program) ||
        base_detail::has_token(launcher.programs.daemons, program)) {
      return &launcher;
    }
  }
  return nullptr;
}

PINTICK_INLINE bool is_launcher_command(std::string_view program) noexcept {
  const Launcher* launcher = find_launcher_by_program(program);
  return launcher != nullptr && base_detail::has_token(launcher->programs.commands, program);
}

PINTICK_INLINE bool is_first_launched_rank() noexcept {
  for (const Launcher& launcher : launchers) {
    // A batch script has Slurm's rank 0, which the ranks of an unknown PMIx launcher inherit.
    const char* rank =
        launcher.name == std::string_view("slurm") ? std::getenv("PMIX_RANK") : nullptr;
    if (rank == nullptr) rank = std::getenv(launcher.variables.rank);
    if (rank != nullptr) return rank == std::string_view("0");
  }
  return true;
}

}  // namespace pintick::records_detail
PINTICK_DETAIL_END_UNTIMED
