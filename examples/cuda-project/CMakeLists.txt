# A CUDA project that knows nothing of the plugin. See docs/recipes.md.
cmake_minimum_required(VERSION 3.20)
project(hello LANGUAGES CUDA)
add_executable(hello ../hello.cu)
