#pragma once

#include <string>
#include <vector>

#include "command.hpp"
#include "pintick/base/text.hpp"

namespace pintick::cli {

struct DeclaredOption {
  enum class Takes { nothing, text, number };

  std::vector<std::string> names;
  Takes takes = Takes::nothing;
  std::string help;
  std::vector<std::string> words{};  // The choices, or what the shell should suggest.
  bool only_these_words = false;

  bool positional() const { return names.front().front() != '-'; }
  bool operator==(const DeclaredOption& other) const {
    return names == other.names && takes == other.takes && help == other.help &&
           words == other.words;
  }
};

// Writes down what a command declares, and parses nothing.
class OptionTable : public Options {
 public:
  using Takes = DeclaredOption::Takes;

  explicit OptionTable(const RegisteredCommand& entry) {
    bool no_mpi = false;
    declare_all(entry, *this, no_mpi);
  }

  const std::vector<DeclaredOption>& rows() const { return rows_; }

  void flag(const std::string& names, bool&, const std::string& help) override {
    add(names, Takes::nothing, help);
  }
  void option(const std::string& names, std::string& value, const std::string& help) override {
    add(names, Takes::text, value.empty() ? help : help + ". Default: " + value);
  }
  void option(const std::string& names, std::vector<std::string>&,
              const std::string& help) override {
    add(names, Takes::text, help);
  }
  void option(const std::string& names, std::optional<int>&, int, int,
              const std::string& help) override {
    add(names, Takes::number, help);
  }
  void option(const std::string& names, std::optional<double>&, double, double,
              const std::string& help) override {
    add(names, Takes::number, help);
  }
  void choice(const std::string& names, std::string&, const std::vector<std::string>& choices,
              const std::string& help) override {
    add(names, Takes::text, help);
    suggest(choices);
    rows_.back().only_these_words = true;
  }
  void suggest(const std::vector<std::string>& words) override { rows_.back().words = words; }

 private:
  void add(const std::string& names, Takes takes, const std::string& help) {
    rows_.push_back({text::split(names, ','), takes, help});
  }

  std::vector<DeclaredOption> rows_;
};

inline bool is_kernel(const RegisteredCommand& entry) {
  return text::starts_with(entry.info.path, "bench ");
}

}  // namespace pintick::cli
