// simulated_doctor SECONDS MOST_LINKS [SPEED_OF_CARD_1]
// With INTERRUPT_AT set, the last rank alone is interrupted when it has been asked that often.
// With DEFAULT_SAMPLES set, each link is sampled as often as for a user.
// Doctor on a simulated cluster, where each rank of a host drives one card.
#include <cstdio>
#include <cstdlib>

#include "pintick/base/random.hpp"
#include "pintick/doctor/mpi/doctor.hpp"
#include "pintick/mpi/collective.hpp"
#include "pintick/report/json.hpp"

namespace pt = pintick;

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const int card = pt::mpi::rank(pt::mpi::Communicator::same_host(MPI_COMM_WORLD));
  const double speed = card == 1 && argc > 3 ? std::stod(argv[3]) : 1;
  pt::base_detail::Random random(static_cast<std::uint64_t>(pt::mpi::rank(MPI_COMM_WORLD)));

  pt::mpi::DoctorOptions options;
  options.seconds = std::stod(argv[1]);
  options.most_links = std::stoul(argv[2]);
  // A simulated message costs far more than the time that it stands for, and has no noise.
  if (std::getenv("DEFAULT_SAMPLES") == nullptr) options.link_samples = 1;
  options.sweeps.passes = 3;
  options.sweeps.iterations = 3;
  options.sweeps.warmup = 0;
  options.probes.push_back({"dgemm", "flop/s",
                            [&](double seconds) {
                              const double flops = seconds * 0.9e9;
                              const double passing_noise = 1 + 0.02 * random.uniform();
                              const pt::Stopwatch<> watch;
                              smpi_execute_flops(flops * passing_noise / speed);
                              return std::vector<pt::SlotRate>{
                                  {"card " + std::to_string(card), flops / watch.seconds()}};
                            },
                            pt::BoundBy::compute});
  int asked = 0;
  if (const char* at = std::getenv("INTERRUPT_AT")) {
    const bool last = pt::mpi::rank(MPI_COMM_WORLD) == pt::mpi::size(MPI_COMM_WORLD) - 1;
    options.interrupted = [&asked, last, limit = std::stoi(at)] {
      return last && ++asked >= limit;
    };
  }
  const pt::Report report = pt::mpi::doctor(MPI_COMM_WORLD, options);
  if (report.root) std::fputs(pt::to_json(report).c_str(), stdout);
  MPI_Finalize();
}
