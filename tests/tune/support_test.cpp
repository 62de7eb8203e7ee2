#include <algorithm>
#include <filesystem>
#include <string>

#include "support/pattern.hpp"
#include "support/strings.hpp"
#include "support/subprocess.hpp"
#include "support/support.hpp"

namespace {

using pintick::tools::capture_output;
using pintick::tools::Pattern;

TEST_CASE("a pattern gives its first group, or else the whole match") {
  CHECK(Pattern(R"(energy (\S+) (\d))").find("total energy -1.5 7") == "-1.5");
  CHECK(Pattern(R"(step [\d.]+)").find("a step 1.5 s") == "step 1.5");
  CHECK(Pattern("(a)|(b)").find("b") == "b");
  CHECK(Pattern("A.B", Pattern::Case::insensitive).find("a\nb") == "a\nb");
  CHECK(Pattern(R"(\<it\>)").find("with it") == "it");
  CHECK(!Pattern(R"(\<it\>)").find("with items"));
  CHECK(!Pattern().find("anything"));
  CHECK(Pattern("(a)").has_group());
  CHECK(!Pattern("(?:a)").has_group());
}

TEST_CASE("a malformed or exponential pattern is an error") {
  CHECK(support::error_of([] { Pattern("(").has_group(); }).contains("cannot use the pattern '('"));
  const std::string subject = std::string(60, 'a') + 'b';
  CHECK(support::error_of([&] { Pattern("(a+)+$").find(subject); }).contains("nested repetition"));
}

TEST_CASE("a command gives both of its outputs, or its exit status") {
  CHECK(capture_output({"sh", "-c", "cat; echo \"$0\"; echo error >&2", "a b"}) == "a b\nerror\n");
  CHECK(capture_output({"printenv", "PATH"}, {"PATH=/replaced"}) == "/replaced\n");
  CHECK(capture_output({"sh", "-c", "exit 3"}).error_or(0) == 3);
  CHECK(capture_output({"/no/such/program"}).error_or(0) == 127);
}

TEST_CASE("the libraries of a program have their names and paths") {
  const auto has_libc = [](const auto& libraries) {
    return std::ranges::any_of(libraries, [](const pintick::tools::SharedLibrary& library) {
      return library.name == "libc.so.6" && std::filesystem::exists(library.path);
    });
  };
  CHECK(has_libc(pintick::tools::list_shared_libraries(pintick::tools::find_program("sh"))));
  CHECK(has_libc(pintick::tools::list_shared_libraries_with_preload("libm.so.6")));
  CHECK(pintick::tools::list_shared_libraries("/dev/null").empty());
}

TEST_CASE("text is decoded and parsed only as far as it is well formed") {
  using pintick::tools::decode_utf8;
  CHECK((decode_utf8("a\xC2\xB5\xEF\xBC\x91") == U"a\u00B5\uFF11"));
  CHECK((decode_utf8("a\xEF\xBC") == U"a"));
  CHECK((decode_utf8("b") == U"b"));
  CHECK(pintick::tools::parse_number<int>("42") == 42);
  CHECK(!pintick::tools::parse_number<int>("42 "));
  CHECK(!pintick::tools::parse_number<int>("99999999999"));
}

}  // namespace
