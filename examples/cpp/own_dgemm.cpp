// Your BLAS library's DGEMM, pinned, on every rank at once.
//   mpicxx -O2 -fopenmp -I pintick/include own_dgemm.cpp -lopenblas -lhwloc
//   mpirun --bind-to none -n 2 ./a.out
// Use an OpenMP build of the library: threads that it starts by itself escape the pin.
#include <cblas.h>

#include <pintick/hwloc.hpp>
#include <pintick/mpi.hpp>
#include <pintick/omp.hpp>
#include <vector>

namespace pt = pintick;

void time_dgemm(int n) {
  const pt::Machine machine = pt::mpi::this_machine(MPI_COMM_WORLD);
  const pt::omp::ScopedPin pin{pt::mpi::plan(MPI_COMM_WORLD, machine, pt::Balanced{})};

  const auto elements = static_cast<std::size_t>(n) * static_cast<std::size_t>(n);
  const std::vector<double> a(elements, 1.5);
  const std::vector<double> b(elements, 0.5);
  std::vector<double> c(elements);

  const pt::Flops of_all_ranks{2.0 * n * n * n * pt::mpi::size(MPI_COMM_WORLD)};
  pt::Loop loop{pt::CycleClock{}, pt::mpi::Barrier{MPI_COMM_WORLD}, pt::UntilPrecise{0.01, 2}};
  const pt::Result result = loop.run("cblas_dgemm", of_all_ranks, [&] {
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, a.data(), n, b.data(), n, 0,
                c.data(), n);
  });

  pt::Report report = pt::to_report(result);
  report.layouts = pt::mpi::layouts(MPI_COMM_WORLD, machine);
  pt::print(report);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  time_dgemm(512);
  MPI_Finalize();
}
