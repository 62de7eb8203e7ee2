#pragma once

#include <optional>
#include <string>

#include "pintick/base/enum_names.hpp"
#include "pintick/records/open_record.hpp"

namespace pintick::records_detail {

// Where the message buffers are.
enum class BufferMemory { unknown, host, gpu };

// Ranks may have a partner on their own node. For `one_pair`, the series' path decides.
enum class Partners { unknown, may_share_node, one_pair };

// `none` if all ranks do the same work, and so should take about the same time.
enum class RootRank { unknown, none };

// The transport, as the benchmark's own log reports it.
enum class TransportKind { unknown, tcp };

// What a reader had to guess for lack of a header.
enum class Assumption { unknown, axis, unit };

// The kind of scaling study. `part` is one component of a total time.
enum class ScalingKind { unknown, strong, weak, part };

// The settings that were held fixed. What was measured is in Description.
struct SeriesSettings {
  std::optional<int> window{};      // Messages in a full window.
  std::optional<int> test_calls{};  // MPI_Test calls in each non-blocking operation.
  std::optional<int> ranks{};
  std::optional<int> pairs{};
  std::optional<int> threads{};
  std::string mode{};  // The benchmark's variant, as its tool names it.
  std::optional<BufferMemory> memory{};
  std::optional<TransportKind> transport{};
  std::optional<int> hosts{};
  std::optional<double> bytes{};  // The message size.
  std::optional<int> from_cpu{};  // The sending CPU of a row of core-to-core latencies.
  std::string slot{};             // The socket, NUMA node or card of a survey.
  std::optional<Assumption> assumed{};
  std::optional<RootRank> root{};
  std::optional<Partners> partners{};
  std::optional<ScalingKind> scaling{};
  std::string run{};     // Distinguishes the repeated tables of one file.
  std::string joined{};  // Not empty if each point was taken from another series.
  std::string file{};    // The input file, in a result made of several.

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("window", self.window);
    visit("test_calls", self.test_calls);
    visit("ranks", self.ranks);
    visit("pairs", self.pairs);
    visit("threads", self.threads);
    visit("mode", self.mode);
    visit("memory", self.memory);
    visit("transport", self.transport);
    visit("hosts", self.hosts);
    visit("bytes", self.bytes);
    visit("from_cpu", self.from_cpu);
    visit("slot", self.slot);
    visit("assumed", self.assumed);
    visit("root", self.root);
    visit("partners", self.partners);
    visit("scaling", self.scaling);
    visit("run", self.run);
    visit("joined", self.joined);
    visit("file", self.file);
  }
};

using SeriesTags = OpenRecord<SeriesSettings, std::string>;

}  // namespace pintick::records_detail

namespace pintick {

template <>
struct EnumNames<records_detail::BufferMemory> {
  static constexpr const char* words[] = {"unknown", "host", "gpu"};
};
template <>
struct EnumNames<records_detail::Partners> {
  static constexpr const char* words[] = {"unknown", "may share a node", "one pair"};
};
template <>
struct EnumNames<records_detail::RootRank> {
  static constexpr const char* words[] = {"unknown", "none"};
};
template <>
struct EnumNames<records_detail::TransportKind> {
  static constexpr const char* words[] = {"unknown", "tcp"};
};
template <>
struct EnumNames<records_detail::Assumption> {
  static constexpr const char* words[] = {"unknown", "axis", "unit"};
};
template <>
struct EnumNames<records_detail::ScalingKind> {
  static constexpr const char* words[] = {"unknown", "strong", "weak", "part"};
};

}  // namespace pintick
