#pragma once

#include <string>

#include "pintick/base/config.hpp"
#include "pintick/topology/plan.hpp"

// A plan as the options and variables of other tools. Ranks are those of one host, in order. The
// functions that cover all ranks throw Error if the plan does not contain its own `rank`.
namespace pintick::emit {

// The value of OMP_PLACES for the plan's own rank. Use it with OMP_PROC_BIND=close.
std::string omp_places(const Plan& plan);

// For each rank a line of variables, to put before its command.
std::string omp_environment(const Plan& plan);

// The --cpu-bind option for srun.
std::string slurm(const Plan& plan);

// The -bind-to option for MPICH's mpiexec.
std::string mpich(const Plan& plan);

// A rankfile for Open MPI. Its first line is a comment with the options that mpirun needs for it.
std::string rankfile(const Plan& plan);

// For each rank a line with the list that `taskset -c` takes.
std::string taskset(const Plan& plan);

}  // namespace pintick::emit

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/placement/emit.ipp"
#endif
