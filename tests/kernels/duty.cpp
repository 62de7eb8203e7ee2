// duty MILLISECONDS_BUSY MILLISECONDS_IDLE: a disturbance to inject with taskset. Ends after a
// minute.

#include <chrono>
#include <string>
#include <thread>

int main(int argc, char** argv) {
  using Clock = std::chrono::steady_clock;
  if (argc != 3) return 2;
  const std::chrono::milliseconds busy{std::stoi(argv[1])};
  const std::chrono::milliseconds idle{std::stoi(argv[2])};
  for (const auto end = Clock::now() + std::chrono::minutes{1}; Clock::now() < end;) {
    for (const auto until = Clock::now() + busy; Clock::now() < until;) {
    }
    std::this_thread::sleep_for(idle);
  }
}
