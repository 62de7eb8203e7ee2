#pragma once

#include "pintick/records/description.hpp"
#include "pintick/rules/curves/curve.hpp"
#include "pintick/rules/curves/remedies.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

PINTICK_INLINE bool is_nccl(const Series& series) {
  return series.description.tool == "nccl-tests";
}

PINTICK_INLINE bool is_perftest(const Series& series) {
  return series.description.tool == "perftest";
}

PINTICK_INLINE bool has_gpu_buffers(const Series& series) {
  return series.tags.memory == records_detail::BufferMemory::gpu;
}

PINTICK_INLINE bool is_collective(const Series& series) {
  const Operation operation = series.description.operation;
  return operation == Operation::collective || operation == Operation::personalised;
}

PINTICK_INLINE bool is_one_pair(const Series& series) {
  return series.tags.partners == records_detail::Partners::one_pair;
}

PINTICK_INLINE bool partners_share_nodes(const Series& series) {
  if (is_one_pair(series)) return series.description.path == MessagePath::unknown;
  return series.tags.partners.has_value();
}

PINTICK_INLINE bool follows_host_memory(const Series& series) {
  return !has_gpu_buffers(series) && (is_intra_node(series) || partners_share_nodes(series));
}

PINTICK_INLINE std::string describe_switch_cause(const Series& series) {
  if (is_nccl(series)) return "NCCL changes its protocol or algorithm at this size.";
  if (is_perftest(series))
    return "The message outgrows the inline size, the MTU or the adapter's cache of pages.";
  if (is_collective(series)) return "The library changes its algorithm at this size.";
  if (has_gpu_buffers(series))
    return "The library moves GPU buffers another way from this size, perhaps through the host.";
  return "The library changes protocol at this size, as from eager to rendezvous sending.";
}

PINTICK_INLINE std::string describe_switch_advice(const Series& series) {
  const std::string start = "If it repeats and your messages have this size, ";
  if (is_nccl(series))
    return start +
           "see the choice with NCCL_DEBUG=INFO NCCL_DEBUG_SUBSYS=TUNING, and try NCCL_PROTO or "
           "NCCL_ALGO.";
  if (is_perftest(series)) return start + "try --inline_size, --mtu and --use_hugepages.";
  if (is_collective(series)) {
    return start +
           "force the algorithm of a quicker size (coll_tuned_*_algorithm in Open MPI,"
           " I_MPI_ADJUST_* in Intel MPI), or try another MPI build.";
  }
  if (has_gpu_buffers(series)) {
    return start +
           "check that the library uses GPUDirect RDMA or peer access, and move its threshold"
           " (UCX_RNDV_THRESH; UCX_PROTO_INFO=y shows the choice).";
  }
  return start +
         "move the library's threshold (UCX_RNDV_THRESH, or btl_*_eager_limit in Open MPI).";
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
