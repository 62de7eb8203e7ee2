#include "monitor/report/position.hpp"

#include <algorithm>

#include "calls/description.hpp"
#include "monitor/report/named_stack.hpp"

namespace pintick::profiler {

records_detail::RankPosition find_position(FollowedProcess& process, char state, int rank,
                                           const region_detail::TickScale& now) {
  records_detail::RankPosition position{{rank},
                                        "",
                                        state == 'R'   ? "running"
                                        : state == 'T' ? "stopped"
                                                       : "sleeping"};
  const MpiState* mpi = process.attachment ? &process.attachment->segment.mpi : nullptr;
  const int task = mpi != nullptr && mpi->is_timed ? mpi->first_task : process.pid;
  const auto thread = process.threads.find(task);
  if (thread == process.threads.end()) return position;

  const ThreadRecord* record = mpi != nullptr ? process.attachment->find_thread(task) : nullptr;
  const std::int64_t since = record != nullptr ? record->calls.open_since.get() : 0;
  std::map<CodeAddress, std::string> call_names;
  if (since != 0 && static_cast<std::size_t>(record->calls.open_call.get()) < call_count)
    call_names.emplace(process.space.resolve(record->calls.open_caller.get() - 1),
                       get_entry(record->calls.open_call.get()).name);
  const NamedStack stack = name_stack(thread->second.stack, call_names);
  for (const SourceFrame& frame : stack.frames) position.frames.push_back(frame.function->name);
  if (thread->second.stack == StackId::none) position.frames.clear();
  if (stack.ends_in_mpi) position.call = position.frames.back();
  position.seconds =
      std::max(0.0, now.seconds - std::max(thread->second.user_stack_since, process.start_seconds));
  if (mpi != nullptr && mpi->has_aborted.get()) position.call = "MPI_Abort";
  if (call_names.empty()) return position;

  // The timers know the call and its start exactly, and the stack may be older than both.
  const auto& [site, call] = *call_names.begin();
  if (position.call != call) position.frames = {site.get_function()->name, call};
  position.call = call;
  position.seconds = std::max(0.0, now.seconds - now.to_seconds(since));
  return position;
}

}  // namespace pintick::profiler
