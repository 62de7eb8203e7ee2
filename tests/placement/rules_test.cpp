#include "machines.hpp"
#include "pintick/base/text.hpp"
#include "pintick/os/launch/launcher.hpp"
#include "pintick/rules/placement.hpp"
#include "support/support.hpp"

using namespace pintick;
using support::contains;

namespace {

// A rank is written as its threads' masks, separated by spaces.
Report job(const std::vector<std::string>& ranks,
           const Machine& machine = regular_machine(2, 4, 2)) {
  Report report;
  report.layouts = {machine.layout()};
  report.layouts.front().hosts = {"n1"};
  for (const std::string& masks : ranks) {
    Process process{static_cast<int>(report.processes.size()), "n1", 100, "open-mpi"};
    process.runtime = "libgomp";
    process.cpuset = machine.cpuset;
    int thread = 0;
    for (const std::string& mask : text::split(masks, ' ')) {
      report.placement.push_back({process.rank, thread++, "n1", CpuSet::parse(mask)});
    }
    report.processes.push_back(process);
  }
  return report;
}

std::string alarms(const Report& report) { return support::alarms(diagnose_placement(report)); }

// All that the finding says, or empty.
std::string finding_text(const Report& report, const std::string& id) {
  const Findings findings = diagnose_placement(report);
  const Finding* finding = support::find(findings, id);
  return finding ? finding->message + '\n' + finding->cause + '\n' + finding->advice : "";
}

Report with_gpus(Report report, const std::vector<std::vector<Gpu>>& visible) {
  for (ThreadPlace& place : report.placement) {
    Process& process = report.processes[static_cast<std::size_t>(place.rank)];
    process.gpus = visible[static_cast<std::size_t>(place.rank)];
    if (process.gpu()) place.gpu = process.gpu()->id();
  }
  return report;
}

}  // namespace

TEST_CASE("healthy jobs have no warnings") {
  CHECK(diagnose_placement(job({"0 2 4 6", "8 10 12 14"})).empty());
  CHECK(diagnose_placement(job({"0-7 0-7", "8-15 8-15", "0-7 0-7", "8-15 8-15"})).empty());
  CHECK(alarms(job({"0-15 0-15", "0-15 0-15"})) == "");
  CHECK(alarms(job({"2 3 4 5 6 7 8 9 10 11 12 13 14 15"})) == "");
}

TEST_CASE("threads-stacked") {
  Report stacked = job({"0-1 0-1 0-1 0-1", "8-9 8-9 8-9 8-9"});
  CHECK(alarms(stacked) == "threads-stacked");
  CHECK(contains(finding_text(stacked, "threads-stacked"),
                 "4 threads of rank 0 share 1 core (CPU 0-1), 6 cores idle"));
  CHECK(contains(finding_text(stacked, "threads-stacked"), "--map-by slot:PE=4"));
  stacked.processes[0].launcher = "mpich";
  CHECK(contains(finding_text(stacked, "threads-stacked"), "-bind-to core:4"));
  stacked.layouts.clear();
  CHECK(alarms(stacked) == "threads-stacked");

  Report helped = job({"0 0 0"});
  helped.placement[1].idle = helped.placement[2].idle = true;
  CHECK(alarms(helped) == "");
}

TEST_CASE("srun that did not inherit --cpus-per-task") {
  Report report = job({"0 0 0 0", "1 1 1 1"}, regular_machine(1, 8, 1));
  report.layouts[0].cpuset = {0, 1};
  report.processes[0].launcher = "slurm";
  report.processes[0].environment.set("SLURM_CPUS_PER_TASK", "4");
  CHECK(contains(finding_text(report, "threads-stacked"), "srun --cpus-per-task=4"));
}

TEST_CASE("ranks-overlap") {
  CHECK(alarms(job({"0 2", "0 2"})) == "ranks-overlap");
  const Machine flat = regular_machine(1, 8, 1);
  CHECK(alarms(job({"0-1 0-1", "1-2 1-2"}, flat)) == "ranks-overlap");
  CHECK(alarms(job({"0-1", "1-2"}, flat)) == "");
}

