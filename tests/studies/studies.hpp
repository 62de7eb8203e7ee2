#pragma once

#include <string>
#include <vector>

#include "pintick/base/text.hpp"
#include "pintick/report/json.hpp"
#include "study/compare.hpp"
#include "study/diagnose.hpp"
#include "support/support.hpp"

namespace studies {

namespace pt = pintick;
using pt::tools::parse;
using support::alarms;
using support::contains;

// What `pintick report` saves of these files, read back.
inline pt::Report joined(const std::vector<pt::tools::Input>& inputs) {
  return parse(pt::to_json(pt::tools::diagnose(inputs)));
}

inline pt::Report reported(const std::string& text) { return joined({{"file", parse(text)}}); }

// The first finding with this id, or an empty one.
inline pt::Finding found(const pt::Report& report, const std::string& id) {
  const pt::Finding* finding = support::find(report.findings, id);
  return finding ? *finding : pt::Finding{};
}

// All that the findings say.
inline std::string words(const pt::Report& report) {
  std::string all;
  for (const pt::Finding& f : report.findings)
    all += f.message + ' ' + f.cause + ' ' + f.advice + '\n';
  return all;
}

inline pt::Region find_region(const pt::Report& report, const std::string& path) {
  for (const pt::Region& region : report.regions) {
    if (pt::text::join(region.path, "/") == path) return region;
  }
  FAIL("no region ", path);
  return {};
}

}  // namespace studies
