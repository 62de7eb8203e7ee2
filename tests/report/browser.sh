# shellcheck shell=bash
# Opens pages in Chromium. Source it after common.sh.
need jq chromium python3 pdftoppm

# look_at VIEWS PAGE...: leaves PAGE.VIEW.json for each of the views, which browser.py lists.
look_at() {
  local pages=("${@:2}")
  HOME=$PWD timeout 200 python3 "$PINTICK_SOURCE/tests/report/browser.py" "$1" "${pages[@]/%/.html}" \
    2>chromium.log || fail "Chromium failed: $(tail chromium.log)"
}

# expect_sound VIEWS PAGE...
expect_sound() {
  local page view
  for page in "${@:2}"; do
    for view in ${1//,/ }; do
      expect_json "$page.$view.json" ".faults == [] and .dark == (\"$view\" == \"dark\")"
    done
  done
}

# expect_figure PAGE TITLE_REGEX FILTER: true of the first figure with such a title, in a wide window.
expect_figure() {
  jq --arg title "$2" 'first(.figures[] | select(.title | test($title)))' "$1.wide.json" >figure.json
  [[ -s figure.json ]] || fail "$1 has no figure '$2', only: $(jq -c '[.figures[].title]' "$1.wide.json")"
  expect_json figure.json "$3"
}

# expect_picture PAGE FINDING TITLE_REGEX: the finding links to such a figure.
expect_picture() {
  expect_json "$1.wide.json" "any(.findings[] | select(.id == \"$2\").pictures[]; test(\"$3\"))"
}
