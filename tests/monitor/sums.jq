# The sums that joining rank files must keep, over an array of results.
def sum_by(rows; key; value):
  reduce (.[].profile | rows) as $row ({}; .[$row | key] += ($row | value)) | map_values(select(. > 0));

def sum_profiles: {
  split: sum_by(.split | to_entries[]; .key | sub("^(off_cpu|startup|shutdown)_"; "padded_"); .value),
  functions: sum_by(.functions[]; .name + " " + .library; .seconds),
  inclusive: sum_by(.functions[]; .name + " " + .library; .total_seconds),
  stacks: sum_by(.stacks[]; .frames | join(";"); .seconds),
  gemm_calls: sum_by(.gemm[]; .routine; .calls),
  gemm_flops: sum_by(.gemm[]; .routine; .flops),
  gemm_seconds: sum_by(.gemm[]; .routine; .seconds)
};

# The paths at which two outputs of sum_profiles differ, once `$expected` is multiplied by `$factor`.
def list_differences($expected; $actual; $factor):
  [$expected, $actual | paths(numbers)] | unique |
  map(. as $path | {path: $path, expected: ($factor * ($expected | getpath($path) // 0)),
                    actual: ($actual | getpath($path) // 0)} |
      # A join pads the ranks that started later or ended earlier to the length of the longest.
      select(.path != ["split", "padded_seconds"] or .actual < .expected) |
      select((.expected - .actual | fabs) > 1e-6 * .expected));
