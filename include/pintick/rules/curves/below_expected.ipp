#pragma once

#include "pintick/base/units.hpp"
#include "pintick/catalogue/curves.hpp"
#include "pintick/rules/curves/below_expected.hpp"
#include "pintick/rules/curves/remedies.hpp"

PINTICK_DETAIL_BEGIN_UNTIMED
namespace pintick::rules_detail {

PINTICK_INLINE const CurvePoint& find_plateau(const Series& series, const Curve& curve) {
  const CurvePoint* best = &curve.back();
  for (const CurvePoint& point : curve) {
    const bool counts = series.x != "bytes" || point.x * 4 >= curve.back().x;
    if (counts && point.value > best->value) best = &point;
  }
  return *best;
}

PINTICK_INLINE Findings diagnose_below_expected(const Series& series, const Curve& rates,
                                                double expected, const std::string& unit) {
  if (rates.empty()) return {};
  const CurvePoint& level = find_plateau(series, rates);
  if (level.high >= expected) return {};
  const bool close = level.high >= catalogue::BelowExpected::close_share * expected;
  Finding finding = locate_finding(catalogue::BelowExpected::warning_if(!close), level);
  finding.message = format_curve_name(series) + " reaches " + text::quantity(level.value, unit) +
                    ", " + text::percent(level.value / expected) + " of the expected " +
                    text::quantity(expected, unit) + '.';
  const bool short_sweep =
      series.x == "bytes" && rates.back().x < catalogue::BelowExpected::plateau_bytes;
  if (close) {
    finding.cause = "Ordinary overhead, if the expected figure is a nominal one.";
    finding.advice = "Nothing.";
  } else if (unit != "B/s") {
    finding.cause =
        "Threads that share cores, a lower clock speed, or a problem that is too small.";
    finding.advice = "Run pintick check the way this was launched, and try a larger size.";
  } else if (!may_be_communication(series)) {
    finding.cause =
        "Too few threads, threads or pages on one socket only, or memory channels that"
        " are empty or slow.";
    finding.advice = "Run pintick check the way this was launched, and pintick bench stream.";
  } else if (short_sweep) {
    finding.cause = "The sweep ends at " + text::bytes(rates.back().x) + ", before the plateau.";
    finding.advice = "Measure up to 4 MiB.";
  } else if (has_gpu_buffers(series)) {
    finding.cause =
        "GPUs that lack peer access or GPUDirect RDMA, are far from their adapter, or"
        " have a link below its rated speed.";
    finding.advice = std::string(
                         "See the paths in nvidia-smi topo -m or rocm-smi --showtopo, and the"
                         " transport with ") +
                     (is_nccl(series) ? "NCCL_DEBUG=INFO." : "UCX_PROTO_INFO=y.");
  } else if (is_intra_node(series)) {
    finding.cause = "Ranks on different sockets or on one core, or a library that copies twice." +
                    format_path_caveat(series);
    finding.advice = "Run pintick check the way this was launched, and compare pintick bench copy.";
  } else {
    finding.cause =
        "A link or PCIe slot below its rated width or speed, a fall-back to a slower transport,"
        " or ranks far from the adapter.";
    finding.advice =
        "Check the rate in ibstat and LnkSta in lspci -vv, run pintick check, and see whether more"
        " pairs fill the link (pintick bench multipair).";
  }
  return {finding};
}

}  // namespace pintick::rules_detail
PINTICK_DETAIL_END_UNTIMED