TEST_CASE("oversubscribed") {
  Report report = job({"0-1 0-1", "0-1 0-1"}, regular_machine(1, 2, 1));
  report.processes[0].environment.set("OMP_NUM_THREADS", "2");
  CHECK(alarms(report) == "oversubscribed");
  CHECK(contains(finding_text(report, "oversubscribed"),
                 "factor of 2; OMP_NUM_THREADS is 2 on rank 0, unset on rank 1"));
}

TEST_CASE("a pool of processes is told to start fewer workers") {
  Report report = job({"0-1 0-1 0-1 0-1"}, regular_machine(1, 2, 1));
  CHECK_FALSE(contains(finding_text(report, "oversubscribed"), "worker"));
  report.processes[0].working_processes = 4;
  CHECK(contains(finding_text(report, "oversubscribed"), "\nstart at most 2 workers"));
  CHECK_FALSE(contains(finding_text(report, "oversubscribed"), "not set"));
  report.processes[0].cpu_quota = 1;
  CHECK(contains(finding_text(report, "throttled"), "start at most 1 worker"));
}

TEST_CASE("threads-stacked names what went wrong under pintick run") {
  const auto told = [](const std::string& masks, const char* initial_mask) {
    Report report = job({masks}, regular_machine(1, 8, 1));
    report.processes[0].environment = {{"PINTICK_CPUS", initial_mask}, {"OMP_PROC_BIND", "close"}};
    report.processes[0].started_on = CpuSet::parse(initial_mask);
    return finding_text(report, "threads-stacked");
  };
  CHECK(contains(told("0 0", "0-1"), "binds the first thread"));
  CHECK(contains(told("0 0", "0-1"), "`--bind rank`"));
  CHECK(contains(told("0-3 1 0-3 1", "0-3"), "inherit OMP_PLACES"));
  CHECK(contains(told("0 0 1 1", "0-1"), "more threads than it was placed for"));
  CHECK(told("0-1 1", "0-1") == "");
}

TEST_CASE("smt-shared, numa-spanning and mixed-core-kinds name the better CPUs") {
  CHECK(alarms(job({"0 1 2 3"})) == "smt-shared");
  CHECK(contains(finding_text(job({"0 1 2 3"}), "smt-shared"), "CPU 0,2,4,6"));
  CHECK(alarms(job({"0", "1"})) == "smt-shared");
  CHECK(alarms(job({"0 8", "2 10"})) == "numa-spanning");
  CHECK(contains(finding_text(job({"0 8", "2 10"}), "numa-spanning"), "rank 1 on CPU 8,10"));
  CHECK(finding_text(job({"0 2 4 8 10 12"}), "numa-spanning") == "");
  CHECK(alarms(job({"0 4"}, hybrid_machine())) == "mixed-core-kinds");
  CHECK(contains(finding_text(job({"0 4"}, hybrid_machine()), "mixed-core-kinds"), "CPU 0,2"));
  CHECK(alarms(job({"0 2", "4 5"}, hybrid_machine())) == "");
}

TEST_CASE("conflicting-settings") {
  Report report = job({"0 2"});
  Process& process = report.processes[0];
  process.environment = {{"OMP_PROC_BIND", "close"}, {"OMP_PLACES", "{0:2}:2:2"}};
  CHECK(alarms(report) == "");
  process.environment.set("OMP_PLACES", "{0:2}:3:8,{40}");
  CHECK(contains(finding_text(report, "conflicting-settings"), "CPU 16-17,40"));
  process.environment.set("OMP_PROC_BIND", "false");
  CHECK(contains(finding_text(report, "conflicting-settings"), "OMP_PROC_BIND wins"));
  process.environment = {{"OMP_PROC_BIND", "true"}, {"KMP_AFFINITY", "scatter"}};
  CHECK(contains(finding_text(report, "conflicting-settings"), "in libgomp, OMP_PROC_BIND wins"));
  process.runtime = "libomp";
  CHECK(contains(finding_text(report, "conflicting-settings"), "in libomp, KMP_AFFINITY wins"));
}

