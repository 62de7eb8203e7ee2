#include <unistd.h>

#include "pintick/base/parse.hpp"
#include "pintick/os/launch/environment.hpp"
#include "pintick/os/procfs/parse.hpp"
#include "pintick/os/procfs/proc.hpp"
#include "pintick/records/launchers.hpp"
#include "support/support.hpp"

using namespace pintick;
using namespace pintick::os_detail;

namespace {

double to_seconds(double ticks) { return ticks / static_cast<double>(sysconf(_SC_CLK_TCK)); }

}  // namespace

TEST_CASE("a task name may hold spaces, newlines and parentheses") {
  std::string content = "1 (a) S 9 (\nb) R";
  for (int field = 4; field <= 52; ++field) content += ' ' + std::to_string(field);
  const TaskStat stat = parse_task_stat(content);
  CHECK(stat.name == "a) S 9 (\nb");
  CHECK(stat.is_running);
  CHECK(stat.parent_pid == 4);
  CHECK(stat.cpu_seconds == doctest::Approx(to_seconds(14 + 15)));
  CHECK(stat.last_cpu == 39);
  CHECK(parse_task_stat("").last_cpu == -1);
  CHECK(read_parent_pid(getpid()) == getppid());
}

TEST_CASE("a mapping keeps the spaces in its path") {
  const auto mappings = parse_maps(
      "7f00-7f80 rw-s 00000000 00:1a 42      /dev/shm/a b (deleted)\n"
      "8000-9000 r-xp 00000000 00:00 0 \n"
      "ffffffffff600000-ffffffffff601000 --xp 00000000 00:00 0   [vsyscall]\n");
  REQUIRE(mappings.size() == 2);
  CHECK(mappings[0].start == 0x7f00);
  CHECK(mappings[0].end == 0x7f80);
  CHECK(mappings[0].is_shared_writable);
  CHECK(mappings[0].inode == 42);
  CHECK(mappings[0].path == "/dev/shm/a b (deleted)");
  CHECK_FALSE(mappings[1].is_shared_writable);
  CHECK(mappings[1].path.empty());
}

TEST_CASE("the TCP table gives each socket's port, state and inode") {
  const auto sockets = parse_tcp_sockets(
      "  sl  local_address rem_address   st\n"
      "   0: 0100007F:1F90 00000000:0000 0A 00000000:00000000 00:00000000 00000000  1000  0 77 "
      "1\n");
  REQUIRE(sockets.size() == 1);
  CHECK(sockets[0].local_port == 8080);
  CHECK(sockets[0].is_listening);
  CHECK(sockets[0].inode == 77);
}

TEST_CASE("CPU times and keyed fields come from the right line and column") {
  const CpuStat stat = parse_cpu_stat("cpu  9 9 9\ncpu10 9 9 9\ncpu1 1 2 3 4 5 6 7 8 9\n", 1);
  CHECK(stat.busy == doctest::Approx(to_seconds(6)));
  CHECK(stat.stolen == doctest::Approx(to_seconds(8)));
  CHECK(parse_schedstat("2000000000 500000000 3\n").waiting == doctest::Approx(0.5));
  CHECK(base_detail::parse_field("inactive_anon 1\nanon 2\n", "anon ") == 2);
  CHECK(base_detail::parse_field("se.nr_migrations   :   5\n", "se.nr_migrations") == 5);
  CHECK(base_detail::parse_field("max\n", "") == 0);
}

TEST_CASE("the launcher table gives programs, protocols and job ids") {
  CHECK(records_detail::is_launcher_command("srun"));
  CHECK_FALSE(records_detail::is_launcher_command("slurmstepd"));
  CHECK(records_detail::is_launcher_program("slurmstepd"));
  CHECK_FALSE(records_detail::is_launcher_program("run"));
  CHECK_FALSE(records_detail::is_launcher_program(""));
  CHECK(has_mpi_protocol({{"PMI_FD", "5"}}));
  CHECK_FALSE(has_mpi_protocol({{"SLURM_PROCID", "0"}, {"PMIX_MCA_gds", "hash"}}));
  CHECK(find_job_id({{"FLUX_JOB_ID", "f1"}, {"SLURM_JOB_ID", "7"}}) == "7");
}

TEST_CASE("a number may have leading white space and a plus sign") {
  CHECK(base_detail::parse_integer(" +2") == 2);
  CHECK(base_detail::parse_leading_double(" +2.5 s") == 2.5);
  CHECK(!base_detail::parse_integer("+"));
}
