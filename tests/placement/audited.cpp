// An application that audits itself. launches.sh builds it with the MPI that pintick was not.
#include <cstdio>
#include "pintick/mpi/omp/team_audit.hpp"

#include "pintick/report/json.hpp"

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  const pintick::Report report = pintick::omp::audit(MPI_COMM_WORLD);
  if (report.root) std::fputs(pintick::to_json(report).c_str(), stdout);
  MPI_Finalize();
}
