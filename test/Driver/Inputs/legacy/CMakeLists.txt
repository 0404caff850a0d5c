cmake_minimum_required(VERSION 3.25)
project(legacy LANGUAGES CXX)
find_package(CUDA REQUIRED)
cuda_add_executable(kernel ../kernel.cu)
