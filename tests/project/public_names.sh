#!/usr/bin/env bash
# Each public name has a comment at its declaration and is named in the manual.
source "$(dirname "$0")/../support/common.sh"

# faults HEADER_DIRECTORY DOCS_DIRECTORY: prints what each name lacks, and lists all in the file `names`.
faults() {
  find "$1" \( -name '*.hpp' -o -name '*.h' \) \
    -exec awk -f "$PINTICK_SOURCE/tests/project/public_names.awk" {} + | sort >names
  # Only code counts, since many names are also everyday words.
  find "$2" -name '*.md' -exec awk -F '`' '
    /^```/ { block = !block; next }
    block { print; next }
    { for (i = 2; i <= NF; i += 2) print $i }' {} + | grep -oE '\w+' | sort -u >documented
  awk 'NR == FNR { documented[$1]; next }
       $3 == "bare" { print $1 ": " $2 " has no comment" }
       { word = $2; sub(/.*::/, "", word) }
       !(word in documented) { print $1 ": " $2 " is not in the docs" }' documented names
}

mkdir planted
cat >planted/header.hpp <<'END'
// Comment.
#define PINTICK_GOOD 1
#define PINTICK_BARE(x) \
  x
namespace stats_detail {
inline int hidden() { return 0; }
}  // namespace stats_detail
namespace pintick::omp {
// Comment.
template <class T = std::vector<int>>
std::vector<T> good(T value,
                    int more = 0) {
  return {};
}
inline int good(int value) { return 0; }
struct Bare : Base {
  int member;
};
}  // namespace omp
// Comment.
inline constexpr int only_in_prose[] = {1};
using BareAlias = std::vector<int>;
END
cat >planted/page.md <<'END'
`omp::good(1)`, `Bare`, only_in_prose, `BareAlias`
```
PINTICK_GOOD PINTICK_BARE
```
END
diff - <(faults planted planted | cut -d ' ' -f 2- | LC_ALL=C sort) <<'END' || fail "the planted faults"
BareAlias has no comment
PINTICK_BARE has no comment
omp::Bare has no comment
only_in_prose is not in the docs
END

found=$(faults "$PINTICK_SOURCE/include/pintick" "$PINTICK_SOURCE/docs")
for name in plan omp::ScopedPin Loop pintick_begin; do expect_text names " $name "; done
[[ -z $found ]] || fail $'\n'"${found//"$PINTICK_SOURCE"\//}"
