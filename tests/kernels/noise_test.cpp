#include <vector>

#include "pintick/kernels/node/noise.hpp"
#include "pintick/os/procfs/interrupts.hpp"
#include "pintick/rules/cluster/noisy_core.hpp"
#include "support/support.hpp"

namespace pt = pintick;
using support::contains;

namespace {

// Steps by 50 ns, but stalls for `stall` seconds every `period`.
struct StallingClock {
  double period;
  double stall;
  double time = 0;
  double next_stall = period / 2;

  double resolution() const { return 50e-9; }
  double now() {
    if (time >= next_stall) {
      time += stall;
      next_stall += period;
    }
    return time += 50e-9;
  }
};

std::vector<pt::CoreNoise> host(const std::string& name, const std::vector<double>& shares) {
  std::vector<pt::CoreNoise> cores;
  for (const double share : shares) {
    cores.push_back({name, static_cast<int>(cores.size()), 1, share, share});
  }
  return cores;
}

}  // namespace

TEST_CASE("noise finds the length and rate of injected stalls") {
  const pt::CoreNoise noise = pt::kernels::noise(0.1, StallingClock{0.01, 0.001});
  CHECK(noise.lost_share() == doctest::Approx(0.1).epsilon(0.001));
  CHECK(noise.steady_share == doctest::Approx(0.1).epsilon(0.001));
  CHECK(noise.main_count == 10);
  CHECK(noise.main_seconds * 1000 == doctest::Approx(1).epsilon(0.001));
  CHECK(pt::kernels::noise(0.01, StallingClock{1, 0}).lost_seconds == 0);
}

TEST_CASE("one long stall is a note, not a warning") {
  auto cores = host("n1", {0.002});
  cores.push_back(pt::kernels::noise(0.1, StallingClock{0.08, 0.03}));
  cores.back().host = "n1";
  const pt::Findings findings = pt::diagnose_noise(cores);
  CHECK(support::find(findings, "noisy-core"));
  CHECK(support::alarms(findings) == "");
}

TEST_CASE("a core is compared with the others of its host") {
  CHECK(pt::diagnose_noise(host("n1", {0.012, 0.002, 0.003, 0.002})).empty());
  CHECK(pt::diagnose_noise(host("n1", {0.03, 0.035, 0.04, 0.055})).empty());
  CHECK(pt::diagnose_noise(host("n1", {0.03})).empty());
  CHECK(support::alarms(pt::diagnose_noise(host("n1", {0.1}))) == "noisy-core");

  const pt::Findings findings = pt::diagnose_noise(host("n1", {0.002, 0.1}));
  REQUIRE(support::alarms(findings) == "noisy-core");
  CHECK(contains(findings[0].message, "CPU 1 on n1 lost 10%"));
  CHECK(contains(findings[0].advice, "--os-cpus 1"));
}

TEST_CASE("on a host that is noisy throughout, run-queue wait decides") {
  auto cores = host("n1", {0.13, 0.22});
  CHECK(support::alarms(pt::diagnose_noise(cores)) == "");
  cores[1].wait_seconds = 0.1;
  CHECK(support::alarms(pt::diagnose_noise(cores)) == "noisy-core");

  cores = host("n1", {0.5, 0.48, 0.53});
  for (pt::CoreNoise& core : cores) core.wait_seconds = core.lost_seconds - 0.01;
  CHECK(support::alarms(pt::diagnose_noise(cores)) == "disturbed");
}

TEST_CASE("the same core on most hosts is one systematic finding") {
  std::vector<pt::CoreNoise> cores;
  for (int number = 0; number < 45; ++number) {
    const auto more = host("n" + std::to_string(number), {number < 44 ? 0.06 : 0.0, 0.001, 0.002});
    cores.insert(cores.end(), more.begin(), more.end());
  }
  const pt::Findings findings = pt::diagnose_noise(cores);
  REQUIRE(findings.size() == 1);
  CHECK(contains(findings[0].message, "44 of 45 hosts, so it is systematic"));
  CHECK(contains(findings[0].advice, "--exclude-os-core"));
}

TEST_CASE("interrupts are counted by CPU number, past offline CPUs and new sources") {
  const pt::os_detail::InterruptTable before{
      "       CPU0   CPU2\n"
      " 24:     10    100   PCI-MSI 1-edge   eth0\n"
      "LOC:    500    600   Local timer interrupts\n"
      "ERR:      3\n"};
  const pt::os_detail::InterruptTable after{
      "       CPU0   CPU2\n"
      " 23:      0      5   PCI-MSI 2-edge   nvme0q1\n"
      " 24:     10    900   PCI-MSI 1-edge   eth0\n"
      "LOC:    750    850   Local timer interrupts\n"
      "ERR:      9\n"};
  pt::CoreNoise busy{"n1", 2};
  after.count_since(before, busy);
  CHECK(busy.interrupts == 1055);
  CHECK(busy.device_interrupts == 805);
  CHECK(busy.main_interrupt == "eth0");
  pt::CoreNoise quiet{"n1", 0};
  after.count_since(before, quiet);
  CHECK(quiet.device_interrupts == 0);
  CHECK(quiet.main_interrupt == "Local timer interrupts");
}
