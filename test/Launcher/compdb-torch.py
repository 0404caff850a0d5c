# clangd finds no error in a PyTorch extension whose build was recorded.
# RUN: rm -rf %t && mkdir %t && cd %t
# A command is recorded before it runs, so an absent host compiler saves the time of compiling.
# RUN: not env NVCC_APPEND_FLAGS=-ccbin=absent %spancc run --compdb compile_commands.json -- \
# RUN:   %{torch-python} %s %{kernels}/torch/extension.cu 2>&1 | grep "cannot find the host compiler 'absent'"
# RUN: clangd --enable-config=false --check-locations=false --compile-commands-dir=. \
# RUN:   --check=%{kernels}/torch/extension.cu 2>&1 | FileCheck %s
# CHECK: Compile command from CDB is: {{.*}}TORCH_EXTENSION_NAME=swiglu
# CHECK: All checks completed, 0 errors

import sys

from torch.utils import cpp_extension

cpp_extension.load("swiglu", [sys.argv[1]], build_directory=".")
