#pragma once

#include <cstddef>
#include <functional>
#include <string>

namespace pintick::cli {

// Runs a program as a child, beside the monitor at `monitor_path`. Only a parent can learn how a
// program ended, and can keep the launcher waiting until the report is written.
//
// This process then stands for the program: it passes on signals, stops with it, and ends as it
// did. `execute` runs in the child, and returns an errno if the program cannot be started. That
// errno is the only return from this function. Throws Error if a process cannot be created.
// The program's command is the last `word_count` arguments of this process.
int supervise_program(const std::string& monitor_path, std::size_t word_count,
                      const std::function<int()>& execute);

}  // namespace pintick::cli
