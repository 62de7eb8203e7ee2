// The typed members of about, tags and metrics, and their interface by name.
#include "pintick/records/open_record.hpp"

#include <string>

#include "pintick/base/pack.hpp"
#include "pintick/records/report.hpp"
#include "pintick/report/json.hpp"
#include "support/support.hpp"

namespace {

using namespace pintick;
using records_detail::Partners;
using records_detail::SeriesTags;

std::string format_entries(const SeriesTags& tags) {
  std::string text;
  for (const auto& [name, value] : tags) text += name + '=' + value + ';';
  return text;
}

}  // namespace

TEST_CASE("a key that is set by name sets its typed member, and the reverse") {
  SeriesTags tags = {{"ranks", "8"}, {"bytes", "4 MiB"}, {"partners", "one pair"}};
  CHECK(tags.ranks == 8);
  CHECK(tags.bytes == 4 << 20);
  CHECK(tags.partners == Partners::one_pair);

  CHECK_FALSE(tags.has("pairs"));
  tags.pairs = 2;
  tags.ranks = 16;
  CHECK(tags.get("pairs") == "2");
  CHECK(tags.get("ranks") == "16");
  tags.ranks.reset();
  CHECK(tags.get("ranks", "absent") == "absent");
  CHECK(tags.size() == 3);
}

TEST_CASE("entries keep their order and their spelling, even if they do not parse") {
  SeriesTags tags = {{"build", "avx2"}, {"ranks", "many"}, {"bytes", "1e3"}, {"root", "later"}};
  CHECK_FALSE(tags.ranks);
  tags.hosts = 4;
  CHECK(format_entries(tags) == "build=avx2;ranks=many;bytes=1e3;root=later;hosts=4;");
  CHECK(format_entries(Tags(tags)) == format_entries(tags));
  CHECK_FALSE(SeriesTags{{"ranks", "99999999999"}}.ranks);
}

TEST_CASE("typed members and labels are saved in one object, and pass between ranks") {
  Report report;
  report.about.set("owner", "me");
  report.about.unfinished = true;
  report.series.push_back({"a", "bytes", "s", {{1, 2}}});
  report.series[0].points[0].metrics.set("mine", 0.5);
  report.series[0].points[0].metrics.edit().hosts = 3;

  const std::string json = to_json(report);
  CHECK(support::contains(json, R"("about": {"owner": "me", "unfinished": "yes"})"));
  CHECK(support::contains(json, R"("metrics": {"mine": 0.5, "hosts": 3})"));
  const auto received = base_detail::unpack<Report>(base_detail::pack(report).data());
  CHECK(to_json(received) == json);
  CHECK(received.series[0].points[0].metrics->hosts == 3);
}
