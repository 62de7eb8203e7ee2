// Programs without MPI for one_process.sh, chosen by the first argument.

#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "pintick/region.h"

namespace {

using Arguments = std::vector<std::string>;

void sleep_in_region(const char* name) {
  PINTICK_REGION(name);
  usleep(20000);
}

void names(const Arguments&) {
  PINTICK_REGION("outer");
  char buffer[16];
  for (int i = 0; i < 6; ++i) {
    std::snprintf(buffer, sizeof buffer, "band %d", i % 3);
    const auto& unchanging = buffer;
    {
      PINTICK_REGION(unchanging);
    }
    {
      PINTICK_REGION("band " + std::to_string(i % 3));
    }
    {
      PINTICK_REGION(std::string_view(buffer, 4));
    }
    {
      PINTICK_REGION(i % 2 == 0 ? "yin" : "yan");
    }
    pintick_begin(buffer);
    pintick_add_flops(100);
    pintick_end(buffer);
  }
  sleep_in_region("sleep");
}

void invalid_names(const Arguments& arguments) {
  const int name_count = arguments.empty() ? 50000 : std::stoi(arguments[0]);
  const std::string huge(1 << 20, 'x');
  for (const char* name :
       {static_cast<const char*>(nullptr), "", huge.c_str(), "\xFF\xFE\"\n", "=1+1"}) {
    pintick_begin(name);
    pintick_end(name);
    PINTICK_REGION(name);
  }
  pintick_begin("deep");
  for (int i = 0; i < 5000; ++i) pintick_begin(std::to_string(i).c_str());
  pintick_end("deep");
  sleep_in_region("known");
  for (int i = 0; i < name_count; ++i) {
    PINTICK_REGION("name " + std::to_string(i));
  }
  sleep_in_region("known");
}

void many_calls(const Arguments& arguments) {
  for (long left = std::stol(arguments[0]); left > 0; --left) {
    PINTICK_REGION("call");
  }
}

void teams(const Arguments&) {
  for (const char* opener : {"first", "second", "first"}) {
    PINTICK_REGION("solve");
    PINTICK_REGION(opener);
#pragma omp parallel num_threads(3)
    {
      PINTICK_REGION("work");
      sleep_in_region("inner");
    }
  }
#pragma omp parallel num_threads(3)
  sleep_in_region("bare");
}

// Its output waits in stdio's buffer until exit.
void fills_log(const Arguments&) {
  PINTICK_REGION("print");
  std::printf("%999d\n", 0);
}

// Threads that take turns, beside a team that does not.
void serialised_threads(const Arguments&) {
  {
    PINTICK_REGION("step");
#pragma omp parallel num_threads(10)
#pragma omp critical
    sleep_in_region("critical");
  }
#pragma omp parallel num_threads(10)
  for (int i = 0; i < 3; ++i) sleep_in_region("together");

  std::mutex turn;
  std::vector<std::thread> pool(3);
  for (std::thread& thread : pool) {
    thread = std::thread([&] {
      for (int i = 0; i < 2; ++i) {
        const std::lock_guard<std::mutex> lock(turn);
        sleep_in_region("pooled");
      }
      usleep(100000);  // A thread that ended would hand its tree to the next.
    });
  }
  for (std::thread& thread : pool) thread.join();
}

void throw_from_regions() {
  PINTICK_REGION("thrown");
  try {
    PINTICK_REGION("scope");
    throw 1;
  } catch (int) {
    PINTICK_REGION("after");
  }
  pintick_begin("pair");
  throw 2;
}

void jump_from_regions() {
  static std::jmp_buf jump_buffer;
  PINTICK_REGION("jumped");
  if (setjmp(jump_buffer) != 0) return;
  [] {
    PINTICK_REGION("scope");
    pintick_begin("pair");
    pintick_begin("scope");
    std::longjmp(jump_buffer, 1);
  }();
}

void skip_region_ends(const Arguments&) {
  for (int i = 0; i < 3; ++i) {
    try {
      throw_from_regions();
    } catch (int) {
      jump_from_regions();
    }
  }
  sleep_in_region("last");
}

void short_threads(const Arguments&) {
  for (int wave = 0; wave < 50; ++wave) {
    std::vector<std::thread> threads(4);
    for (std::thread& thread : threads) thread = std::thread(many_calls, Arguments{"10"});
    for (std::thread& thread : threads) thread.join();
  }
  std::thread([] { pintick_begin("abandoned"); }).join();
}

void report_while_running(const Arguments&) {
  std::atomic<int> calls{0};
  std::atomic<bool> done{false};
  std::thread busy([&] {
    while (!done) {
      PINTICK_REGION(std::to_string(calls.fetch_add(1, std::memory_order_relaxed) % 500));
      pintick_add_bytes(1);
    }
  });
  while (calls.load(std::memory_order_relaxed) == 0) std::this_thread::yield();
  for (int i = 0; i < 3; ++i) pintick_report();
  done = true;
  busy.join();
}

void plugins(const Arguments& libraries) {
  PINTICK_REGION("host");
  for (const std::string& path : libraries) {
    void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) std::abort();
    reinterpret_cast<void (*)()>(dlsym(library, "plugin_work"))();
    dlclose(library);
  }
}

void forks(const Arguments&) {
  sleep_in_region("parent");
  if (fork() == 0) std::exit(0);
  wait(nullptr);
}

// Redirects its own standard streams, as a daemon does, and runs until the file `release` exists.
void redirect_streams(const Arguments&) {
  sleep_in_region("redirected");
  for (std::FILE* stream : {stdout, stderr}) {
    if (std::freopen("/dev/null", "w", stream) == nullptr) std::abort();
  }
  while (access("release", F_OK) != 0) usleep(10'000);
}

void stopped(const Arguments& arguments) {
  if (!arguments.empty()) std::signal(SIGTERM, [](int) { _exit(7); });
  sleep_in_region("done");
  pintick_begin("running");
  std::raise(SIGTERM);
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, void (*)(const Arguments&)> programs{
      {"names", names},
      {"invalid-names", invalid_names},
      {"many-calls", many_calls},
      {"teams", teams},
      {"serialised-threads", serialised_threads},
      {"fills-log", fills_log},
      {"skip-region-ends", skip_region_ends},
      {"short-threads", short_threads},
      {"report-while-running", report_while_running},
      {"plugins", plugins},
      {"forks", forks},
      {"redirect-streams", redirect_streams},
      {"stopped", stopped}};
  programs.at(argv[1])({argv + 2, argv + argc});
}
