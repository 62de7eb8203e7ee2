#include "monitor/process/io_reader.hpp"

#include <algorithm>
#include <cstring>

#include "pintick/base/text.hpp"

namespace pintick::profiler {
namespace {

std::string read_path(const FileTimes& file) {
  return text::printable({file.path, ::strnlen(file.path, sizeof file.path)});
}

double to_seconds(std::int64_t nanoseconds) {
  return 1e-9 * static_cast<double>(std::max<std::int64_t>(0, nanoseconds));
}

}  // namespace

std::vector<std::pair<int, StackSample>> drain_io_snapshots(Attachment& attachment,
                                                            AddressSpace& space, Totals& totals) {
  std::vector<std::pair<int, StackSample>> samples;
  IoLog& log = attachment.segment.io;
  // Reading a snapshot that was never used would make the kernel allocate its page.
  for (IoSnapshot& snapshot : log.snapshots) {
    if (log.ready_count.load() <= 0) break;
    if (snapshot.state.get() != IoSnapshot::State::ready) continue;
    const FileTimes* file = attachment.translate(snapshot.file);
    const IoOperation operation = std::min(snapshot.operation, IoOperation::close);
    const StackId stack = store_stack(
        unwind_stack(space, Registers::from_list(context_registers, snapshot.get_registers()),
                     {snapshot.stack, std::min(snapshot.stack_bytes, sizeof snapshot.stack)}));
    const double seconds = to_seconds(snapshot.nanoseconds);
    const double blocked_seconds = std::min(seconds, to_seconds(snapshot.blocked_nanoseconds));
    // A call is chosen in proportion to its time.
    const double calls = seconds / std::max(1e-9, to_seconds(snapshot.call_nanoseconds));
    if (file != nullptr)
      totals.find_io(read_path(*file), operation)
          .estimated[stack]
          .add({calls, calls * static_cast<double>(snapshot.call_bytes), seconds, blocked_seconds});
    const double instant = to_seconds(snapshot.instant - snapshot.call_nanoseconds / 2);
    samples.push_back(
        {snapshot.task,
         {instant, seconds - blocked_seconds, stack, Activity::in_io, false, operation}});
    if (blocked_seconds > 0)
      samples.push_back(
          {snapshot.task,
           {instant, blocked_seconds, stack, Activity::blocked_in_io, false, operation}});
    snapshot.state.set(IoSnapshot::State::free);
    log.ready_count.fetch_sub(1);
  }
  return samples;
}

void add_io_counts(Attachment& attachment, Totals& totals) {
  attachment.segment.io.files.for_each([&](const auto&, const FileTimes& file) {
    for (std::size_t i = 0; file.is_ready.get() && i < std::size(file.operations); ++i) {
      const FileTimes::Operation& times = file.operations[i];
      if (times.calls.load() == 0) continue;
      totals.find_io(read_path(file), static_cast<IoOperation>(i))
          .counted.add(
              {static_cast<double>(times.calls.load()), static_cast<double>(times.bytes.load()),
               to_seconds(times.nanoseconds.load()), to_seconds(times.blocked_nanoseconds.load())});
    }
  });
}

}  // namespace pintick::profiler
