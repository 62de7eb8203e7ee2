#pragma once

#include <mpi.h>

#include <algorithm>
#include <type_traits>

#include "calls/description.hpp"
#include "interface.hpp"

// Reads the sizes in a call's arguments. That is done only after the call has succeeded, so a bad
// argument fails where the application passed it.
namespace pintick::profiler {

template <class T>
T from_word(Word word) {
  if constexpr (std::is_pointer_v<T>) {
    return reinterpret_cast<T>(word);
  } else {
    return static_cast<T>(word);
  }
}

inline MPI_Count get_count(const Invocation& call, int position) {
  const Word word = call.arguments[position];
  return call.large ? from_word<MPI_Count>(word) : from_word<int>(word);
}

// What one call moved.
struct Payload {
  double bytes = 0;   // As the report shows it.
  double volume = 0;  // All that may have had to move before it returned.
  int ranks = 0;      // Of a collective. 0 on an intercommunicator.
  bool has_empty_block = false;
};

class PayloadReader {
 public:
  PayloadReader(const Description& description, const Invocation& call)
      : description_(description), call_(call) {}

  Payload read() {
    if (description_.status != no_argument) return arrived();
    if (description_.collective && !read_ranks()) return {};
    const bool is_null_peer =
        description_.peer != no_argument && argument<int>(description_.peer) == MPI_PROC_NULL;
    const bool in_place =
        description_.buffer != no_argument && argument<void*>(description_.buffer) == MPI_IN_PLACE;
    if (!is_null_peer)
      payload_.bytes = get_bytes(in_place ? description_.in_place : description_.bytes);
    payload_.volume = description_.blocks_from_all
                          ? payload_.bytes * payload_.ranks
                          : std::max(payload_.bytes, get_bytes(description_.incoming));
    return payload_;
  }

 private:
  template <class T>
  T argument(int position) const {
    return from_word<T>(call_.arguments[position]);
  }

  // What arrived may be less than the buffer holds.
  Payload arrived() const {
    MPI_Count count = 0;
    PMPI_Get_elements_x(argument<MPI_Status*>(description_.status), MPI_BYTE, &count);
    const double bytes = count > 0 ? static_cast<double>(count) : 0;
    return {bytes, bytes};
  }

  // On an intercommunicator most arguments may be anything, so then it returns false.
  bool read_ranks() {
    int inter = 0;
    PMPI_Comm_test_inter(argument<MPI_Comm>(description_.comm), &inter);
    if (inter == 0) PMPI_Comm_size(argument<MPI_Comm>(description_.comm), &payload_.ranks);
    return inter == 0 || (!description_.rooted && description_.bytes.kind == Amount::Kind::items &&
                          description_.incoming.kind == Amount::Kind::nothing);
  }

  MPI_Count get_listed_count(int position, int rank) const {
    return call_.large ? argument<const MPI_Count*>(position)[rank]
                       : argument<const int*>(position)[rank];
  }

  MPI_Count get_item_count(const Amount& amount) {
    MPI_Count total = 0;
    int own = 0;
    switch (amount.kind) {
      case Amount::Kind::nothing:
        break;
      case Amount::Kind::items:
        return get_count(call_, amount.count);
      case Amount::Kind::to_each:
        return get_count(call_, amount.count) * payload_.ranks;
      case Amount::Kind::own_of:
        PMPI_Comm_rank(argument<MPI_Comm>(description_.comm), &own);
        return get_listed_count(amount.count, own);
      case Amount::Kind::listed:
        PMPI_Comm_rank(argument<MPI_Comm>(description_.comm), &own);
        for (int rank = 0; rank < payload_.ranks; ++rank) {
          const MPI_Count count = get_listed_count(amount.count, rank);
          total += count;
          if (count == 0 && rank != own) payload_.has_empty_block = true;
        }
    }
    return total;
  }

  double get_bytes(const Amount& amount) {
    const MPI_Count count = get_item_count(amount);
    MPI_Count size = 0;
    // With a count of 0 the type may be anything.
    if (count > 0) PMPI_Type_size_x(argument<MPI_Datatype>(amount.type), &size);
    return static_cast<double>(count) * static_cast<double>(size);
  }

  const Description& description_;
  const Invocation& call_;
  Payload payload_{};
};

}  // namespace pintick::profiler
