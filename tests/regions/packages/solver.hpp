#pragma once

// A library that keeps MPI and OpenMP to itself.
namespace solver {

int start();  // Returns the communicator.
void finish();
int threads();
int pinned_cpus();          // How many CPUs the team has between them, each thread on one.
void throw_in_next_call();  // An int, as a program's MPI error handler may.

}  // namespace solver
