# The fields of $old[0], a result saved as $name, that the input lacks or gives another type.
def fields:
  [path(..) as $path | select($path[-1] | type == "string") |
   {field: ($path | map(strings)), type: (getpath($path) | type)}] | unique;

# What is there only on some machines, or only if the run happened to see it.
def is_optional($present):
  .[:-1] as $record |
  $record[-1] == "environment" or
  (($record[-1] | IN("findings", "gpus", "nics")) and all($present[]; .field[:-1] != $record)) or
  (($record[-1] | IN("metrics", "tags")) and ($name | IN("doctor.json", "bench-noise.json")));

fields as $present |
$old[0] | fields[] | . as {$field, $type} |
[$present[] | select(.field == $field).type] as $types |
select($types == [] or ($type != "null" and all($types[]; . != $type and . != "null"))) |
$field | select(is_optional($present) | not) | join(".")
