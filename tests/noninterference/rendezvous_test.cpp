#include "job/rendezvous.hpp"

#include <unistd.h>

#include <algorithm>
#include <random>
#include <string>
#include <thread>
#include <vector>

#include "support/support.hpp"

namespace {

using pintick::profiler::Rendezvous;

const std::string directory = "rendezvous_test_" + std::to_string(getpid());

// A rank for each delay, or none where it is negative. Returns how many found that all arrived.
long count_successful_ranks(const std::vector<int>& delays_us, double timeout_seconds) {
  const int ranks = static_cast<int>(delays_us.size());
  std::vector<int> succeeded(delays_us.size());
  std::vector<std::thread> threads;
  for (std::size_t rank = 0; rank < delays_us.size(); ++rank) {
    if (delays_us[rank] < 0) continue;
    threads.emplace_back([&, rank] {
      ::usleep(static_cast<unsigned>(delays_us[rank]));
      Rendezvous rendezvous(directory, static_cast<int>(rank), ranks, timeout_seconds);
      if (!rendezvous.register_rank()) return;
      succeeded[rank] = rendezvous.wait_for_all_ranks([] {});
      if (succeeded[rank] == 0) rendezvous.leave();
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (int rank = 0; rank < ranks; ++rank) {
    if (succeeded[static_cast<std::size_t>(rank)] != 0) Rendezvous(directory, rank, ranks).leave();
  }
  CHECK(::access(directory.c_str(), F_OK) != 0);
  return std::count(succeeded.begin(), succeeded.end(), 1);
}

}  // namespace

TEST_CASE("ranks that all arrive find each other") {
  CHECK(count_successful_ranks({0, 0}, 60) == 2);
  CHECK(count_successful_ranks({20000, 0, 5000, 30000}, 60) == 4);
}

TEST_CASE("one missing rank is noticed, whichever it is") {
  CHECK(count_successful_ranks({-1, 0, 0}, 0.01) == 0);
  CHECK(count_successful_ranks({0, -1, 0}, 0.01) == 0);
  CHECK(count_successful_ranks({0, 0, -1}, 0.01) == 0);
}

TEST_CASE("ranks agree even when some arrive just as the others time out") {
  std::mt19937 random(7);
  for (int round = 0; round < 300; ++round) {
    std::vector<int> delays_us(2 + random() % 4);
    for (int& delay : delays_us) delay = static_cast<int>(random() % 3000);
    const long succeeded = count_successful_ranks(delays_us, 1e-3);
    CHECK((succeeded == 0 || succeeded == static_cast<long>(delays_us.size())));
  }
}

TEST_CASE("a directory that cannot be created is refused") {
  CHECK(!Rendezvous("/dev/null/directory", 0, 2).register_rank());
}
