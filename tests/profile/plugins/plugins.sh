# shellcheck shell=bash
# Shared by the tests of how the profiler wraps functions.
source "$(dirname "${BASH_SOURCE[0]}")/../profile.sh"

# Each way in which a call can be bound: compiler and linker flags.
flags=()
# shellcheck disable=SC2034
declare -A binding_flags=([lazy]='-Wl,-z,lazy' [now]='-Wl,-z,now' [no-plt]='-fno-plt')

# build_program OUTPUT SOURCE_NAME [FLAG...]: compiles with $compiler and the flags in $flags.
build_program() {
  expect_status 0 "${compiler:-cc}" -O2 -D_GNU_SOURCE "${flags[@]}" "$here/plugins/$2.c" -o "$1" \
    -L. "-Wl,-rpath,$PWD" "${@:3}"
}
# build_library NAME [FLAG...]
build_library() { build_program "lib$1.so" "$1" -fPIC -shared "${@:2}"; }

# expect_same_output REGEX COMMAND...: the output matches, and is the same under the profiler.
expect_same_output() {
  expect_status 0 "${@:2}"
  expect_text out "$1"
  mv out expected
  profile -- "${@:2}"
  diff expected out || fail "'${*:2}' built with '${flags[*]}' differs under the profiler"
}
