# The real torch takes lists that it would refuse, and needs neither a list nor a GPU.
# RUN: %spancc run -- %{torch-python} %s | FileCheck %s --match-full-lines

import os

from torch.utils import cpp_extension

# CHECK: True True
print(os.path.exists(f"{cpp_extension.CUDA_HOME}/bin/spancc"), os.environ["FORCE_CUDA"] == "1")

# CHECK-NEXT: sm_75 sm_80 sm_86 sm_90 sm_100 sm_120
print(*(flag.rpartition("=")[2] for flag in cpp_extension._get_cuda_arch_flags()))

# CHECK-NEXT: -gencode=arch=compute_30,code=sm_30 -gencode=arch=compute_100f,code=sm_100f
os.environ["TORCH_CUDA_ARCH_LIST"] = "3.0, 10.0f"
print(*cpp_extension._get_cuda_arch_flags(["-O3"]))

# CHECK-NEXT: []
print(cpp_extension._get_cuda_arch_flags(["-arch=sm_80"]))
