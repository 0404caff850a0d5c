"""Random kernels, and a way to run their PTX without a GPU."""
