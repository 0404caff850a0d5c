# Both forms of an entry are rewritten, option files included, and other entries are left alone.
# RUN: rm -rf %t && mkdir -p '%t/my build' && cd %t && %{python} %s %spancc

import json
import subprocess
import sys
from pathlib import Path

build = Path("my build").resolve()
(build / "flags.rsp").write_text('-I"../my include" -DFROM_FILE\r\n')
other = {"directory": "/elsewhere", "file": "a.cpp", "command": "g++ -c nvcc.cpp  -o a.o", "extra": [1]}
entries = [
    {
        "directory": str(build),
        "file": "../k.cu",
        "output": "k.o",
        "command": """ccache /opt/bin/nvcc --options-file flags.rsp -DTEXT='"a b"' -Xcompiler=-fno-gnu-unique,--coverage
            -gencode arch=compute_80,code=sm_80 --expt-relaxed-constexpr -x cu -c ../k.cu -o k.o""",
    },
    {"directory": str(build), "file": "h.c", "arguments": ["spancc", "-std=c++17", "-arch=sm_80", "-c", "h.c"]},
    other,
    {"directory": str(build), "file": "bad.cu", "arguments": ["nvcc", "--options-file", "gone.rsp", "-c", "bad.cu"]},
]
Path("in.json").write_text("\ufeff" + json.dumps(entries))

result = subprocess.run([sys.argv[1], "compdb", "in.json", "-o", "."], capture_output=True, text=True)
assert result.returncode == 1 and "entry 4, for 'bad.cu', is left as it was" in result.stderr, result
cuda, host, *rest = json.loads(Path("compile_commands.json").read_text())
assert rest == entries[2:]

assert "command" not in cuda and (cuda["file"], cuda["output"]) == ("../k.cu", "k.o")
words = cuda["arguments"]
assert words[:3] == ["clang++", "-x", "cuda"] and words[-1] == "../k.cu", words
for text in ["../my include", "FROM_FILE", 'TEXT="a b"', "__CUDA_ARCH_LIST__=800", "RELAXED_CONSTEXPR"]:
    assert any(text in word for word in words), (text, words)
assert not {"-fno-gnu-unique", "--coverage", "-gencode"} & set(words), words
assert host["arguments"][:3] == ["clang", "-x", "c"] and "-std=c++17" not in host["arguments"], host
