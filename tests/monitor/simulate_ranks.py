"""simulate_ranks.py RANK_FILE COUNT: copies rank 0's file to simulated.rankN.json, 64 ranks a host."""

import json
import sys
from pathlib import Path

RANKS_PER_HOST = 64
RANK_KEYS = {"rank", "slowest_rank", "busiest_rank", "idlest_rank"}
HOST_KEYS = {"host", "slowest_host", "busiest_host"}


def insert_placeholders(value, key=None):
    if isinstance(value, dict):
        return {name: insert_placeholders(member, name) for name, member in value.items()}
    if isinstance(value, list):
        return ["@rank"] if key == "ranks" and value == [0] else [insert_placeholders(item) for item in value]
    if key in RANK_KEYS:
        return "@text" if isinstance(value, str) else "@rank"
    return "@host" if key in HOST_KEYS else value


report = json.loads(Path(sys.argv[1]).read_text())
rank_count = int(sys.argv[2])
report["launch"]["ranks"] = rank_count
template = json.dumps(insert_placeholders(report))
for rank in range(rank_count):
    text = template.replace('"@rank"', str(rank)).replace("@text", str(rank))
    text = text.replace("@host", f"node{rank // RANKS_PER_HOST}")
    Path(f"simulated.rank{rank}.json").write_text(text)
