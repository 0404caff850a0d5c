import os

from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CUDAExtension

setup(
    name="extension",
    ext_modules=[CUDAExtension("extension", ["kernel.cu"])],
    cmdclass={"build_ext": BuildExtension.with_options(use_ninja="NO_NINJA" not in os.environ)},
)
