#include <algorithm>
#include <cmath>
#include <set>

#include "pintick/base/random.hpp"
#include "pintick/base/text.hpp"
#include "pintick/catalogue/cluster.hpp"
#include "pintick/doctor/doctor.hpp"
#include "pintick/doctor/load_survey.hpp"
#include "pintick/doctor/round_robin.hpp"
#include "pintick/records/load.hpp"
#include "pintick/rules/cluster/repeated_links.hpp"
#include "pintick/rules/cluster/slow_host.hpp"
#include "pintick/rules/cluster/slow_link.hpp"
#include "pintick/rules/cluster/verdict.hpp"
#include "support/support.hpp"

using namespace pintick;
using namespace pintick::base_detail;
using namespace pintick::doctor_detail;
using namespace pintick::records_detail;
using namespace pintick::rules_detail;

namespace {

KernelSurvey hosts_at(const std::vector<double>& rates, double wobble = 0) {
  KernelSurvey survey{"dgemm", "flop/s", {}};
  for (const double rate : rates) {
    const std::string host = "n" + std::to_string(survey.slots.size());
    survey.slots.push_back(
        {host, "socket 0", "", {rate * (1 - wobble), rate, rate * (1 + wobble)}});
  }
  return survey;
}

template <class Bandwidth>
std::vector<LinkSample> all_pairs(int hosts, Bandwidth bandwidth) {
  std::vector<LinkSample> links;
  for (int a = 0; a < hosts; ++a) {
    for (int b = a + 1; b < hosts; ++b) links.push_back({a, b, 1e-6, bandwidth(a, b)});
  }
  return links;
}

}  // namespace

TEST_CASE("a round robin has every pair once") {
  for (int hosts = 2; hosts <= 12; ++hosts) {
    const RoundRobin pairs(hosts);
    std::multiset<std::pair<int, int>> met;
    for (int round = 0; round < pairs.rounds(); ++round) {
      for (int host = 0; host < hosts; ++host) {
        const int peer = pairs.peer(host, round);
        if (peer < host) continue;
        CHECK(pairs.peer(peer, round) == host);
        CHECK(met.count({host, peer}) == 0);
        met.insert({host, peer});
      }
    }
    CHECK(static_cast<int>(met.size()) == hosts * (hosts - 1) / 2);
  }
}

TEST_CASE("hosts at 89% are named among hosts at 97%, even when they are half") {
  CHECK(diagnose_slow_hosts({hosts_at({97, 89, 97, 89, 96.5, 89, 97.5, 89})}).size() == 4);
  CHECK(diagnose_slow_hosts({hosts_at({97, 96, 97, 95, 96.5, 98, 97.5, 96})}).empty());
}

TEST_CASE(
    "a host is not named for less than the noise, for one bad pass, or for being another model") {
  CHECK(diagnose_slow_hosts({hosts_at({100, 100, 100, 80})}).size() == 1);
  CHECK(diagnose_slow_hosts({hosts_at({100, 100, 100, 80}, 0.1)}).empty());
  KernelSurvey one_bad_pass = hosts_at({100, 100, 100, 100});
  one_bad_pass.slots[2].rates = {50, 50, 100};
  CHECK(diagnose_slow_hosts({one_bad_pass}).empty());
  KernelSurvey mixed = hosts_at({100, 100, 60, 60});
  mixed.slots[2].kind = mixed.slots[3].kind = "older";
  CHECK(diagnose_slow_hosts({mixed}).empty());
}

TEST_CASE("a host 8% slow is named whatever its luck with 2% jitter, and no healthy one is") {
  Random random(3);
  for (int cluster = 0; cluster < 200; ++cluster) {
    std::vector<double> rates(128);
    for (double& rate : rates) rate = 98 + 4 * random.uniform();
    CHECK(diagnose_slow_hosts({hosts_at(rates, 0.01)}).empty());
    rates[17] = 102 * 0.92;
    const Findings found = diagnose_slow_hosts({hosts_at(rates, 0.01)});
    REQUIRE(found.size() == 1);
    CHECK(found[0].hosts.at(0) == "n17");
  }
}

TEST_CASE("one slow route blames the pair, and a slow adapter blames its host") {
  const auto route = all_pairs(8, [](int a, int b) { return a == 2 && b == 5 ? 5e9 : 1e10; });
  const LinkSuspects of_route(route, 8, LinkNorm(route));
  REQUIRE(of_route.suspects.size() == 1);
  CHECK_FALSE(of_route.suspects[0].whole_host);

  const auto adapter = all_pairs(4, [](int a, int b) { return a == 2 || b == 2 ? 5e9 : 1e10; });
  const LinkSuspects of_adapter(adapter, 4, LinkNorm(adapter));
  REQUIRE(of_adapter.suspects.size() == 1);
  CHECK(of_adapter.suspects[0].whole_host);
  CHECK(of_adapter.suspects[0].links.at(0).from == 2);
}

TEST_CASE("a suspect link is cleared by one good repeat, or by a control that is as slow") {
  const LinkSample good{0, 1, 1e-6, 1e10};
  const LinkSample bad{0, 1, 1e-6, 5e9};
  const LinkNorm healthy({good});
  const std::vector<std::string> hosts = {"a", "b"};
  const Findings found = diagnose_slow_link(false, {bad, bad}, healthy, healthy, hosts);
  CHECK(found.at(0).hosts == hosts);
  CHECK(select_hosts_to_exclude(found) == std::vector<std::string>{"a"});
  CHECK(diagnose_slow_link(false, {bad, good}, healthy, healthy, hosts).empty());
  CHECK(diagnose_slow_link(false, {bad, bad}, healthy, LinkNorm({bad}), hosts).empty());
}

