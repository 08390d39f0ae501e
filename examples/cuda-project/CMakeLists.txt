# A CUDA project of two units that knows nothing of the plugin. See docs/recipes.md.
cmake_minimum_required(VERSION 3.20)
project(hello LANGUAGES CUDA)
add_executable(hello main.cu sample.cu)
target_compile_options(hello PRIVATE -fgpu-rdc)
target_link_options(hello PRIVATE -fgpu-rdc --offload-link)
