#include <pintick/pintick.hpp>
#include <vector>
namespace pt = pintick;

static void my_dgemm(int n, const double* a, const double* b, double* c) {
  pt::omp::dgemm(n, n, n, 1.0, a, n, b, n, 0.0, c, n);
}

// Needs nine cores, so it runs only when the program is given an argument.
void on_a_large_machine(int n, const double* a, const double* b, double* c) {
  auto plan = pt::mpi::plan(MPI_COMM_WORLD, pt::exclude_os_core(pt::Balanced{}), pt::Threads{8});
  pt::omp::ScopedPin pin{plan};
  pt::Loop loop{pt::CycleClock{}, pt::mpi::Barrier{MPI_COMM_WORLD}, pt::UntilPrecise{0.01}};
  auto timed = loop.run("dgemm", pt::Flops{2.0 * n * n * n}, [&] { my_dgemm(n, a, b, c); });
  pt::print(timed);
  auto alone = pt::plan(pt::this_machine(), pt::Scatter{}, pt::Threads{4});
  pt::keep(alone);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const int n = 16;
  const std::vector<double> a(256, 1.0);
  const std::vector<double> b(256, 2.0);
  std::vector<double> c(256);
  if (argc > 1) on_a_large_machine(n, a.data(), b.data(), c.data());

  const pt::omp::ScopedPin pin{pt::mpi::plan(MPI_COMM_WORLD, pt::Compact{}, pt::Threads{1})};
  pt::Loop loop{pt::CycleClock{}, pt::mpi::Barrier{MPI_COMM_WORLD}, pt::ForSamples{6}};
  pt::print(loop.run("dgemm", pt::Flops{2.0 * n * n * n},
                     [&] { my_dgemm(n, a.data(), b.data(), c.data()); }));
  pt::kernels::dgemm(n, n, n, 1.0, a.data(), n, b.data(), n, 1.0, c.data(), n);
  MPI_Finalize();
  return c.back() == 4 * n ? 0 : 1;
}
