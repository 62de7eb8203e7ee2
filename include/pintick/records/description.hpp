#pragma once

#include <string>

#include "pintick/base/enum_names.hpp"

namespace pintick {

// What was timed.
enum class Operation {
  unknown,
  ping_pong,       // The time is that of one message, so its size over its time is a bandwidth.
  point_to_point,  // Any other exchange with a fixed number of partners: a stream, a halo.
  collective,      // Its time should follow the logarithm of the ranks: barrier, bcast, reduce.
  personalised,    // A collective with data for each rank: all-to-all, gather, scatter.
  local,           // No messages are sent.
};

// What limits it. Cliffs, dips and jumps are sought only where that may be communication: the knees
// of a sweep over the caches are what it is run to show.
enum class BoundBy { unknown, communication, memory, compute };

// Whether its messages stay within one node.
enum class MessagePath { unknown, intra, inter };

// Whether each repetition touches the same memory, which then stays in cache.
enum class BufferUse { unknown, reused, rotating };

template <>
struct EnumNames<Operation> {
  static constexpr const char* words[] = {"unknown",    "ping-pong",    "point-to-point",
                                          "collective", "personalised", "local"};
};
template <>
struct EnumNames<BoundBy> {
  static constexpr const char* words[] = {"unknown", "communication", "memory", "compute"};
};
template <>
struct EnumNames<MessagePath> {
  static constexpr const char* words[] = {"unknown", "intra", "inter"};
};
template <>
struct EnumNames<BufferUse> {
  static constexpr const char* words[] = {"unknown", "reused", "rotating"};
};

namespace records_detail {
// The `operation_guessed_from` of a sweep that is taken for local since one process timed it.
inline constexpr const char* single_process_guess_source = "its timing of one process alone";
}  // namespace records_detail

// What a series measured, as stated by its producer. The rules read this, never its name.
// Leave unknown what you do not know:
//
//   series.description = {Operation::collective, BoundBy::communication, MessagePath::inter,
//                         BufferUse::reused, "pintick", "allreduce"};
//
// Only sweeps and the readers of files guess, and they say so in the last two fields.
struct Description {
  Operation operation = Operation::unknown;
  BoundBy bound_by = BoundBy::unknown;
  MessagePath path = MessagePath::unknown;
  BufferUse buffers = BufferUse::unknown;
  std::string tool{};  // The program that measured it, such as "pintick".
  // Any word that runs of the same code share. Such runs with different counts of ranks or pairs
  // form one curve.
  std::string benchmark{};
  // Empty unless the field is a guess. Each completes "a guess from ...": "its name".
  std::string operation_guessed_from{};  // Also covers bound_by.
  std::string path_guessed_from{};

  bool operator==(const Description&) const = default;

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("operation", self.operation);
    visit("bound_by", self.bound_by);
    visit("path", self.path);
    visit("buffers", self.buffers);
    visit("tool", self.tool);
    visit("benchmark", self.benchmark);
    visit("operation_guessed_from", self.operation_guessed_from);
    visit("path_guessed_from", self.path_guessed_from);
  }
};

}  // namespace pintick
