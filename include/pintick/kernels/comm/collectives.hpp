#pragma once

#include <algorithm>
#include <cstddef>
#include <type_traits>
#include <vector>

#include "pintick/base/config.hpp"
#include "pintick/base/finite.hpp"
#include "pintick/kernels/comm/buffers.hpp"
#include "pintick/kernels/comm/kernel.hpp"
#include "pintick/kernels/comm/payload.hpp"
#include "pintick/mpi/communicator.hpp"
#include "pintick/records/description.hpp"

// As in the OSU benchmarks, the size is that of one rank's block, and the root is rank 0.
namespace pintick::comm_detail {

// What the kernels that sum a vector of T over the ranks have in common.
template <class T>
class SumBase : protected KernelBase {
  static_assert(std::is_same_v<T, float> || std::is_same_v<T, double>, "sum floats or doubles");

 public:
  static mpi::Footprint footprint(std::size_t bytes, int) { return {bytes, bytes}; }
  using KernelBase::KernelBase;

 protected:
  static constexpr mpi::KernelInfo info_for(const char* name) {
    return {name,  mpi::Timing::between_syncs, sizeof(T), sizeof(T), 1 << 20,
            false, Operation::collective};
  }
  static MPI_Datatype type() { return std::is_same_v<T, float> ? MPI_FLOAT : MPI_DOUBLE; }
  std::size_t values() const { return bytes_ / sizeof(T); }

  // Whether one iteration gives this rank `count` right sums, from element `first` of the vector.
  template <class Kernel>
  bool gets_sums(Kernel& kernel, std::size_t first, std::size_t count) {
    T* const terms = send_.peek<T>(values());
    T* const sums = receive_.peek<T>(values());
    for (std::size_t i = 0; i < values(); ++i) terms[i] = term(rank_, i);
    std::fill_n(sums, values(), T{-1});
    kernel();

    T expected[period] = {};
    for (std::size_t i = 0; i < period; ++i) {
      for (int from = 0; from < ranks_; ++from) expected[i] += term(from, i);
    }
    for (std::size_t i = 0; i < count; ++i) {
      if (!base_detail::is_exactly(sums[i], expected[(first + i) % period])) return false;
    }
    return true;
  }

 private:
  static constexpr std::size_t period = 7;

  // Small whole numbers, whose sum is exact in any order.
  static T term(int from, std::size_t i) {
    return static_cast<T>(1 + static_cast<std::size_t>(from % 3) + i % period);
  }
};

// Sums onto every rank or onto the root.
template <class T, bool onto_all>
class Sum : public SumBase<T> {
  using Base = SumBase<T>;

 public:
  static constexpr mpi::KernelInfo info = Base::info_for(onto_all ? "allreduce" : "reduce");
  using Base::Base;

  void operator()() {
    const T* const terms = this->send_.template next<T>(this->values());
    T* const sums = this->receive_.template next<T>(this->values());
    const int count = static_cast<int>(this->values());
    if constexpr (onto_all) {
      MPI_Allreduce(terms, sums, count, Base::type(), MPI_SUM, this->comm_);
    } else {
      MPI_Reduce(terms, sums, count, Base::type(), MPI_SUM, 0, this->comm_);
    }
  }
  bool check() {
    return this->gets_sums(*this, 0, onto_all || this->rank_ == 0 ? this->values() : 0);
  }
};

// Every rank gets a block from every rank: the same one for all, or one of its own.
template <bool personal>
class Exchange : protected KernelBase {
 public:
  static constexpr mpi::KernelInfo info{personal ? "alltoall" : "allgather",
                                        mpi::Timing::between_syncs,
                                        1,
                                        1,
                                        1 << 20,
                                        false,
                                        Operation::personalised};
  static mpi::Footprint footprint(std::size_t bytes, int ranks) {
    const std::size_t all = bytes * static_cast<std::size_t>(ranks);
    return {personal ? all : bytes, all};
  }
  using KernelBase::KernelBase;

  void operator()() {
    if constexpr (personal) {
      MPI_Alltoall(next_out(), count_, MPI_BYTE, next_in(), count_, MPI_BYTE, comm_);
    } else {
      MPI_Allgather(next_out(), count_, MPI_BYTE, next_in(), count_, MPI_BYTE, comm_);
    }
  }
  bool check() { return gets_blocks(*this); }

 protected:
  char* next_out() { return send_.next(footprint(bytes_, ranks_).send); }
  char* next_in() { return receive_.next(footprint(bytes_, ranks_).receive); }

