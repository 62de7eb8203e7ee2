// workers threads|processes|escape|memory: two workers outside OpenMP, in a program that links it,
// as through a BLAS. Prints their masks, and keeps them busy until it is ended.
// workers execute PROGRAM: runs that program as a child process instead.
#include <omp.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <thread>
#include <vector>

#include "pintick/os/affinity/affinity.hpp"

namespace {

[[noreturn]] void work() {
  std::printf("%s\n", pintick::thread_cpus().str().c_str());
  std::fflush(stdout);
  for (;;) omp_get_wtime();
}

}  // namespace

int main(int argc, char** argv) {
  const std::string kind = argc > 1 ? argv[1] : "threads";
  if (kind == "execute") {
    if (fork() == 0) execv(argv[2], argv + 2);
    return wait(nullptr) < 0 ? 1 : 0;
  }
  const int cpu = argc > 2 ? std::stoi(argv[2]) : 0;
  alarm(120);
  // With "memory CPU", it moves there after it has touched its data.
  const std::vector<char> data(kind == "memory" ? 48 << 20 : 1, 1);
  if (kind == "memory") pintick::pin_thread({cpu, cpu + 2});
  for (int worker = 0; worker < 2; ++worker) {
    if (kind != "processes") {
      std::thread([=] {
        if (kind == "escape" && worker == 1) pintick::pin_thread({cpu});
        work();
      }).detach();
    } else if (fork() == 0) {
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      work();
    }
  }
  // A pool's parent has sleeping helpers.
  for (int helper = 0; kind == "processes" && helper < 3; ++helper) std::thread(pause).detach();
  pause();
  return data.back();
}
