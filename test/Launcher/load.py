# A script that calls cpp_extension.load, and changes the list as it goes.
# RUN: rm -rf %t && mkdir -p %t
# RUN: %spancc run -- %{torch-python} %s %S/Inputs/extension/kernel.cu %t | FileCheck %s --check-prefix=OWN
# RUN: %spancc inspect --list %t/kernel.so | FileCheck %s --match-full-lines
# CHECK: sm_88 compute_88

import os
import sys

from torch.utils import cpp_extension

os.environ["TORCH_CUDA_ARCH_LIST"] = "8.8+ptx"
cpp_extension.load("kernel", [sys.argv[1]], build_directory=sys.argv[2], is_python_module=False)

# An extension's own flags keep the choice.
# OWN: flags: []
print("flags:", cpp_extension._get_cuda_arch_flags(["-arch=sm_80"]))
