#pragma once

#include <string>

#include "pintick/base/config.hpp"
#include "pintick/records/series.hpp"

// Causes and advice that fit the tool, the operation and the buffers of a series.
namespace pintick::rules_detail {

bool is_nccl(const Series& series);

// It drives the adapter itself, with no library between.
bool is_perftest(const Series& series);

bool has_gpu_buffers(const Series& series);

bool is_collective(const Series& series);

bool is_one_pair(const Series& series);

// Ranks may well copy to a partner on their own node. The path settles that for a single pair.
bool partners_share_nodes(const Series& series);

// Whether the host's caches and memory set its rate, so that knees are ordinary.
bool follows_host_memory(const Series& series);

// What changes from one size to the next.
std::string describe_switch_cause(const Series& series);

std::string describe_switch_advice(const Series& series);

}  // namespace pintick::rules_detail

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/rules/curves/remedies.ipp"
#endif
