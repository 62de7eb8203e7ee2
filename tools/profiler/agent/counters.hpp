#pragma once

#include <cstdint>

#include "interface.hpp"

// What the hooks count into the segment. Each does nothing if there is none.
namespace pintick::profiler {

// Null without a segment, or past the limit on threads.
ThreadRecord* get_thread_record();

// In a forked child.
void forget_thread_state();

// The program's region that is open on this thread, or else around its OpenMP team.
struct OpenRegion {
  Word address;
  std::int64_t start;
};
OpenRegion find_open_region(const ThreadRecord& thread);

// Returns the start time for count_gemm, or 0 if the call is not to be counted.
std::int64_t start_gemm();
void count_gemm(GemmCall call, std::int64_t start);

// One execution of an OpenMP parallel region. Each thread adds up its own work in it, and the
// leader the time that the team lasted. What is left of that was idle.
struct Team {
  const void* site = nullptr;
  Word region = 0;  // The program's region that is open around it.
  std::int64_t start = 0;
  int threads = 0;
};

// The leader calls these two. fork_team returns whether the team is to be counted.
bool fork_team(Team& team);
void join_team(Team& team);

// Each thread of a team of several calls these.
void begin_work(Team& team, bool is_leader, int thread_count);
void pause_work();
void resume_work();
void end_work();  // After the last pause.

void note_tasks();

}  // namespace pintick::profiler
