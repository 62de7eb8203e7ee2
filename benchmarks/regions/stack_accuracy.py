"""stack_accuracy.py PERF_SCRIPT_OUTPUT PROFILE...: compares inclusive shares; see stack_accuracy.sh."""
import bisect
import collections
import functools
import json
import os
import re
import subprocess
import sys


@functools.cache
def read_function_starts(path: str) -> list[int]:
    frames = subprocess.run(["readelf", "--debug-dump=frames", path], capture_output=True, text=True).stdout
    return sorted(int(start, 16) for start in re.findall(r" FDE .* pc=([0-9a-f]+)", frames))


def name_frame(address: int, symbol: str, path: str) -> str:
    """The name that pintick gives. perf's addresses are file offsets, which a PIE's equal."""
    if symbol != "[unknown]" or not os.path.isfile(path):
        return re.sub(r"^__(\w+)_MOD_", r"\1::", re.sub(r"^([a-z]\w*)_$", r"\1", re.split(r"[.@]", symbol)[0]))
    starts = read_function_starts(path)
    return f"{os.path.basename(path)}+{starts[bisect.bisect_right(starts, address) - 1]:#x}" if starts else symbol


def read_perf_stacks(path: str) -> list[tuple[list[str], float]]:
    stacks = []
    with open(path, encoding="utf-8") as output:
        for sample in output.read().split("\n\n"):
            frames = re.findall(r"^\s+([0-9a-f]+) (.*) \((.*)\)$", sample, re.MULTILINE)
            names = [name_frame(int(address, 16), symbol, file) for address, symbol, file in frames]
            if "__libc_start_call_main" in names[1:]:
                names[names.index("__libc_start_call_main") - 1] = "main"
            if names:
                stacks.append((names, 1.0))
    return stacks


def compute_shares(stacks: list[tuple[list[str], float]]) -> collections.Counter[str]:
    total = sum(weight for _, weight in stacks)
    shares: collections.Counter[str] = collections.Counter()
    for frames, weight in stacks:
        for name in set(frames):
            shares[name] += 100 * weight / total
    return shares


def main() -> None:
    stacks = []
    for path in sys.argv[2:]:
        with open(path, encoding="utf-8") as result:
            stacks += [(stack["frames"], stack["seconds"]) for stack in json.load(result)["profile"]["stacks"]]
    own_shares = compute_shares(stacks)
    perf_stacks = read_perf_stacks(sys.argv[1])
    perf_shares = compute_shares(perf_stacks)
    # A stack that perf could not unwind would lower all of its shares.
    complete_shares = compute_shares([stack for stack in perf_stacks if "main" in stack[0]])
    print(f"complete stacks: pintick {100 - own_shares['(incomplete stack)']:.2f}%; reach main: "
          f"pintick {own_shares['main']:.1f}%, perf {perf_shares['main']:.1f}%")
    print("pintick    perf  perf's complete stacks")
    row_count = 0
    for name, share in own_shares.most_common():
        # perf runs without inlined frames, and calls a Fortran program MAIN__.
        figures = f"{perf_shares[name]:7.1f} {complete_shares[name]:7.1f}" if name in perf_shares else f"{'-':>7} {'-':>7}"
        print(f"{share:7.1f} {figures}  {name}")
        row_count += name in perf_shares
        if row_count == 10:
            break


main()
