#include "monitor/process/segment_reader.hpp"

#include <algorithm>

#include "calls/description.hpp"
#include "monitor/clock.hpp"
#include "monitor/process/io_reader.hpp"
#include "pintick/base/text.hpp"
#include "pintick/region/overhead.hpp"
#include "pintick/region/snapshot.hpp"
#include "support/format.hpp"

namespace pintick::profiler {
namespace {

using region_detail::CallTree;
using region_detail::TickScale;
using region_detail::TreeCopier;

double to_duration(const TickScale& scale, std::int64_t ticks) {
  return static_cast<double>(std::max<std::int64_t>(0, ticks)) * scale.seconds_per_tick;
}

// A wild write of the application may have changed the number.
const descriptions::Entry& find_entry(Call call) {
  return get_entry(static_cast<std::size_t>(call) < call_count ? call : Call{});
}

class MpiUseReader {
 public:
  MpiUseReader(Attachment& attachment, AddressSpace& space, const TickScale& now)
      : attachment_(attachment), space_(space), now_(now) {}

  MpiUse read() && {
    CallLog& log = attachment_.segment.calls;
    log.collectives.for_each([&](const auto& key, const CollectiveSamples& samples) {
      add_collective(key[0], samples);
    });
    for (const ThreadRecord& thread : attachment_.get_threads()) add_thread(thread);
    log.calls.for_each([&](const auto&, const CallTimes& times) { add_calls(times); });
    for (const auto& [thread, index] : thread_indices_) add_open_call(thread->calls, index);
    std::map<int, Traffic> by_destination;
    log.destinations.for_each([&](const auto&, const Destination& destination) {
      if (!destination.known.get() || destination.rank < 0 || destination.messages.get() == 0)
        return;
      Traffic& pair = by_destination
                          .try_emplace(destination.rank,
                                       Traffic{attachment_.segment.mpi.rank, destination.rank})
                          .first->second;
      pair.messages += destination.messages.get();
      pair.bytes += destination.bytes.get();
    });
    for (const auto& entry : by_destination) use_.traffic.push_back(entry.second);
    return std::move(use_);
  }

 private:
  void add_collective(std::uint64_t key, const CollectiveSamples& samples) {
    const std::size_t count = std::min(samples.count(), CollectiveSamples::max_sample_count);
    if (samples.unmatched.get() || count == 0) return;
    collective_indices_[&samples] = static_cast<int>(use_.calls.collectives.size());
    CollectiveRecord& record = use_.calls.collectives.emplace_back(CollectiveRecord{
        {key, {samples.sampled_ticks, samples.sampled_ticks + count}, samples.calls},
        samples.ranks,
        {samples.volume_classes, samples.volume_classes + count}});
    for (float& duration : record.durations.seconds)
      duration *= static_cast<float>(now_.seconds_per_tick);
  }

  void add_thread(const ThreadRecord& thread) {
    const ThreadCalls& calls = thread.calls;
    if (calls.first_start.get() == 0) return;
    thread_indices_[&thread] = use_.threads.size();
    const std::int64_t end = calls.open_since.get() != 0 ? now_.ticks : calls.last_end.get();
    use_.threads.push_back({thread.task.get(), to_duration(now_, end - calls.first_start.get())});
    use_.collective_bytes += calls.collective_bytes.get();
    use_.volume += calls.volume.get();
  }

  CallRecord& add_record(Call call, Word caller, Word region, std::size_t thread) {
    const descriptions::Entry& entry = find_entry(call);
    CallRecord record{entry.name, "(unknown)", attachment_.get_region_path(space_, region), thread,
                      entry.description.pattern};
    if (caller != 0) {
      // A return address may be the first of the next function.
      const CodeAddress site = space_.resolve(caller - 1);
      const Function& function = *site.file->describe(site.address).back().function;
      // Without a symbol, what addr2line takes.
      record.caller = function.has_symbol
                          ? function.name
                          : tools::format("{}+{:#x}", site.file->name, site.address);
      if (site.file != &get_generated_code()) use_.call_names.emplace(site, entry.name);
    }
    return use_.calls.records.emplace_back(std::move(record));
  }

