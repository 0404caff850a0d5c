# The JSON gives what code for each target may use.
# RUN: env SPANCC_ARCHS='5.2;5.3;6.1;7.0;8.0;8.9(8.0);8.9;9.0a' %spancc archs --format=json | %{python} %s

import json
import sys

ORDER = ["fp16", "int8_dot_product", "tensor_cores", "bf16", "fp8", "clusters"]

result = json.load(sys.stdin)
assert result["decided_by"] == "SPANCC_ARCHS"
found = [(t["name"], t["compiled_as"], [name for name in ORDER if t["abilities"][name]]) for t in result["targets"]]
assert found == [
    ("sm_52", "compute_52", []),
    ("sm_53", "compute_53", ORDER[:1]),
    ("sm_61", "compute_61", ORDER[:2]),
    ("sm_70", "compute_70", ORDER[:3]),
    ("sm_80", "compute_80", ORDER[:4]),
    ("sm_89", "compute_80", ORDER[:4]),
    ("sm_89", "compute_89", ORDER[:5]),
    ("sm_90a", "compute_90a", ORDER),
], found