  // Whether one iteration gives this rank every rank's block.
  template <class Kernel>
  bool gets_blocks(Kernel& kernel) {
    const mpi::Footprint used = footprint(bytes_, ranks_);
    char* const out = send_.peek(used.send);
    char* const in = receive_.peek(used.receive);
    for (int to = 0; to < (personal ? ranks_ : 1); ++to) payload(rank_, to).write(block(out, to));
    for (int from = 0; from < ranks_; ++from) payload(from, rank_).spoil(block(in, from));
    kernel();
    for (int from = 0; from < ranks_; ++from) {
      if (!payload(from, rank_).matches(block(in, from))) return false;
    }
    return true;
  }

 private:
  Payload payload(int from, int to) const { return {from, personal ? to : 0, bytes_}; }
  char* block(char* first, int index) const {
    return first + static_cast<std::size_t>(index) * bytes_;
  }
};

constexpr mpi::KernelInfo with_offsets(mpi::KernelInfo plain, const char* name) {
  plain.name = name;
  plain.int_offsets = true;
  return plain;
}

}  // namespace pintick::comm_detail

namespace pintick::mpi {

// Barrier, without the ending, is the Sync policy.
class BarrierKernel : comm_detail::KernelBase {
 public:
  static constexpr KernelInfo info{"barrier", Timing::between_syncs, 0, 0, 0,
                                   false,     Operation::collective};
  static Footprint footprint(std::size_t, int) { return {}; }
  using KernelBase::KernelBase;

  void operator()() { MPI_Barrier(comm_); }
  // There is no payload that could be wrong.
  bool check();
};

// MPI_Bcast from rank 0.
class Bcast : comm_detail::KernelBase {
 public:
  static constexpr KernelInfo info{"bcast", Timing::between_syncs, 1, 1, 1 << 20,
                                   false,   Operation::collective};
  static Footprint footprint(std::size_t bytes, int) { return {bytes, 0}; }
  using KernelBase::KernelBase;

  void operator()() { MPI_Bcast(send_.next(bytes_), count_, MPI_BYTE, 0, comm_); }

  bool check();
};

// MPI_Allreduce of a sum of floats or doubles.
template <class T = float>
using Allreduce = comm_detail::Sum<T, true>;
// MPI_Reduce of the same, onto rank 0.
template <class T = float>
using Reduce = comm_detail::Sum<T, false>;
// MPI_Allgather. The size is that of one rank's block.
using Allgather = comm_detail::Exchange<false>;
// MPI_Alltoall. The size is what one rank sends to each other.
using Alltoall = comm_detail::Exchange<true>;

// MPI_Alltoallv with equal blocks, as osu_alltoallv. Throws Error if the last block would start
// 2 GiB or more into the buffer.
class Alltoallv : public Alltoall {
 public:
  static constexpr KernelInfo info = comm_detail::with_offsets(Alltoall::info, "alltoallv");

  explicit Alltoallv(const KernelSetting& setting);

  void operator()() {
    MPI_Alltoallv(next_out(), counts_.data(), offsets_.data(), MPI_BYTE, next_in(), counts_.data(),
                  offsets_.data(), MPI_BYTE, comm_);
  }
  bool check() { return gets_blocks(*this); }

 private:
  std::vector<int> counts_;
  std::vector<int> offsets_;
};

// MPI_Reduce_scatter of a sum of floats or doubles. The size is that of the whole vector. Where it
// does not divide evenly the first ranks get one element more, as in osu_reduce_scatter.
template <class T = float>
class ReduceScatter : public comm_detail::SumBase<T> {
  using Base = comm_detail::SumBase<T>;

 public:
  static constexpr KernelInfo info = Base::info_for("reduce-scatter");

  explicit ReduceScatter(const KernelSetting& setting) : Base(setting) {
    for (int to = 0; to < this->ranks_; ++to) counts_.push_back(static_cast<int>(count_of(to)));
  }

  void operator()() {
    MPI_Reduce_scatter(this->send_.template next<T>(this->values()),
                       this->receive_.template next<T>(this->values()), counts_.data(),
                       Base::type(), MPI_SUM, this->comm_);
  }
  bool check() { return this->gets_sums(*this, first_of(this->rank_), count_of(this->rank_)); }

 private:
  std::size_t first_of(int rank) const {
    const auto parts = static_cast<std::size_t>(this->ranks_);
    const auto before = static_cast<std::size_t>(rank);
    return before * (this->values() / parts) + std::min(before, this->values() % parts);
  }
  std::size_t count_of(int rank) const { return first_of(rank + 1) - first_of(rank); }

  std::vector<int> counts_;
};

}  // namespace pintick::mpi

#ifdef PINTICK_DETAIL_INCLUDE_DEFINITIONS
#include "pintick/kernels/comm/collectives.ipp"
#endif
