#pragma once

// The C++ bindings cost a second of compile time and break linking through mpif90.
#ifndef OMPI_SKIP_MPICXX
#define OMPI_SKIP_MPICXX 1
#endif
#ifndef MPICH_SKIP_MPICXX
#define MPICH_SKIP_MPICXX 1
#endif
#include <mpi.h>

#include <string>
#include <utility>

#include "pintick/base/error.hpp"

namespace pintick::mpi {

// The calling rank in `comm`, which must not be null.
int rank(MPI_Comm comm);

// How many ranks `comm` has.
int size(MPI_Comm comm);

// MPI's name for this host. MPI must be running.
std::string host_name();

// Whether MPI_Init has been called and MPI_Finalize has not. It may be asked at any time.
bool running();

// Owns a communicator that pintick made. Converts to MPI_Comm. Making one is collective.
class Communicator {
 public:
  Communicator() = default;
  Communicator(Communicator&& other) noexcept;
  Communicator& operator=(Communicator&& other) noexcept;
  // Freeing sends no message in any MPI, but is illegal after MPI_Finalize.
  ~Communicator() {
    if (comm_ != MPI_COMM_NULL && running()) MPI_Comm_free(&comm_);
  }

  // MPI_Comm_dup: it copies the topology and the attributes.
  static Communicator duplicate(MPI_Comm parent);
  // Keeps our messages apart from the application's, and runs none of its attribute callbacks.
  static Communicator same_ranks(MPI_Comm parent);
  // Ranks that pass MPI_UNDEFINED as their group get an empty one.
  static Communicator split(MPI_Comm parent, int group, int order = 0);
  // The ranks that can share memory with this one.
  static Communicator same_host(MPI_Comm parent);

  bool empty() const { return comm_ == MPI_COMM_NULL; }
  operator MPI_Comm() const { return comm_; }

 private:
  MPI_Comm comm_ = MPI_COMM_NULL;
};

}  // namespace pintick::mpi

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/mpi/communicator.ipp"
#endif