TEST_CASE("a few slow pairs are named, and many are the network's shape or passing congestion") {
  const Findings slow = {catalogue::SlowLink::warning()};
  const auto ids = [](const Findings& findings) {
    std::vector<std::string> all;
    for (const Finding& finding : findings) all.push_back(finding.id);
    return text::join(all, " ");
  };

  const auto few = all_pairs(16, [](int a, int b) { return a < 3 && b == a + 8 ? 5e9 : 1e10; });
  const LinkSuspects of_few(few, 16, LinkNorm(few));
  CHECK(count_suspects_to_repeat(of_few, few.size()) == 3);
  CHECK(ids(diagnose_repeated_links(of_few, few.size(), {slow, slow, slow})) ==
        "slow-link slow-link slow-link");
  CHECK(ids(diagnose_repeated_links(of_few, few.size(), {slow, {}})) ==
        "slow-link passing-congestion not-surveyed");

  // Three hosts lie behind another switch, and host 15 has a slow adapter besides.
  const auto many =
      all_pairs(16, [](int a, int b) { return b == 15 || (a < 3 && b >= 3) ? 5e9 : 1e10; });
  const LinkSuspects of_many(many, 16, LinkNorm(many));
  REQUIRE(count_suspects_to_repeat(of_many, many.size()) == 1 + 8);
  std::vector<Findings> repeated(1 + 8, slow);
  CHECK(ids(diagnose_repeated_links(of_many, many.size(), repeated)) == "slow-link network-tiers");
  std::fill(repeated.begin() + 1, repeated.end(), Findings{});
  CHECK(ids(diagnose_repeated_links(of_many, many.size(), repeated)) ==
        "slow-link passing-congestion");
}

TEST_CASE("load and swapping must be there in both samples") {
  const Load idle{"n1"};
  const Load busy{"n1", {{42, "leftover", 1.0, {3}}}, 5e7};
  CHECK(support::alarms(lasting_load({busy}, {busy})) == "foreign-load swapping");
  CHECK(lasting_load({idle}, {busy}).empty());
  CHECK(lasting_load({busy}, {idle}).empty());
}

TEST_CASE("among 1,024 hosts with 1% jitter, one 4% slow is named whatever its luck") {
  Random random(4);
  for (int cluster = 0; cluster < 20; ++cluster) {
    KernelSurvey survey = hosts_at(std::vector<double>(1024));
    const auto run = [&](SlotRecord& host, double speed) {
      host.rates.resize(7);
      for (double& rate : host.rates) rate = speed / (1 + 0.02 * random.uniform());
    };
    for (SlotRecord& host : survey.slots) run(host, 99 + 2 * random.uniform());
    CHECK(diagnose_slow_hosts({survey}).empty());
    run(survey.slots[700], 101 * 0.96);
    const Findings found = diagnose_slow_hosts({survey});
    REQUIRE(found.size() == 1);
    CHECK(found[0].hosts.at(0) == "n700");
  }
}

TEST_CASE("the only link of two hosts is held against its other way") {
  const auto suspects = [](double back) {
    const std::vector<LinkSample> link = {{0, 1, 1e-6, 1e10, back}};
    return count_suspects_to_repeat(LinkSuspects(link, 2, LinkNorm(link)), 1);
  };
  CHECK(suspects(7e9) == 0);
  CHECK(suspects(2e9) == 1);
  const LinkSample link{0, 1, 1e-6, 1e10, 2e9};
  const Findings found =
      diagnose_slow_link(false, {link}, LinkNorm({link}), LinkNorm({link}), {"a", "b"});
  CHECK(support::contains(found.at(0).message, "2.00 GB/s from b to a"));
}

TEST_CASE("a host that receives slowly is the first suspect, however congested all links were") {
  Random random(6);
  for (int trial = 0; trial < 200; ++trial) {
    const int throttled = trial % 4;
    const auto rate_to = [&](int host) {
      return host == throttled ? 5e7 : 1e8 * std::pow(20, random.uniform());
    };
    std::vector<LinkSample> links;
    for (int a = 0; a < 4; ++a) {
      for (int b = a + 1; b < 4; ++b) links.push_back({a, b, 3e-5, rate_to(b), rate_to(a)});
    }
    const LinkNorm norm(links);
    if (!norm.is_bandwidth_low(5e7)) continue;
    const LinkSuspects found(links, 4, norm);
    REQUIRE(count_suspects_to_repeat(found, links.size()) > 0);
    CHECK((found.suspects[0].whole_host && found.suspects[0].links[0].from == throttled));
  }
}

TEST_CASE("a link that was only congested does not count against a shared switch") {
  std::vector<LinkSample> links;
  const auto rate_to = [](int host) { return host == 2 || host == 3 ? 1e8 : 1e10; };
  for (int a = 0; a < 6; ++a) {
    for (int b = a + 1; b < 6; ++b) links.push_back({a, b, 1e-6, rate_to(b), rate_to(a)});
  }
  links[0].back = 1e9;
  const LinkSuspects found(links, 6, LinkNorm(links));
  REQUIRE(found.slow_links.size() == 10);
  const Findings confirmed(1);
  CHECK(select_confirmed_links(found, links.size(), {confirmed, confirmed, {}}).size() == 9);
  CHECK(select_confirmed_links(found, links.size(), {{}, {}, {}}).size() == 10);
}
