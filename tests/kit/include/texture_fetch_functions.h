// CUDA 13 dropped this header, which clang 18 to 20 still include.