  void add_calls(const CallTimes& times) {
    const auto thread = thread_indices_.find(attachment_.translate(times.thread));
    if (!times.is_ready.get() || thread == thread_indices_.end()) return;
    CallRecord& record = add_record(times.call, times.caller, times.region, thread->second);
    if (times.pooled)
      record.pattern = record.pattern == Pattern::local ? Pattern::local : Pattern::unsplit;
    if (times.is_presynchronised) record.pattern = Pattern::local;
    record.is_presynchronised = times.is_presynchronised;
    record.site_key = make_site_key(times.call, times.caller, times.volume_class);
    record.volume_class = times.volume_class;
    const auto collective = collective_indices_.find(attachment_.translate(times.collective));
    if (collective != collective_indices_.end()) record.collective = collective->second;
    for (const Durations::Bin& bin : times.durations.bins) {
      if (bin.calls.get() != 0 || bin.ticks.get() != 0)
        record.bins.push_back({bin.calls.get(), to_duration(now_, bin.ticks.get())});
    }
    record.waited_seconds = to_duration(now_, times.waited.get());
    record.shortest_seconds = to_duration(now_, times.shortest.get());
    record.longest_seconds = to_duration(now_, times.longest.get());
    record.bytes = times.bytes.get();
    record.max_bytes = get_max_bytes(times.size_class);
  }

  void add_open_call(const ThreadCalls& calls, std::size_t thread) {
    const std::int64_t since = calls.open_since.get();
    if (since == 0) return;
    CallRecord& record =
        add_record(calls.open_call.get(), calls.open_caller.get(), calls.open_region.get(), thread);
    record.pattern = Pattern::unsplit;
    record.shortest_seconds = record.longest_seconds = to_duration(now_, now_.ticks - since);
    record.bins.push_back({1, record.longest_seconds});
  }

