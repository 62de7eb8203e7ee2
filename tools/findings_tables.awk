# Turns one catalogue file into the tables of its page. include/pintick/catalogue/kind.hpp describes
# the form of an entry. Exits with 1 if an entry lacks its meaning, its advice or a reason.

function reject(why) {
  print FILENAME ":" FNR ": " why > "/dev/stderr"
  failed = 1
}

# A threshold in the unit that ends its name.
function with_unit(name, value) {
  if (name ~ /_share$/) return value * 100 "%"
  if (name ~ /_factor$/) return value "×"
  if (name ~ /_bytes_per_second$/) return value / 1e6 " MB/s"
  if (name ~ /_per_second$/) return value " a second"
  if (name ~ /_bytes$/) return value >= 1024 ? value / 1024 " KiB" : value " B"
  if (name !~ /_seconds$/) return value ""
  if (value >= 1) return value " s"
  if (value >= 1e-3) return value * 1e3 " ms"
  return value >= 1e-7 ? value * 1e6 " us" : value * 1e9 " ns"
}

/^ *\/\/ / {
  sub(/^ *\/\/ /, "")
  comment = comment (comment == "" ? "" : " ") $0
  next
}

/^struct / {
  at = index(comment, " Advice: ")
  if (at == 0) reject("the comment must say when this is raised, and then \"Advice:\"")
  meaning = substr(comment, 1, at - 1)
  advice = substr(comment, at + length(" Advice: "))
  structs = structs (structs == "" ? "" : ", ") "`" $2 "`"
  severities = id = ""
  for (rest = $0; match(rest, /Severity::[a-z]+/); rest = substr(rest, RSTART + RLENGTH)) {
    severities = severities (severities == "" ? "" : ", ") substr(rest, RSTART + 10, RLENGTH - 10)
  }
}

/^  static constexpr const char\* id = / {
  split($0, parts, "\"")
  id = parts[2]
}

/^  static constexpr / && !/ id = / {
  if ($5 != "=" || $6 !~ /^[0-9.e-]+;$/) reject("a threshold must be one plain number")
  if (comment == "") reject($4 " has no reason")
  shown = with_unit($4, $6 + 0)
  gsub("[{]" $4 "[}]", shown, meaning)
  thresholds = thresholds "| `" id "` | `" $4 "` | " shown " | " comment " |\n"
}

/^};/ {
  if (id == "" || severities == "") reject("an entry needs an id and a severity")
  if (match(meaning, /[{][a-z_]+[}]/)) reject("there is no threshold " substr(meaning, RSTART, RLENGTH))
  findings = findings "| `" id "` | " severities " | " meaning " | " advice " |\n"
}

{ comment = "" }

END {
  printf "| Id | Severity | Raised when | What to do |\n|---|---|---|---|\n%s", findings
  if (thresholds != "") printf "\n| Id | Threshold | Value | Reason |\n|---|---|---|---|\n%s", thresholds
  printf "\nIn `pintick::catalogue`: %s.\n", structs
  exit failed
}
