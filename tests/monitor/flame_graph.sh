#!/usr/bin/env bash
# The page's flame graph zooms and searches under the page's content security policy.
source "$(dirname "$0")/monitor.sh"
need chromium python3
hostile_name='</button></script><img src=x onerror=f()>" onclick="f()" &amp;'

profile -- true
jq --arg name "$hostile_name" '.profile |= (
  .split |= (map_values(0) | .program_seconds = 10) |
  .functions = [{name: $name, library: "program", region: "", seconds: 3, total_seconds: 3}] |
  .stacks = [
    {frames: ["main", "solve", "apply"], seconds: 3},
    {frames: ["main", $name], seconds: 3},
    {frames: ["main", "prepare", "apply"], seconds: 2},
    {frames: ["main", "solve", "apply", "apply"], seconds: 1},
    {frames: ["main", "solve"], seconds: 1}])' report.json >planted.json
expect_status 0 "$PINTICK" report planted.json -o page.html
HOME=$PWD expect_status 0 timeout 200 python3 "$sources/flame_graph.py" page.html "$hostile_name"
