#!/usr/bin/env bash
# install-packages.sh LIST...: installs the Debian packages named in these files, if any is missing.
set -euo pipefail

missing=()
while read -r package; do
  [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
    missing+=("$package")
done < <(sed 's/#.*//' "$@" | xargs -n 1 | sort -u)
((${#missing[@]} > 0)) || exit 0

if ! command -v apt-get >/dev/null; then
  echo "This is not Debian. Install the equivalents of these, then use cmake: ${missing[*]}" >&2
  exit 2
fi
as_root=(env DEBIAN_FRONTEND=noninteractive)
((EUID == 0)) || as_root=(sudo "${as_root[@]}")
echo "Installing ${missing[*]}" >&2
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
