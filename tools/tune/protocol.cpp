#include "tune/protocol.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numeric>

#include "pintick/base/error.hpp"
#include "pintick/base/text.hpp"
#include "pintick/base/units.hpp"
#include "support/format.hpp"
#include "support/pattern.hpp"

namespace pintick::tools::tune {
namespace {

// Sums taken in another order differ by far less than this.
constexpr double default_tolerance = 1e-6;
// A word such as 12e45678 is a checksum from this length on, and no power of ten.
constexpr std::size_t checksum_digits = 8;

std::string strip_punctuation(std::string word) {
  word = text::trim(word);
  if (word.size() > 1 && std::string(",;.").find(word.back()) != std::string::npos) word.pop_back();
  return word;
}

// Its sign and digits, of which a double would lose the last. Empty if it is not written as one.
std::string normalise_integer(const std::string& answer) {
  const std::string word = strip_punctuation(answer);
  const std::size_t start = word.find_first_of("+-") == 0 ? 1 : 0;
  if (start == word.size() || word.find_first_not_of("0123456789", start) != std::string::npos)
    return "";
  const std::size_t first = word.find_first_not_of('0', start);
  return first == std::string::npos ? "0" : (word[0] == '-' ? "-" : "") + word.substr(first);
}

// Also with Fortran's exponent, and with the comma or full stop of a sentence after it.
std::optional<double> parse_printed_number(std::string word) {
  word = strip_punctuation(word);
  // A hexadecimal checksum must match exactly.
  if (word.find_first_of("xX") != std::string::npos) return {};
  if (word.size() >= checksum_digits && word.find_first_of("eE") != std::string::npos &&
      word.find_first_of(".+-") == std::string::npos) {
    return {};
  }
  const std::size_t exponent = word.find_first_of("dD");
  if (exponent != std::string::npos && word.find('.') < exponent) word[exponent] = 'e';
  char* end = nullptr;
  const double value = std::strtod(word.c_str(), &end);
  if (word.empty() || *end != '\0') return {};
  return value;
}

// Why the answer is invalid; empty if it will.
std::string check_answer(const Trial& trial, const Trial* reference,
                         std::optional<double> tolerance) {
  const std::optional<double> value = parse_printed_number(trial.answer);
  const std::string own = "its answer is " + text::quoted(trial.answer);
  if (value && !std::isfinite(*value)) return own;
  if (!reference || trial.answer == reference->answer) return "";
  const std::optional<double> expected = parse_printed_number(reference->answer);
  const std::string counts[] = {normalise_integer(trial.answer),
                                normalise_integer(reference->answer)};
  // Counts and checksums have no rounding.
  if (tolerance.value_or(0) == 0 && !counts[0].empty() && !counts[1].empty()) {
    if (counts[0] == counts[1]) return "";
  } else if (value && expected) {
    const double allowed = tolerance.value_or(default_tolerance) * std::fabs(*expected) +
                           trial.answer_error + reference->answer_error;
    if (std::fabs(*value - *expected) <= allowed) return "";
  }
  return own + ", not " + text::quoted(reference->answer);
}

}  // namespace

void Protocol::apply(const Request& request) {
  if (!request.step_file.empty()) file = request.step_file;
  if (!request.step.empty()) {
    step = Pattern(request.step);
    lines_before_steps = 0;
  }
  if (!request.same.empty()) {
    answer = Pattern(request.same);
    answer_error = Pattern();
  }
  tolerance = request.tolerance;
  if (!file.empty() && !step && !answer)
    throw Error("--step-file needs --step or --same to say what to look for in it");
  if (request.steps.empty()) return;
  if (text::lower(request.steps) == "all") {
    step = Pattern();
    return;
  }
  if (!step) throw Error("--steps needs --step or --app to say which lines mark a step");
  const std::size_t colon = request.steps.find_first_of(":-");
  const std::string last = request.steps.substr(colon + 1);
  first_step = parse_positive_integer(request.steps.substr(0, colon));
  last_step = last.empty() ? INT_MAX : parse_positive_integer(last);
  steps_chosen = true;
  if (first_step == 0 || last_step < first_step) {
    throw Error("--steps " + text::quoted(request.steps) +
                " is invalid; count from 1, and write it like 6:9, 6: or all");
  }
}

void Observer::read(const std::string& line, double arrival) {
  if (is_satisfied()) return;
  if (k_points_ == 0)
    k_points_ = parse_positive_integer(protocol_.k_points.find(line).value_or(""));
  if (const auto answer = protocol_.answer.find(line)) answer_ = text::valid_utf8(*answer);
  if (const auto error = protocol_.answer_error.find(line)) {
    const double size = std::fabs(parse_printed_number(*error).value_or(0));
    answer_error_ = std::isfinite(size) ? size : 0;
  }
  if (static_cast<int>(steps_.size()) == protocol_.last_step) return;
  const std::optional<std::string> step = protocol_.step.find(line);
  if (!step) return;
  if (++step_lines_ > protocol_.lines_before_steps) {
    steps_.push_back(protocol_.step.has_group() ? parse_printed_number(*step).value_or(NAN)
                                                : arrival - last_arrival_);
  }
  last_arrival_ = arrival;
}

bool Observer::is_satisfied() const {
  return static_cast<int>(steps_.size()) == protocol_.last_step && (answer_ || !protocol_.answer);
}

double Observer::get_longest_step() const {
  return std::accumulate(steps_.begin(), steps_.end(), 0.0,
                         [](double a, double b) { return std::fmax(a, b); });
}

// Returns why it cannot be timed, or nothing.
std::string Observer::time(Trial& trial, const Trial* reference) const {
  if (!protocol_.step) {
    trial.seconds = trial.wall_seconds;
    return "";
  }
  if (steps_.empty()) return "no line of its output marks a step";
  // Steps are unequal, so a sample of them is the same in every trial. To the end, their count is
  // part of a candidate's speed.
  const int seen = static_cast<int>(steps_.size());
  const int last = reference && !protocol_.is_open_ended() ? reference->steps : seen;
  const int needed = std::max(last, protocol_.steps_chosen ? protocol_.first_step : 1);
  trial.steps = std::min(seen, last);
  if (seen < needed) {
    return tools::format("it ended after {}, and step {} is to be timed",
                         text::count(steps_.size(), "step"), needed);
  }
  const auto begin = steps_.begin() + (last < protocol_.first_step ? 0 : protocol_.first_step - 1);
  const auto end = steps_.begin() + last;
  const double seconds = std::accumulate(begin, end, 0.0);
  if (protocol_.step.has_group() && !(seconds > 0 && std::isfinite(seconds)))
    return "the group in the step pattern does not hold a number of seconds";
  // Lines that arrive together were held back, and say nothing of their steps. Some steps may be
  // that quick, but not most.
  if (!protocol_.step.has_group() && 2 * std::count(begin, end, 0.0) >= end - begin) {
    return "its step lines arrived together, so its output is buffered or its steps are too short;"
           " capture each step's seconds in the pattern, or flush after each line";
  }
  trial.seconds = seconds;
  return "";
}

void Observer::evaluate(Trial& trial, const Trial* reference) const {
  trial.answer = answer_.value_or("");
  trial.answer_error = answer_error_;
  trial.status = TrialStatus::unmeasured;
  trial.reason = time(trial, reference);
  if (trial.reason.empty() && protocol_.answer && !answer_)
    trial.reason = "no line of its output holds the answer";
  if (!trial.reason.empty()) return;
  if (protocol_.answer) trial.reason = check_answer(trial, reference, protocol_.tolerance);
  trial.status = trial.reason.empty() ? TrialStatus::done : TrialStatus::different;
}

}  // namespace pintick::tools::tune
