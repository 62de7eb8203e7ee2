// What a trial's output says of its time and its answer.
#include "tune/protocol.hpp"

#include "pintick/base/text.hpp"
#include "support/support.hpp"

namespace protocol {
namespace {

namespace tune = pintick::tools::tune;
using pintick::Trial;
using pintick::TrialStatus;

// A line arrives each second.
Trial judged(const tune::Request& request, const std::string& output,
             const Trial* reference = nullptr) {
  tune::Protocol protocol;
  protocol.apply(request);
  tune::Observer observer(protocol);
  Trial trial;
  for (const std::string& line : pintick::text::split(output, '\n'))
    observer.read(line, ++trial.wall_seconds);
  observer.evaluate(trial, reference);
  return trial;
}

tune::Request timing(const std::string& step, const std::string& steps) {
  tune::Request request;
  request.step = step;
  request.steps = steps;
  return request;
}

}  // namespace

TEST_CASE("the chosen steps are timed, by their own figure or by their arrival") {
  const std::string output = "start\nstep 100\nstep 2\nnoise\nstep 3.0D+0\nstep 50";
  CHECK(judged(timing(R"(step (\S+))", "2:3"), output).seconds == 5);
  CHECK(judged(timing("step", "2:3"), output).seconds == 3);
  CHECK(judged(timing("step", "all"), output).seconds == 6);
  CHECK(judged(timing("step", "7:9"), output).status == TrialStatus::unmeasured);
  CHECK(judged(timing("(step)", "1:2"), output).status == TrialStatus::unmeasured);
}

TEST_CASE("a trial that ends early does not win by having fewer steps") {
  const tune::Request request = timing(R"(step (\d+))", "1:9");
  const Trial first = judged(request, "step 1\nstep 1\nstep 1");
  CHECK(judged(request, "step 1\nstep 1", &first).status == TrialStatus::unmeasured);
  CHECK(judged(request, "step 1\nstep 1\nstep 1\nstep 1", &first).seconds == 3);
}

TEST_CASE("an answer may differ by the tolerance, and by no more") {
  tune::Request request;
  request.same = R"(energy (\S+))";
  const Trial first = judged(request, "energy 5\nenergy -100.0");
  const auto status = [&](const std::string& output) {
    return judged(request, output, &first).status;
  };
  CHECK(status("energy -1.0000001e2") == TrialStatus::done);
  CHECK(status("energy -100.01") == TrialStatus::different);
  CHECK(status("energy NaN") == TrialStatus::different);
  CHECK(status("nothing") == TrialStatus::unmeasured);
  request.tolerance = 1e-3;
  CHECK(status("energy -100.01") == TrialStatus::done);
}

TEST_CASE("whole numbers and checksums must be equal, unless a tolerance is given") {
  tune::Request request;
  request.same = R"(sum (\S+))";
  const auto agree = [&](const std::string& a, const std::string& b) {
    const Trial first = judged(request, "sum " + a);
    return judged(request, "sum " + b, &first).status == TrialStatus::done;
  };
  CHECK(!agree("4000000000", "4000003999"));
  CHECK(!agree("18446744073709551614", "18446744073709551615"));
  CHECK(!agree("1234567e1", "1234568e1"));
  CHECK(agree("12e45678", "12e45678"));
  CHECK(agree("42", "+042,"));
  CHECK(agree("4000000000", "4000000000.5"));
  request.tolerance = 1e-6;
  CHECK(agree("4000000000", "4000003999"));
}

TEST_CASE("timed to the end, each trial has its own count of steps") {
  for (const char* steps : {"", "1:"}) {
    const tune::Request request = timing(R"(step (\d+))", steps);
    const Trial first = judged(request, "step 2\nstep 2\nstep 2");
    CHECK(judged(request, "step 2\nstep 2", &first).seconds == 4);
    CHECK(judged(request, "step 1\nstep 1\nstep 1\nstep 5", &first).seconds == 8);
    CHECK(judged(request, "nothing", &first).status == TrialStatus::unmeasured);
  }
}

TEST_CASE("a value is filled in once, and other braces stay") {
  CHECK(tune::expand_placeholders("{a} {b} {c} ${a} {{a}}", {{"a", "{b}"}, {"b", "2"}}) ==
        "{b} 2 {c} ${a} {{b}}");
}

}  // namespace protocol
