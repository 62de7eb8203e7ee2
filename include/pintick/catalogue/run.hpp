#pragma once

#include "pintick/catalogue/kind.hpp"
#include "pintick/records/finding.hpp"

// Findings that any run can have, whether pintick made it or only read its output.
namespace pintick::catalogue {

// `dgemm`, `stream` or `copy` gave a wrong answer, or a payload arrived wrong at the size `at`.
// `pintick bench` and `doctor` then exit with 1. In another tool's text: a `Fail` cell, IMB's
// `defects`, or a validation message.
// Advice: Repeat on other CPUs, another host, or another MPI or transport. `doctor` puts the host
// in `--exclude`.
struct ValidationFailed : Kind<ValidationFailed, Severity::error> {
  static constexpr const char* id = "validation-failed";
};

// A warning if a kernel or survey was interrupted, and a note if `--seconds` left no room for the
// largest sizes. In another tool's text, a warning for a fatal error line, a size that ran into
// IMB's time limit, or any error line after a table that ends early. It is only a note for IMB's
// own memory cap and, since postings get trimmed, for a table that ends before the tool's usual
// last size, lacks a size, or has a cut or unreadable row. A launch that ended early is a note in a
// study, and a warning in a comparison unless it is one of several in A.
// Advice: Run it to the end, or allow more time.
struct IncompleteRun : Kind<IncompleteRun, Severity::note, Severity::warning> {
  static constexpr const char* id = "incomplete-run";
};

}  // namespace pintick::catalogue
