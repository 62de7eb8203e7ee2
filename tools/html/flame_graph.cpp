#include "html/flame_graph.hpp"

#include <algorithm>
#include <map>

#include "html/markup.hpp"
#include "profiles/stack_tree.hpp"

namespace pintick::tools::html {
namespace {

// A frame has its left edge and width in `data-x` and `data-w`, as shares of all stacks, and its
// depth in `data-d`. They are in depth-first order.
constexpr const char* script = R"js(
const graph = document.querySelector('.flame');
const frames = [...graph.children].map(element => ({
  element, x: +element.dataset.x, width: +element.dataset.w, depth: +element.dataset.d}));
const search = document.querySelector('.flame-tools input');
const detail = document.querySelector('.flame-detail');
const epsilon = 1e-7;
function zoomTo(target) {
  let rowCount = 0;
  for (const {element, x, width, depth} of frames) {
    const left = Math.max(x, target.x), right = Math.min(x + width, target.x + target.width);
    element.hidden = right - left < Math.max(epsilon, target.width / 2000);
    element.style.left = 100 * (left - target.x) / target.width + '%';
    element.style.width = 100 * (right - left) / target.width + '%';
    if (!element.hidden) rowCount = Math.max(rowCount, depth + 1);
  }
  graph.style.setProperty('--rows', rowCount);
}
function markMatches() {
  const query = search.value.toLowerCase();
  let share = 0, coveredTo = 0;
  for (const {element, x, width} of frames) {
    const isMatch = query !== '' && element.textContent.toLowerCase().includes(query);
    element.classList.toggle('match', isMatch);
    if (isMatch && x + epsilon >= coveredTo) share += width, coveredTo = x + width;
  }
  graph.classList.toggle('searched', query !== '');
  document.querySelector('.flame-tools output').value =
    query && (100 * share * graph.dataset.share).toFixed(1) + '% of the time of all cores';
}
for (const frame of frames) {
  frame.element.onclick = () => zoomTo(frame);
  frame.element.onfocus = frame.element.onmouseenter = () => detail.textContent = frame.element.title;
}
search.oninput = markMatches;
document.querySelector('.flame-tools').hidden = false;
zoomTo(frames[0]);
)js";

const char* get_frame_colour(const std::string& name,
                             const std::map<std::string, CodeKind>& kinds) {
  const auto known = kinds.find(name);
  return get_kind_colour(known != kinds.end() ? known->second
                         : is_mpi_call(name)  ? CodeKind::mpi
                                              : CodeKind::other);
}

std::map<std::string, CodeKind> find_function_kinds(const Profile& profile) {
  std::map<std::string, CodeKind> library_kinds;
  for (const LibraryTime& library : profile.libraries) library_kinds[library.name] = library.kind;
  std::map<std::string, CodeKind> kinds;
  for (const FunctionTime& function : profile.functions)
    kinds.emplace(function.name,
                  library_kinds.emplace(function.library, CodeKind::other).first->second);
  return kinds;
}

}  // namespace

// The browser test fails, and prints the new value, when the script changes.
const char* const flame_script_source = "'sha256-9gGEYwihwgqVyMcGQnJrYJ2xxbjOqMGErNxxxqMOu/U='";

std::string render_flame_graph(Figures& figures, const Profile& profile) {
  // Narrower frames are left out, which bounds the page at some thousand frames.
  constexpr double min_share = 2e-4;
  constexpr std::size_t max_frame_count = 20'000;
  const StackTree tree(profile.stacks);
  const std::vector<StackTree::Node>& nodes = tree.get_nodes();
  const double stack_seconds = nodes[0].total_seconds;
  const double core_seconds = records_detail::core_seconds(profile);
  if (!(stack_seconds > 0 && core_seconds > 0)) return "";
  const std::map<std::string, CodeKind> kinds = find_function_kinds(profile);

  struct Pending {
    std::size_t node;
    double left;
    int depth;
  };
  std::string frames;
  int row_count = 0;
  std::vector<Pending> pending{{0, 0, 0}};
  for (std::size_t count = 0; !pending.empty() && count < max_frame_count; ++count) {
    const auto [index, left, depth] = pending.back();
    pending.pop_back();
    const StackTree::Node& node = nodes[index];
    const std::string name = index == 0 ? "all stacks" : node.name;
    const double width = node.total_seconds / stack_seconds;
    row_count = std::max(row_count, depth + 1);
    frames += render_element(
        "button",
        tools::format(
            R"(class="{}" data-x="{:.8f}" data-w="{:.8f}" data-d="{}" style="left:{:.3f}%;width:{:.3f}%;--d:{}" title="{}: {}, {}")",
            index == 0 ? "c7" : get_frame_colour(name, kinds), left, width, depth, 100 * left,
            100 * width, depth, escape(name), text::seconds(node.total_seconds),
            text::percent(node.total_seconds / core_seconds)),
        escape(name));
    const std::size_t first_child = pending.size();
    double child_left = left;
    for (const auto& child : node.children) {
      const double share = nodes[child.second].total_seconds / stack_seconds;
      if (share >= min_share) pending.push_back({child.second, child_left, depth + 1});
      child_left += share;
    }
    std::reverse(pending.begin() + static_cast<std::ptrdiff_t>(first_child), pending.end());
  }
  return figures.figure(
      "Flame graph",
      render_remark(
          "Each function is above those that it calls, and as wide as its time with them. "
          "Click one to zoom in, and the top row to zoom out.") +
          R"(<p class="flame-tools" hidden><input type="search" placeholder="Search functions" aria-label="Search functions"> <output></output></p>)" +
          render_element("div",
                         tools::format(R"(class="flame" data-share="{:.6f}" style="--rows:{}")",
                                       stack_seconds / core_seconds, row_count),
                         frames) +
          render_with_class("p", "flame-detail", "") + render_element("script", "", script),
      {}, true);
}

}  // namespace pintick::tools::html
