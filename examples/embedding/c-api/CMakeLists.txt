cmake_minimum_required(VERSION 3.16)
project(lower C)

find_package(NvptxPasses 0.1 REQUIRED)

add_executable(lower lower.c)
target_link_libraries(lower PRIVATE NvptxPasses::shared NvptxPasses::llvm)

add_executable(lower-static lower.c)
target_link_libraries(lower-static PRIVATE NvptxPasses::static NvptxPasses::llvm)
