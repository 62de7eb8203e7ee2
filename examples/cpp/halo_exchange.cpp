// Your own communication code, over a range of sizes, with the curve diagnosed.
//   mpicxx -O2 -I pintick/include halo_exchange.cpp && mpirun -n 4 ./a.out
#include <pintick/mpi.hpp>
#include <vector>

namespace pt = pintick;

// Swaps the edges of a periodic line of cells with both neighbours.
void exchange_halos(std::vector<double>& cells, int width, MPI_Comm ring) {
  int left = 0;
  int right = 0;
  MPI_Cart_shift(ring, 0, 1, &left, &right);
  double* const first = cells.data() + width;
  double* const end = cells.data() + cells.size() - width;
  MPI_Sendrecv(first, width, MPI_DOUBLE, left, 0, end, width, MPI_DOUBLE, right, 0, ring,
               MPI_STATUS_IGNORE);
  MPI_Sendrecv(end - width, width, MPI_DOUBLE, right, 1, cells.data(), width, MPI_DOUBLE, left, 1,
               ring, MPI_STATUS_IGNORE);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const int ranks = pt::mpi::size(MPI_COMM_WORLD);
  const int periodic = 1;
  MPI_Comm ring = MPI_COMM_NULL;
  MPI_Cart_create(MPI_COMM_WORLD, 1, &ranks, &periodic, 0, &ring);

  pt::Loop loop{pt::CycleClock{}, pt::mpi::Barrier{ring}, pt::UntilPrecise{0.02, 0.2}};
  pt::Report report =
      pt::sweep("halo", "bytes", pt::doublings(1024, 1 << 20), [&](std::size_t bytes) {
        const std::size_t width = bytes / sizeof(double);
        std::vector<double> cells(4 * width, 1.0);
        return loop.run("halo", [&] { exchange_halos(cells, static_cast<int>(width), ring); });
      });
  report.add(pt::diagnose_curves(report));
  pt::print(report);
  pt::print(report.measurements.back());

  MPI_Comm_free(&ring);
  MPI_Finalize();
}
