"""check_pprof.py DECODED REPORT: protoc's text of a pprof export has the stacks of the JSON report."""

import json
import re
import sys
from pathlib import Path

text = Path(sys.argv[1]).read_text()


def list_messages(name):
    return re.findall(rf"^{name} {{\n(.*?)^}}", text, re.M | re.S)


def list_integers(message, field):
    return [int(value) for value in re.findall(rf"^ *{field}: (\d+)$", message, re.M)]


strings = re.findall(r'^string_table: "(.*)"$', text, re.M)
assert strings[0] == "", f"the first string is {strings[0]!r}, not empty"
units = [strings[list_integers(message, "unit")[0]] for message in list_messages("sample_type")]
assert units[-1] == "nanoseconds", units
names = {list_integers(message, "id")[0]: strings[list_integers(message, "name")[0]]
         for message in list_messages("function")}
locations = {list_integers(message, "id")[0]: [names[key] for key in list_integers(message, "function_id")]
             for message in list_messages("location")}

actual = {}
for sample in list_messages("sample"):
    values = list_integers(sample, "value")
    assert len(values) == len(units), f"{len(values)} values for {len(units)} sample types"
    frames = [name for key in list_integers(sample, "location_id") for name in locations[key]]
    actual[tuple(reversed(frames))] = values[-1] / 1e9

stacks = json.loads(Path(sys.argv[2]).read_text())["profile"]["stacks"]
expected = {tuple(stack["frames"]): stack["seconds"] for stack in stacks}
assert expected and actual.keys() == expected.keys(), (actual, expected)
assert all(abs(actual[key] - expected[key]) < 1e-6 for key in expected), (actual, expected)
