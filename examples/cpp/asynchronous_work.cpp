// Work that a call only starts, as on a GPU, counted in your own unit.
//   g++ -O2 -pthread -I pintick/include asynchronous_work.cpp
// With CUDA the body launches your kernel, and the hook is pt::Wait{cudaDeviceSynchronize}.
#include <future>
#include <pintick/pintick.hpp>
#include <vector>

namespace pt = pintick;

// Stands in for a device: launch returns at once, and the work runs on another thread.
class Device {
 public:
  static constexpr std::size_t sites = 4000000;

  void launch_step() {
    running_ = std::async(std::launch::async, [this, earlier = std::move(running_)] {
      if (earlier.valid()) earlier.wait();
      for (float& site : lattice_) site = 0.5F * site + 1;
    });
  }
  void synchronise() const {
    if (running_.valid()) running_.wait();
  }

 private:
  std::vector<float> lattice_ = std::vector<float>(sites);
  std::future<void> running_;
};

int main() {
  Device device;
  const pt::Work updates{Device::sites, "lattice updates"};
  const auto step = [&] { device.launch_step(); };
  const auto synchronise = [&] { device.synchronise(); };
  pt::Loop loop{pt::MonotonicClock{}, pt::NoSync{}, pt::ForSamples{20}};

  // Wrong: this times only the launch.
  pt::print(loop.run("without waiting", updates, step, pt::Setup{synchronise}));
  pt::print(loop.run("with waiting", updates, step, pt::Wait{synchronise}));
}
