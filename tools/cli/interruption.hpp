#pragma once

namespace pintick::cli {

// From now on SIGINT, SIGTERM and SIGHUP only set interrupted(), so that a run can deliver what it
// has. It should ask at least ten times a second: Open MPI kills its ranks one second after the
// signal. A process that is still there after ten seconds is ended.
void catch_interruptions();

// On this rank. Ranks must agree on it before they stop.
bool interrupted();

// Blocks until this process is interrupted or cancel_interruption_wait() is called. For one thread.
void wait_for_interruption();
void cancel_interruption_wait();

// The exit status of an interrupted run, as a shell gives it, or else `status`.
int status_after_interruption(int status);

}  // namespace pintick::cli
