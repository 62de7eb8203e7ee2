// The rules on settings, switches, transports and baselines.
#include "pintick/catalogue/cluster.hpp"
#include "pintick/doctor/doctor.hpp"
#include "pintick/records/host_setup.hpp"
#include "pintick/rules/cluster/baseline.hpp"
#include "pintick/rules/cluster/host_differs.hpp"
#include "pintick/rules/cluster/shared_switch.hpp"
#include "pintick/rules/cluster/slow_link.hpp"
#include "pintick/rules/cluster/transport.hpp"
#include "pintick/rules/cluster/verdict.hpp"
#include "support/support.hpp"

namespace setup {

using namespace pintick;
using namespace pintick::records_detail;
using namespace pintick::rules_detail;
using support::alarms;
using support::contains;

std::vector<HostSetup> alike_hosts() {
  std::vector<HostSetup> hosts;
  for (int i = 0; i < 4; ++i) {
    hosts.push_back({"n" + std::to_string(i),
                     {{"SMT", "off"}},
                     {{"memory", 0x1p38 - i * 1e8}},
                     {{"mlx5_0:1", true, true, "active", 200, {{"symbol_error", 7}}},
                      {"mlx5_1:1", true, false, "down", 10}}});
  }
  return hosts;
}

TEST_CASE("a host that differs is named, with the others' value") {
  CHECK(diagnose_host_differences(alike_hosts()).empty());
  const auto with = [](auto change) {
    std::vector<HostSetup> hosts = alike_hosts();
    change(hosts[0]);
    return diagnose_host_differences(hosts);
  };
  const auto only = [](const Findings& found) {
    REQUIRE(found.size() == 1);
    CHECK(found[0].hosts == std::vector<std::string>{"n0"});
    return name(found[0].severity) + (": " + found[0].message);
  };
  CHECK(only(with([](HostSetup& h) { h.words.set("SMT", "on"); })) ==
        "warning: On n0, SMT is on, against off on 3 other hosts.");
  CHECK(contains(only(with([](HostSetup& h) { h.amounts.set("memory", 0x1p37); })),
                 "warning: On n0, memory is 128 GiB"));
  CHECK(contains(only(with([](HostSetup& h) { h.amounts.set("memory", 0x1p39); })), "note"));
  CHECK(contains(only(with([](HostSetup& h) { h.ports[0].gigabits = 100; })),
                 "100 Gb/s, against 200 Gb/s"));
  CHECK(contains(only(with([](HostSetup& h) { h.ports[0] = {"mlx5_0:1", true, false, "down"}; })),
                 "warning: On n0, state of port mlx5_0:1 is down"));
  CHECK(contains(only(with([](HostSetup& h) { h.ports.clear(); })), "active RDMA ports is 0"));
  CHECK(alarms(with([](HostSetup& h) { std::swap(h.ports[0].name, h.ports[1].name); })) == "");
  CHECK(with([](HostSetup& h) { h.words = {}; }).empty());
}

TEST_CASE("only errors that rise count") {
  const HostSetup before = alike_hosts()[0];
  HostSetup after = before;
  CHECK(diagnose_port_errors(before, after).empty());
  after.ports[0].errors.set("symbol_error", 8);
  CHECK(diagnose_port_errors(before, after).at(0).severity == Severity::note);
  after.ports[0].errors.set("symbol_error", 507);
  CHECK(contains(diagnose_port_errors(before, after).at(0).message, "symbol_error by 500"));
  CHECK(alarms(diagnose_port_errors(before, after)) == "host-differs");
}

TEST_CASE("slow links share a switch only if several of its hosts have them") {
  const std::vector<std::string> tree = {"top.a.n0", "top.a.n1", "top.b.n2",
                                         "top.b.n3", "top.c.n4", "top.c.n5"};
  const std::vector<LinkSample> uplink = {{0, 2}, {0, 4}, {1, 3}, {1, 5}};
  CHECK(find_shared_switches(uplink, tree) == std::vector<std::string>{"a"});
  CHECK(find_shared_switches({{0, 2}, {1, 3}}, tree) == std::vector<std::string>{"a", "b"});
  CHECK(find_shared_switches({{0, 1}, {0, 2}, {0, 4}}, tree).empty());
  CHECK(find_shared_switches({{0, 2}, {3, 4}, {1, 5}}, tree).empty());
  CHECK(find_shared_switches(uplink, std::vector<std::string>(6, "top.a.n0")).empty());
  CHECK(find_shared_switches({}, tree).empty());
}

TEST_CASE("TCP between hosts warns only where there is something faster") {
  const auto judged = [](double within, double between, const char* adapter) {
    Report report;
    diagnose_transport({{"a", within, between, adapter}, {"b", within, between, adapter}}, report);
    return report.about.get("transport") + '/' + alarms(report.findings);
  };
  CHECK(judged(0, 1, "") == "shared memory or an adapter within a host, and TCP between hosts/");
  CHECK(judged(-1, 1, "mlx5_0:1") == "TCP between hosts/slow-transport");
  CHECK(judged(-1, 0, "mlx5_0:1") == "an adapter without TCP between hosts/");
  CHECK(judged(1, -1, "") == "TCP within a host/slow-transport");
  CHECK(judged(-1, -1, "") == "unknown/");
}

Report survey(int hosts, double rate, double cores = 8, double bandwidth = 1e10) {
  Report report;
  report.series.push_back({"dgemm", "host", "flop/s", {}, {{"slot", "socket 0"}}});
  for (int i = 0; i < hosts; ++i)
    report.series[0].points.push_back(
        {0, rate, rate, rate, "n" + std::to_string(i), {{"cores", cores}}});
  if (hosts > 1) report.links.push_back({"n0", "n1", 1e-6, bandwidth});
  return report;
}

TEST_CASE("a baseline allows one machine more drift than many") {
  const auto judged = [](const Report& now, const Report& before) {
    return compare_with_baseline(now, before, now.series[0].points.size());
  };
  CHECK(judged(survey(16, 99), survey(16, 100)).at(0).id == "keeps-up");
  CHECK(alarms(judged(survey(16, 90), survey(16, 100))) == "slower");
  CHECK(judged(survey(1, 80), survey(1, 100)).at(0).severity == Severity::note);
  CHECK(judged(survey(1, 60), survey(16, 100)).at(0).hosts == std::vector<std::string>{"n0"});
  CHECK(alarms(judged(survey(1, 60), survey(16, 100))) == "slower");
  CHECK(alarms(judged(survey(1, 50, 4), survey(1, 100))) == "host-differs");
  CHECK(judged(survey(1, 200, 16), survey(1, 100)).at(0).id == "not-compared");
  Report earlier = survey(1, 100);
  const auto set_verdict = [&](const Findings& findings) {
    earlier.about.healthy = is_healthy(findings);
    earlier.about.verdict = format_survey_verdict(findings, 1, 1);
  };
  set_verdict({});
  CHECK(judged(survey(1, 100), earlier).size() == 1);
  set_verdict({catalogue::ForeignLoad::warning()});
  CHECK(contains(judged(survey(1, 100), earlier).at(1).message, "Not healthy: foreign-load"));
  earlier.series.push_back(earlier.series[0]);
  earlier.series[1].tags.set("slot", "socket 1");
  CHECK(alarms(judged(survey(1, 100), earlier)) == "host-differs");
  CHECK(alarms(judged(survey(2, 100, 8, 5e9), survey(2, 100))) == "slower");

  pintick::records_detail::About saved;
  std::vector<HostSetup> hosts = alike_hosts();
  save_majority_settings(collect_settings(hosts), hosts.size(), saved);
  hosts.resize(1);
  CHECK(diagnose_changed_settings(collect_settings(hosts), saved).empty());
  hosts[0].ports[0].gigabits = 50;
  CHECK(contains(diagnose_changed_settings(collect_settings(hosts), saved).at(0).message,
                 "200 Gb/s in the baseline"));
}

TEST_CASE("a port that has gone since the baseline is named") {
  const auto after = [](auto change) {
    std::vector<HostSetup> hosts = alike_hosts();
    for (HostSetup& host : hosts) host.ports.push_back({"veth12", false, true, "up"});
    pintick::records_detail::About saved;
    save_majority_settings(collect_settings(hosts), hosts.size(), saved);
    hosts.resize(1);
    change(hosts[0].ports);
    return diagnose_changed_settings(collect_settings(hosts), saved);
  };
  using Ports = std::vector<Port>;
  CHECK(after([](Ports& ports) { ports.resize(1); }).empty());
  const Findings gone = after([](Ports& ports) { ports = {{"eth0", false, true, "up"}}; });
  CHECK(alarms(gone) == "host-differs");
  CHECK(contains(gone.at(0).message, "On n0, state of port mlx5_0:1 is missing"));
  CHECK(after([](Ports& ports) { ports[0].name = "mlx5_2:1"; }).at(0).severity == Severity::note);
}

TEST_CASE("of two hosts that differ, only a baseline can blame one") {
  std::vector<HostSetup> hosts = alike_hosts();
  hosts.resize(2);
  pintick::records_detail::About saved;
  save_majority_settings(collect_settings(hosts), hosts.size(), saved);
  for (const HostSetup& odd : std::vector<HostSetup>(hosts)) {
    for (HostSetup& host : hosts) host.words.set("SMT", host.host == odd.host ? "on" : "off");
    CHECK(diagnose_host_differences(hosts).at(0).hosts == std::vector<std::string>{"n0", "n1"});
    CHECK(diagnose_changed_settings(collect_settings(hosts), saved).at(0).hosts ==
          std::vector<std::string>{odd.host});
  }
}

}  // namespace setup