  Attachment& attachment_;
  AddressSpace& space_;
  const TickScale& now_;
  MpiUse use_;
  std::map<const ThreadRecord*, std::size_t> thread_indices_;
  std::map<const CollectiveSamples*, int> collective_indices_;
};

struct ThreadTree {
  int task;
  std::unique_ptr<CallTree> tree;
};

std::vector<ThreadTree> make_trees(const Attachment& attachment) {
  std::vector<ThreadTree> trees;
  if (!attachment.regions) return trees;
  for (const TreeImage& image : attachment.regions->trees)
    trees.push_back({image.task, TreeCopier::make_tree(image, attachment.regions->start)});
  return trees;
}

void add_call_node(CallTree& tree, const CallRecord& record, const TickScale& scale) {
  const auto to_ticks = [&](double seconds) {
    return static_cast<std::int64_t>(seconds / scale.seconds_per_tick);
  };
  region_detail::RegionNode* node = TreeCopier::find_or_add_path(tree, record.get_path());
  if (node == nullptr) return;
  node->bytes.add(record.bytes);
  // The program has a region of this name around the call, which has counted it already.
  if (!record.region.empty() && record.region.back() == record.call) return;
  node->calls.add(record.count_calls());
  node->ticks.add(to_ticks(record.sum_seconds()));
  node->shortest.set(std::min(node->shortest.get(), to_ticks(record.shortest_seconds)));
  node->longest.set(std::max(node->longest.get(), to_ticks(record.longest_seconds)));
}

region_detail::Tally make_tally(const Attachment& attachment, const MpiUse& mpi,
                                const TickScale& now, region_detail::ReportTrigger trigger,
                                int rank) {
  const std::int64_t end = attachment.regions ? attachment.regions->now : now.ticks;
  const std::int64_t start = attachment.regions ? attachment.regions->start : end - 1;
  std::vector<ThreadTree> trees = make_trees(attachment);
  std::uint64_t region_call_count = 0;
  for (const ThreadTree& own : trees) {
    std::uint64_t count = 0;
    for (auto* node = own.tree->root(); node != nullptr; node = node->next_created.get())
      count += node->calls.get();
    region_call_count = std::max(region_call_count, count);
  }
  std::vector<std::uint64_t> timed_counts(mpi.threads.size() + 1);
  for (const CallRecord& record : mpi.calls.records) {
    const int task = mpi.threads[record.thread].task;
    auto own = std::ranges::find(trees, task, &ThreadTree::task);
    if (own == trees.end()) own = trees.insert(own, {task, std::make_unique<CallTree>(0, start)});
    add_call_node(*own->tree, record, now);
    // Most polls are not timed.
    if (record.pattern != Pattern::unsplit) timed_counts[record.thread] += record.count_calls();
  }
  region_detail::Snapshot snapshot(end, now.seconds_per_tick, rank, trigger);
  for (const ThreadTree& own : trees) snapshot.add(*own.tree, false);
  region_detail::Tally tally = std::move(snapshot).finish(start, 0);

  const auto timed_count = static_cast<double>(std::ranges::max(timed_counts));
  const double call_seconds = attachment.segment.mpi.ticks_per_call * now.seconds_per_tick;
  const double region_seconds =
      region_call_count > 0
          ? region_detail::measure_region_cost(get_region_clock(), now.seconds_per_tick)
          : 0;
  tally.overhead_seconds =
      call_seconds * timed_count + region_seconds * static_cast<double>(region_call_count);
  tally.overhead_per_call =
      tally.overhead_seconds / std::max(1.0, timed_count + static_cast<double>(region_call_count));
  return tally;
}

}  // namespace

MpiUse read_mpi_use(Attachment& attachment, AddressSpace& space, const TickScale& now) {
  return MpiUseReader(attachment, space, now).read();
}

void add_segment_totals(Attachment& attachment, AddressSpace& space, const MpiUse& mpi,
                        const TickScale& now, region_detail::ReportTrigger trigger, int rank,
                        Totals& totals) {
  Segment& segment = attachment.segment;
  segment.teams.for_each([&](const auto& key, const TeamTimes& times) {
    const double seconds = to_duration(now, times.elapsed_on_all.get());
    // A worker's row has only its work, so the idle time is right only in the sum.
    totals.add_parallel_region(space.resolve(key[0]),
                               {"", "", times.calls.get(), times.waits.get(), seconds,
                                seconds - to_duration(now, times.working.get())});
  });
  segment.gemm.for_each([&](const auto&, const GemmTimes& times) {
    if (times.calls.get() == 0) return;
    const GemmCall call = times.usual;
    totals.add_product({{text::printable(std::string{call.precision}) + "gemm",
                         text::printable(std::string{call.trans_a, call.trans_b}), call.m, call.n,
                         call.k, times.calls.get(), to_duration(now, times.ticks.get()),
                         times.flops.get(), 0, 0, space.resolve(to_word(call.function)).file->path},
                        times.bytes.get()});
  });
  segment.transforms.for_each([&](const auto& key, const FftTimes& times) {
    if (times.timed_calls.get() == 0) return;
    const auto calls = static_cast<double>(times.calls.get());
    totals
        .transforms[{std::min(static_cast<FftKind>(key[0]), FftKind::c2r),
                     key[1],
                     {key[2], key[3], key[4]},
                     space.resolve(key[5] - 1)}]
        .add({calls, 0,
              to_duration(now, times.ticks.get()) * calls /
                  static_cast<double>(times.timed_calls.get())});
  });
  add_io_counts(attachment, totals);
  if (attachment.regions || !mpi.calls.records.empty())
    totals.region_tallies.push_back(make_tally(attachment, mpi, now, trigger, rank));
  totals.largest_team = std::max(totals.largest_team, segment.largest_team.get());
  totals.has_tasks = totals.has_tasks || segment.has_tasks.get();
  totals.is_table_full =
      totals.is_table_full || segment.is_table_full.get() || segment.calls.full.get();
  totals.are_regions_unreadable =
      totals.are_regions_unreadable || attachment.are_regions_unreadable;
}

report_detail::RankTrace read_rank_trace(Attachment& attachment, const TickScale& now,
                                         std::size_t max_event_count) {
  std::vector<ThreadTree> trees = make_trees(attachment);
  std::vector<const CallTree*> pointers;
  for (const ThreadTree& own : trees) pointers.push_back(own.tree.get());
  report_detail::RankTrace trace = region_detail::read_trace(pointers, now, max_event_count / 2);
  for (const TreeImage& image :
       attachment.regions ? std::span(attachment.regions->trees) : std::span<TreeImage>())
    trace.dropped += (*image.thread)->tree.events().total() - image.events.size();

  Segment& segment = attachment.segment;
  const std::uint64_t total_count = segment.traced_count.load();
  const std::uint64_t kept_count =
      std::min({total_count, attachment.trace_capacity, max_event_count / 2});
  trace.dropped += total_count - kept_count;
  std::map<std::string, std::size_t> name_indices;
  for (std::uint64_t i = total_count - kept_count; i < total_count; ++i) {
    const TracedCall& call = segment.get_trace()[i % attachment.trace_capacity];
    const auto [name, is_new] =
        name_indices.emplace(find_entry(call.call).name, trace.names.size());
    if (is_new) trace.names.push_back(name->first);
    auto own = std::ranges::find(trees, call.task, &ThreadTree::task);
    if (own == trees.end()) own = trees.insert(own, {call.task, nullptr});
    trace.events.push_back({static_cast<std::uint32_t>(name->second),
                            static_cast<int>(own - trees.begin()), now.to_seconds(call.start),
                            now.to_seconds(call.end)});
  }
  for (report_detail::TraceEvent& event : trace.events) {
    for (double* instant : {&event.start, &event.end})
      *instant += segment.mpi.clock_offset_seconds + segment.mpi.clock_drift * *instant;
  }
  return trace;
}

}  // namespace pintick::profiler
