#pragma once

#include <cstdint>
#include <initializer_list>

#include "calls/call.hpp"

// What the timers must know of each MPI call. Numbers are positions in its C argument list.
namespace pintick::profiler {

inline constexpr int no_argument = -1;

// How a call's time is split into waiting and transfer.
enum class Pattern {
  local,          // Returns without waiting for anyone.
  pairwise,       // May wait for a peer or a root.
  completing,     // The same, for what earlier calls have started.
  probing,        // Only waits.
  synchronising,  // No rank leaves before all have arrived.
  starting,       // Local, for persistent requests.
  unsplit,
};

// Where the arguments give a number of bytes.
struct Amount {
  enum class Kind { nothing, items, to_each, listed, own_of };
  Kind kind = Kind::nothing;
  int count = no_argument;
  int type = no_argument;
};

constexpr Amount items(int count, int type) { return {Amount::Kind::items, count, type}; }
constexpr Amount to_each(int count, int type) { return {Amount::Kind::to_each, count, type}; }
// These two have a count for each rank.
constexpr Amount listed(int counts, int type) { return {Amount::Kind::listed, counts, type}; }
constexpr Amount own_of(int counts, int type) { return {Amount::Kind::own_of, counts, type}; }

struct Description {
  Pattern pattern = Pattern::unsplit;
  Amount bytes{};     // What the report shows.
  Amount in_place{};  // The same where `buffer` is MPI_IN_PLACE, and `bytes` may be anything.
  Amount incoming{};  // What else must move before the call returns.
  int buffer = no_argument;
  int comm = no_argument;
  int peer = no_argument;
  int status = no_argument;   // It tells the bytes that arrived.
  int request = no_argument;  // A persistent one, which the call makes.
  bool sends = false;         // To `peer`.
  bool collective = false;
  bool rooted = false;
  bool blocks_from_all = false;  // The root moves `bytes` for each rank.
  bool posts = false;            // A later call completes the transfer.
  bool needs_probe = false;      // These two are for --waits.
  bool needs_barrier = false;

  template <class T>
  constexpr Description with(T Description::* member, T value) const {
    Description changed = *this;
    changed.*member = value;
    return changed;
  }
  constexpr Description counting(Amount amount) const { return with(&Description::bytes, amount); }
  constexpr Description on(int position) const { return with(&Description::comm, position); }
  constexpr Description arrived(int position) const { return with(&Description::status, position); }
  constexpr Description after_probe() const { return with(&Description::needs_probe, true); }
  constexpr Description after_barrier() const { return with(&Description::needs_barrier, true); }
  constexpr Description and_receives(Amount amount) const {
    return with(&Description::incoming, amount);
  }
  constexpr Description unless_in_place(int position, Amount amount) const {
    return with(&Description::buffer, position).with(&Description::in_place, amount);
  }
};

namespace descriptions {

constexpr Description unsplit{Pattern::unsplit};
constexpr Description polling = unsplit;
constexpr Description blocking{Pattern::pairwise};
constexpr Description completing{Pattern::completing};
constexpr Description probing{Pattern::probing};
constexpr Description starting{Pattern::starting};
constexpr Description receiving = blocking.counting(items(1, 2)).with(&Description::peer, 3).on(5);
constexpr Description sending = receiving.with(&Description::sends, true);

constexpr Description started(Description call) {
  call.posts = true;
  call.pattern = Pattern::local;
  call.needs_barrier = false;
  return call;
}
constexpr Description persistent(const Description& call, int request) {
  return started(call).with(&Description::request, request);
}
constexpr Description one_sided(int count, int type, int peer) {
  return started(blocking.counting(items(count, type)).with(&Description::peer, peer));
}
constexpr Description file(int count) { return unsplit.counting(items(count, count + 1)); }

constexpr Description synchronising_collective(int comm) {
  return Description{Pattern::synchronising}.on(comm).with(&Description::collective, true);
}
constexpr Description pairwise_collective(int comm, Pattern pattern = Pattern::pairwise) {
  return synchronising_collective(comm).with(&Description::pattern, pattern).after_barrier();
}
constexpr Description with_root(int comm, Pattern pattern = Pattern::pairwise) {
  return pairwise_collective(comm, pattern).with(&Description::rooted, true);
}
constexpr Description with_blocks(int comm) {
  return with_root(comm).with(&Description::blocks_from_all, true);
}

constexpr Description barrier = synchronising_collective(0);
constexpr Description bcast = with_root(4).counting(items(1, 2));
constexpr Description reduce = with_root(6).counting(items(2, 3));
constexpr Description allreduce = synchronising_collective(5).counting(items(2, 3));
constexpr Description scan = pairwise_collective(5).counting(items(2, 3));
constexpr Description reduce_scatter =
    synchronising_collective(5).counting(listed(2, 3)).after_barrier();
constexpr Description reduce_scatter_block = synchronising_collective(5).counting(to_each(2, 3));
constexpr Description gather = with_blocks(7).counting(items(1, 2)).unless_in_place(0, items(4, 5));
constexpr Description scatter =
    with_blocks(7).counting(items(4, 5)).unless_in_place(3, items(1, 2));
// Only the root knows how much moves in these two.
constexpr Description gatherv =
    with_root(8, Pattern::unsplit).counting(items(1, 2)).unless_in_place(0, own_of(4, 6));
constexpr Description scatterv =
    with_root(8, Pattern::unsplit).counting(items(5, 6)).unless_in_place(4, own_of(1, 3));
constexpr Description allgather =
    synchronising_collective(6).counting(items(4, 5)).and_receives(to_each(4, 5));
constexpr Description allgatherv =
    synchronising_collective(7).counting(own_of(4, 6)).and_receives(listed(4, 6)).after_barrier();
constexpr Description alltoall = synchronising_collective(6).counting(to_each(4, 5));
constexpr Description alltoallv = synchronising_collective(8)
                                      .counting(listed(1, 3))
                                      .unless_in_place(0, listed(5, 7))
                                      .and_receives(listed(5, 7))
                                      .after_barrier();
constexpr Description alltoallw = pairwise_collective(8, Pattern::unsplit);

struct Entry {
  const char* name;
  Description description;
};

// A wrong position would make the timers read past the arguments.
constexpr Description check_positions(const Description& call, int arguments) {
  for (const int position : {call.bytes.count, call.bytes.type, call.in_place.type,
                             call.incoming.type, call.comm, call.peer, call.status, call.request}) {
    if (position >= arguments) __builtin_trap();  // Which does not compile.
  }
  return call;
}

constexpr Entry calls[] = {
#define CALL(name, count, ...) {"MPI_" #name, check_positions(__VA_ARGS__, count)},
#include "calls/calls.def"
#undef CALL
};

}  // namespace descriptions

inline const descriptions::Entry& get_entry(Call call) {
  return descriptions::calls[static_cast<std::size_t>(call)];
}

}  // namespace pintick::profiler
