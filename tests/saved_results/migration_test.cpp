// What tools/import/migration.cpp adds to the results of earlier releases.
#include <string>

#include "import/import.hpp"
#include "pintick/base/text.hpp"
#include "pintick/report/json.hpp"
#include "study/merge.hpp"
#include "support/support.hpp"

namespace {

namespace pt = pintick;
using pt::records_detail::ReportKind;

// `path` is relative to tests/fixtures/results.
pt::Report read_fixture(const std::string& path) {
  return pt::tools::FileReader().read(PINTICK_FIXTURES "/" + path).report;
}

pt::Report parse_fields(const std::string& fields) {
  return pt::tools::parse(R"({"format": "pintick/1", )" + fields + '}', {});
}

}  // namespace

TEST_CASE("the series of release 0f3d611 are described when they are read") {
  const auto describe = [](const std::string& file) {
    const pt::Report report = read_fixture("pintick-1/" + file);
    const pt::Description& description = report.series.at(0).description;
    return pt::text::join(
        {name(description.operation), name(description.bound_by), name(description.path),
         name(description.buffers), description.operation_guessed_from},
        " ");
  };
  for (const std::string extension : {".json", ".csv"}) {
    CHECK(describe("bench-latency" + extension) == "ping-pong communication intra reused its name");
    for (const char* kernel : {"bandwidth", "bibandwidth", "multipair", "halo"}) {
      CHECK(describe("bench-" + (kernel + extension)) ==
            "point-to-point communication intra reused its name");
    }
    for (const char* kernel : {"allreduce", "reduce", "bcast"}) {
      CHECK(describe("bench-" + (kernel + extension)) ==
            "collective communication intra reused its name");
    }
    for (const char* kernel : {"alltoall", "allgather", "plane-wave"}) {
      CHECK(describe("bench-" + (kernel + extension)) ==
            "personalised communication intra reused its name");
    }
    CHECK(describe("bench-copy" + extension) == "local memory unknown unknown ");
    CHECK(describe("library-sweep" + extension) == "unknown unknown unknown unknown ");
  }
}

TEST_CASE("an older survey names its benchmarks as the doctor does") {
  const pt::Report survey = read_fixture("pintick-1/doctor.json");
  CHECK(survey.series.at(0).description.benchmark == "dgemm");
  CHECK(survey.series.at(3).description.benchmark == "os-core");
}

TEST_CASE("a report without a kind gets it from its title and its contents") {
  CHECK(read_fixture("pintick-1/regions.json").about.kind == ReportKind::regions);
  CHECK(read_fixture("pintick-1/doctor.json").about.kind == ReportKind::survey);
  CHECK_FALSE(read_fixture("pintick-1/check.json").about.kind);

  const pt::Report profile = read_fixture("0.2.0/profile.json");
  CHECK(profile.about.title == "pintick regions");
  CHECK(profile.about.kind == ReportKind::profile);
  CHECK_FALSE(profile.about.rank);
  CHECK(read_fixture("0.2.0/joined-launches.json").launches.at(0).about.kind ==
        ReportKind::profile);
}

TEST_CASE("a rank's file gets its rank from its title, and is joined with the other ranks'") {
  for (const std::string stem : {"0.2.0/regions.rank", "0.2.0/interrupted.rank"}) {
    const pt::Report first = read_fixture(stem + "0.json");
    const pt::Report second = read_fixture(stem + "1.json");
    CHECK(first.about.rank == 0);
    CHECK(second.about.rank == 1);

    const pt::Report joined = pt::tools::merge({{"a.rank0.json", first}, {"a.rank1.json", second}});
    CHECK(joined.profile->run.ranks == 2);
    CHECK_FALSE(joined.about.rank);
  }
}

TEST_CASE("a title gives a rank only in the old form, and only without a kind") {
  const auto parse_rank = [](const std::string& about) {
    return parse_fields(R"("profile": {}, "about": {)" + about + '}').about.rank;
  };
  CHECK(parse_rank(R"("title": "pintick profile of rank12 alone. Why")") == 12);
  CHECK_FALSE(parse_rank(R"("title": "pintick regions of rank7.4711 alone")"));
  CHECK_FALSE(parse_rank(R"("title": "pintick regions of rank99999999999 alone")"));
  CHECK_FALSE(parse_rank(R"("title": "pintick profile of rank12 alone", "kind": "profile")"));
}

TEST_CASE("a survey gets its health from its verdict") {
  const auto parse_health = [](const std::string& verdict) {
    return parse_fields(R"("about": {"exclude": "", "verdict": ")" + verdict + "\"}").about.healthy;
  };
  CHECK(parse_health("Healthy: no fault found in 2 ranks on 1 host.") == true);
  CHECK(parse_health("Not healthy: slow-host, in 2 ranks on 2 hosts.") == false);
  CHECK(parse_health("Unknown: the survey was interrupted, and is partial.") == false);
}

TEST_CASE("tags fill only what a saved description leaves unknown") {
  const pt::Report report = parse_fields(R"("series": [{"name": "a", "x": "bytes", "unit": "s",
      "points": [], "tags": {"path": "intra", "buffers": "reused"},
      "description": {"buffers": "rotating"}}])");
  CHECK(report.series.at(0).description.path == pt::MessagePath::intra);
  CHECK(report.series.at(0).description.buffers == pt::BufferUse::rotating);
  CHECK(report.series.at(0).description.operation == pt::Operation::unknown);
}

TEST_CASE("a migrated report is read back unchanged") {
  for (const char* path :
       {"pintick-1/doctor.json", "0.2.0/regions.rank1.json", "0.2.0/tune.json"}) {
    const std::string json = pt::to_json(read_fixture(path));
    CHECK(pt::to_json(pt::tools::parse(json, {})) == json);
  }
}
