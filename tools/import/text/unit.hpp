#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

// Units as people and benchmarks spell them.
namespace pintick::tools::read {

enum class Kind { none, bytes, ranks, pairs, threads, time, rate, flops, count };

struct Unit {
  Kind kind = Kind::none;
  double scale = 1;           // To SI.
  bool is_ambiguous = false;  // "gb/s" could be bits or bytes.

  explicit operator bool() const { return kind != Kind::none; }
  bool is_axis() const { return kind >= Kind::bytes && kind <= Kind::threads; }
  bool is_measure() const { return kind >= Kind::time && kind <= Kind::flops; }
};

const char* get_si_name(Kind kind);

// "min" and "h" are units only where nothing else can stand: after a number, or in brackets.
Unit parse_short_time_unit(std::string_view lower);

Unit parse_unit(const std::string& word);

// The word after a number.
Unit parse_cell_unit(const std::string& word);

// The words of a heading: "avgLatency_us" has three, and "BW [MB/s]" two.
std::vector<std::string> split_label(const std::string& label);

// The last unit of time or rate in a heading or a title.
Unit find_measure_unit(const std::vector<std::string>& words);

// The value of --unit. Throws Error unless `option` is empty, or a unit of time or rate.
Unit parse_unit_option(const std::string& option);

}  // namespace pintick::tools::read
