# Prints "FILE NAME commented|bare" for each name that the given headers declare outside
# the private namespaces. It relies on clang-format, which starts such a declaration in the first
# column. The overloads in one file may share a comment, and so may a run of C prototypes.

function note(name, state,    key) {
  key = FILENAME " " name
  if (!(key in states) || states[key] == "bare") states[key] = state
}

function declared_name(text) {
  # The C functions have their comments in region.h.
  if (FILENAME ~ /hpp$/ && text ~ /^[^{]*[ (]pintick_[a-z_]+[()]/) return ""
  gsub(/\[\[[^]]*\]\]|__attribute__\(\([^)]*\)\)|alignas\([^)]*\)|decltype\(auto\)/, "", text)
  gsub(/operator[^ (a-z_]+/, "operator", text)
  while (gsub(/<[^<>]*>/, "", text)) {}
  sub(/ final | : /, ";", text)
  sub(/ *[({=;[].*/, "", text)
  # A member that is defined outside its class has its comment inside.
  if (text ~ /::[A-Za-z_0-9~]+$/ && text !~ /^using /) return ""
  sub(/.*[^A-Za-z_0-9]/, "", text)
  return text ~ /^(operator|static_assert|extern|_Pragma|PINTICK_.*|pintick_detail_.*)$/ ? "" : text
}

FNR == 1 { depth = private_from = commented = in_macro = in_comment = 0; text = "" }

in_macro { in_macro = /\\$/; next }
in_comment || /^\/\*/ { in_comment = !/\*\//; commented = 1; next }
/^\/\// { commented = 1; next }
/^#/ {
  in_macro = /\\$/
  if ($1 == "#undef") delete states[FILENAME " " $2]
  if ($1 == "#define" && $2 ~ /^PINTICK_/ && $2 !~ /^PINTICK_(DETAIL|WITH)_|_H$|^PINTICK_INLINE$/) {
    sub(/\(.*/, "", $2)
    note($2, commented ? "commented" : "bare")
  }
  if ($1 !~ /^#(if|el)/) commented = 0
  next
}

/^namespace .*\{$/ {
  scope[++depth] = scope[depth - 1] $2 "::"
  sub(/^pintick::/, "", scope[depth])
  if (!private_from && $2 ~ /detail$|^\{$/) private_from = depth
}
/^\}  \/\/ namespace/ { if (private_from == depth--) private_from = 0 }

text == "" && (private_from || !/^[A-Za-z[_]/ || /^(namespace |PINTICK_DETAIL_(BEGIN|END)_)/) {
  commented = 0
  next
}
# A requires clause, which clang-format puts on a line of its own.
text != "" && /^  requires[ (]/ { next }
{
  line = $0
  if (sub(/ *\/\/ .*/, "", line)) commented = 1
  text = text (text == "" ? "" : " ") line
  if (line !~ /[{;]/) next
  # An explicit instantiation or a specialisation declares no new name.
  name = text ~ /^(extern )?template (<>|[^<])/ ? "" : declared_name(text)
  if (name != "")
    note(scope[depth] name, commented ? "commented" : "bare")
  text = ""
  if (FILENAME ~ /hpp$/) commented = 0
}

END { for (key in states) print key, states[key] }
