#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/records/region.hpp"

// The tables of a profile that are about MPI. `core_seconds` is the time of all cores.
namespace pintick::report_detail {

std::string format_share_cell(double part, double core_seconds);

// A row under half a percent of the run changes no decision. JSON has them all.
template <class Row>
bool is_row_shown(const std::vector<Row>& rows, std::size_t index, std::size_t max_row_count,
                  double core_seconds) {
  return index < rows.size() && index < max_row_count &&
         rows[index].seconds >= 0.005 * core_seconds;
}

std::string format_call_site_table(const Profile& profile, double core_seconds);

// All calls together, in steps of 16.
std::string format_message_size_table(const Profile& profile);

std::string format_traffic_table(const Profile& profile);

}  // namespace pintick::report_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/report/message_text.ipp"
#endif
