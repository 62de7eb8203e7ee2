#!/usr/bin/env bash
# dpkg-shlibdeps for CPack, without the files under lib/pintick/ABI/. Each of those is used only by
# someone who has that MPI, so the package must not depend on its library.
set -euo pipefail
arguments=()
for argument; do
  [[ $argument == */lib/pintick/*/* ]] || arguments+=("$argument")
done
exec dpkg-shlibdeps "${arguments[@]}"
