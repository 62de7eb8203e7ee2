#!/usr/bin/env bash
# The checks that only read the source. build/ must be configured.
set -euo pipefail
cd "$(dirname "$0")/.."

git ls-files -z '*.hpp' '*.ipp' '*.cpp' '*.h' '*.c' '*.cu' '*.cuh' ':!single_include' |
  xargs -0 clang-format-22 --dry-run --Werror
git ls-files -z '*.sh' .ci/run | xargs -0 shellcheck --external-sources --source-path=SCRIPTDIR
.ci/headers.sh &
status=0
.ci/tidy.sh || status=1
wait $! || status=1
exit "$status"
