# RUN: rm -rf %t && mkdir -p %t && cd %t && cp -r %{root}/python/spancc . && ln -s %{build}/bin spancc
# RUN: %{root}/test/Inputs/fake-torch torch 13.0 89
# RUN: %nvcc -c -arch=sm_80 %{kernels}/saxpy.cu -o saxpy.o
# RUN: env PYTHONPATH=%t %{python} %s | FileCheck %s --match-full-lines

import sys
from pathlib import Path

import spancc

# CHECK: ['sm_89'] ['sm_90', 'compute_90'] False
print(spancc.targets(), spancc.targets("-arch=sm_90"), "torch" in sys.modules)

(binary,) = spancc.inspect(Path("saxpy.o"))
# CHECK-NEXT: ['sm_80', 'compute_80'] no native jit
print(binary.targets, binary.gpus["sm_75"], binary.gpus["sm_86"], binary.gpus["sm_90"])
# CHECK-NEXT: flags ['sm_80', 'compute_80']
print(binary.records[0].decided_by, binary.records[0].produced)

# CHECK-NEXT: spancc: error: {{.*}}absent.o{{.*}}
try:
    spancc.inspect("absent.o")
except spancc.SpanccError as error:
    print(error)
