#!/usr/bin/env bash
# The charts' labels keep inside their frames and apart, with several fonts as the defaults.
source "$(dirname "$0")/../support/common.sh"
source "$PINTICK_SOURCE/tests/report/browser.sh"
need fc-list
here=$PINTICK_SOURCE/tests/report

for hosts in 2 128; do
  jq -n --argjson hosts "$hosts" -f "$here/survey.jq" | "$PINTICK" report --output "$hosts.html"
done
jq -n -f "$here/long_labels.jq" | "$PINTICK" report --output long_labels.html
# A planted fault shows that the check sees one.
{ cat 2.html && echo '<svg width="200" height="20"><text x="-50" y="15">planted label</text></svg>'; } >planted.html

fc-list --format '%{family}:%{style}:%{file}\n' | sort >installed_fonts
offer_font() {
  local file
  file=$(awk -F: -v family="$1" -v style="$2" '$1 == family && $2 == style && !found++ { print $3 }' installed_fonts)
  [[ -n $file ]] || skip "needs the font $1 $2"
  ln -sf "$file" "$fonts/"
}

# expect_sound_layout FAMILY STYLE MONOSPACE_FAMILY MONOSPACE_STYLE
expect_sound_layout() {
  # Chromium sees only the fonts that are linked here, whatever else the machine has or prefers.
  fonts=$(mktemp -d "$scratch/fonts.XXXXXX")
  offer_font "$1" "$2"
  offer_font "$3" "$4"
  cat >fonts.conf <<END
<fontconfig>
<dir>$fonts</dir><cachedir>$scratch/font-cache</cachedir>
<alias binding="strong"><family>monospace</family><prefer><family>$3</family></prefer></alias>
<match><edit name="family" mode="append_last"><string>$1</string></edit></match>
</fontconfig>
END
  FONTCONFIG_FILE=$scratch/fonts.conf look_at wide 2 128 long_labels planted
  expect_sound wide 2 128 long_labels
  expect_json long_labels.wide.json ".font == \"$1\" and (.figures | length) == 9"
  expect_json planted.wide.json '.faults == ["planted label is clipped"]'
}

# A narrow font, a wide one, and the widest and tallest that are likely to be defaults.
expect_sound_layout Roboto Regular "DejaVu Sans Mono" Book
expect_sound_layout "DejaVu Sans" Book "DejaVu Sans Mono" Book
expect_sound_layout "DejaVu Sans" Bold "Noto Sans Mono" Regular