TEST_CASE("GPUs") {
  Machine machine = regular_machine(2, 4, 2);
  const Gpu first{"amd", "", "0000:01:00.0"};
  const Gpu second{"amd", "", "0001:01:00.0"};
  const Gpu first_used{"amd", "", "0000:01:00.0", true};
  machine.gpus = {{"amd", first.pci, CpuSet::parse("8-15")},
                  {"amd", second.pci, CpuSet::parse("0-7")}};
  CHECK(diagnose_placement(with_gpus(job({"8", "0"}, machine), {{first}, {second}})).empty());

  const Report far = with_gpus(job({"0", "8"}, machine), {{first}, {second}});
  CHECK(alarms(far) == "gpu-far");
  CHECK(contains(finding_text(far, "gpu-far"), "rank 0 within CPU 8-15"));

  Report shared =
      with_gpus(job({"8", "10"}, machine), {{first_used, second}, {first_used, second}});
  CHECK(alarms(shared) == "gpu-shared");
  CHECK(
      contains(finding_text(shared, "gpu-shared"), "2 ranks on one GPU (0000:01:00.0), 1 idle\n"));
  shared.processes[1].memory_group = 1;
  CHECK(contains(finding_text(shared, "gpu-shared"), "2 shared-memory groups"));

  const Report unknown = with_gpus(job({"8", "0"}, machine), {{first, second}, {first, second}});
  CHECK(alarms(unknown) == "");
  CHECK(contains(finding_text(unknown, "gpu-shared"), "only visibility is known"));
  CHECK(alarms(with_gpus(job({"8", "0", "10", "2"}, machine),
                         {{first}, {second}, {first}, {second}})) == "");
}

TEST_CASE("other jobs' cores and GPUs are not idle") {
  Machine machine = regular_machine(2, 4, 2);
  const Gpu first{"nvidia", "", "0000:01:00.0"};
  machine.gpus = {{"nvidia", first.pci, machine.cpuset},
                  {"nvidia", "0000:02:00.0", machine.cpuset}};
  Report report = with_gpus(job({"0 1 2 3", "4 5 6 7"}, machine), {{first}, {first}});
  const auto allocate = [&](int cpus, int gpus) {
    for (Process& process : report.processes) {
      process.launcher = "slurm";
      process.job_mask = CpuSet::parse("0-" + std::to_string(cpus - 1));
      process.job_cpus = cpus;
      process.job_gpus = gpus;
    }
  };
  allocate(8, 1);
  CHECK(alarms(report) == "");
  allocate(16, 2);
  CHECK(alarms(report) == "smt-shared gpu-shared");
}

TEST_CASE("nic-far") {
  Machine machine = regular_machine(2, 4, 2);
  machine.nics = {{"mlx5_0", "", CpuSet::parse("0-7")}, {"mlx5_1", "", CpuSet::parse("8-15")}};
  Report report = job({"0", "8"}, machine);
  report.placement[0].nic = report.placement[1].nic = "mlx5_0";
  CHECK(contains(finding_text(report, "nic-far"), "mlx5_1 for rank 1"));
  report.placement[1].nic = "mlx5_1";
  CHECK(alarms(report) == "");
}

TEST_CASE("hosts are diagnosed separately, and a fault is reported once") {
  Report report;
  report.layouts = {regular_machine(1, 4, 1).layout()};
  for (int host = 0; host < 100; ++host) {
    const std::string name = 'n' + std::to_string(host);
    report.layouts[0].hosts.push_back(name);
    report.placement.push_back({2 * host, 0, name, {0}});
    report.placement.push_back({2 * host + 1, 0, name, {host % 50 == 7 ? 0 : 1}});
  }
  const Findings findings = diagnose_placement(report);
  REQUIRE(findings.size() == 1);
  CHECK(text::join(findings[0].hosts, " ") == "n7 n57");
}

TEST_CASE("Slurm's variables count only inside a step") {
  Tags variables{
      {"SLURM_NTASKS", "7"}, {"SLURM_LOCALID", "0"}, {"SLURM_TASKS_PER_NODE", "2(x3),1"}};
  CHECK(os_detail::parse_launch(variables).launcher == "");
  variables.set("SLURM_STEP_ID", "0");
  variables.set("SLURM_NODEID", "2");
  CHECK(os_detail::parse_launch(variables).local_size == 2);
  variables.set("SLURM_NODEID", "3");
  CHECK(os_detail::parse_launch(variables).local_size == 1);
}
