#pragma once

#include <string>
#include <vector>

#include "pintick/records/profile_parts.hpp"

// The parts of a Profile that come from call stacks. Frames start with the outermost.
namespace pintick::records_detail {

// The time that was sampled with exactly this stack.
struct StackTime {
  std::vector<std::string> frames{};
  double seconds = 0;

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("frames", self.frames);
    visit("seconds", self.seconds);
  }
};

// The time on one line of the program's source, with that of the libraries which it calls.
struct LineTime {
  std::string file{};
  int line = 0;
  std::string function{};
  double seconds = 0;

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("file", self.file);
    visit("line", self.line);
    visit("function", self.function);
    visit("seconds", self.seconds);
  }
};

// The time in one entry point of a library or in the kernel, by the program's function that called.
struct LibraryCall {
  std::string callee{};
  CodeKind kind = CodeKind::other;
  std::string caller{};
  std::string wrapper{};  // The thin wrapper that `caller` called instead, if any.
  double seconds = 0;

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("callee", self.callee);
    visit("kind", self.kind);
    visit("caller", self.caller);
    visit("wrapper", self.wrapper);
    visit("seconds", self.seconds);
  }
};

// Where some ranks of an unfinished run were last seen.
struct RankPosition {
  std::vector<int> ranks{};
  std::string call{};   // The MPI call. Empty outside MPI.
  std::string state{};  // running, sleeping, stopped or exited.
  std::vector<std::string> frames{};
  double seconds = 0;  // The shortest time that one of them had been there.

  template <class Self, class Visit>
  static void fields(Self& self, Visit& visit) {
    visit("ranks", self.ranks);
    visit("call", self.call);
    visit("state", self.state);
    visit("frames", self.frames);
    visit("seconds", self.seconds);
  }
};

}  // namespace pintick::records_detail
