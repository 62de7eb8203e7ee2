#include "profiles/export.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <ranges>

#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"
#include "profiles/stack_tree.hpp"

namespace pintick::tools {
namespace {

const Profile& get_profile(const Report& report) {
  if (report.profile && !report.profile->split.empty()) return *report.profile;
  throw Error(
      "the formats folded and pprof hold call stacks; give the result of pintick run --profile");
}

std::uint64_t to_count(double value) {
  return value > 0 ? static_cast<std::uint64_t>(std::min(value + 0.5, 9e18)) : 0;
}

// The wire format of one protocol buffer message.
struct Message {
  std::string bytes;

  void add_varint(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
    bytes += static_cast<char>(value);
  }
  Message& add(std::uint64_t field, std::uint64_t value) {
    add_varint(field << 3);
    add_varint(value);
    return *this;
  }
  Message& add(std::uint64_t field, const std::string& content) {
    add_varint(field << 3 | 2);
    add_varint(content.size());
    bytes += content;
    return *this;
  }
};

std::string compress_gzip(const std::string& content) {
  constexpr int gzip_window_bits = 15 + 16;
  z_stream stream{};
  if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, gzip_window_bits, 8,
                   Z_DEFAULT_STRATEGY) != Z_OK)
    throw Error("zlib has no memory to compress the profile");
  std::string compressed(deflateBound(&stream, content.size()), '\0');
  stream.next_in = reinterpret_cast<const Bytef*>(content.data());
  stream.avail_in = static_cast<uInt>(content.size());
  stream.next_out = reinterpret_cast<Bytef*>(compressed.data());
  stream.avail_out = static_cast<uInt>(compressed.size());
  deflate(&stream, Z_FINISH);
  compressed.resize(stream.total_out);
  deflateEnd(&stream);
  return compressed;
}

}  // namespace

std::string to_folded(const Report& report) {
  std::string out;
  for (const StackTime& stack : get_profile(report).stacks) {
    std::vector<std::string> frames;
    for (const std::string& frame : stack.frames) {
      frames.push_back(text::printable(frame));
      std::ranges::replace(frames.back(), ';', ':');
    }
    out += text::join(frames, ";") + ' ' + std::to_string(to_count(1e6 * stack.seconds)) + '\n';
  }
  return out;
}

// The field numbers are those of pprof's profile.proto.
std::string to_pprof(const Report& report) {
  enum ProfileField : std::uint64_t {
    sample_type = 1,
    sample = 2,
    location = 4,
    function = 5,
    string_table = 6,
    duration_nanos = 10
  };
  const Profile& profile = get_profile(report);
  Message out;
  for (const char* word : {"", "cpu", "nanoseconds"}) out.add(string_table, word);
  out.add(sample_type, Message().add(1, 1).add(2, 2).bytes);
  out.add(duration_nanos, to_count(1e9 * profile.run.seconds.max));
  // The index of a function's name in the string table is also its id, and that of its location.
  std::map<std::string, std::uint64_t> ids;
  for (const StackTime& stack : profile.stacks) {
    Message entry;
    for (const std::string& frame : std::views::reverse(stack.frames)) {
      const auto [known, is_new] = ids.emplace(frame, ids.size() + 3);
      const std::uint64_t id = known->second;
      entry.add(1, id);
      if (!is_new) continue;
      out.add(string_table, text::valid_utf8(frame));
      out.add(function, Message().add(1, id).add(2, id).bytes);
      out.add(location, Message().add(1, id).add(4, Message().add(1, id).bytes).bytes);
    }
    out.add(sample, entry.add(2, to_count(1e9 * stack.seconds)).bytes);
  }
  return compress_gzip(out.bytes);
}

}  // namespace pintick::tools
