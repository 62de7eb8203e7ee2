#pragma once

// Moves only when the test says so.
struct ScriptedClock {
  double* time;
  double step = 0;

  double now() const { return *time; }
  double resolution() const { return step; }
};
