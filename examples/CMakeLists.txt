cmake_minimum_required(VERSION 4.4)
project(examples LANGUAGES C)

find_package(hwsplit REQUIRED)

add_executable(split_by_hardware split_by_hardware.c)
target_link_libraries(split_by_hardware PRIVATE hwsplit::mpi)

add_executable(two_level_allreduce two_level_allreduce.c)
target_link_libraries(two_level_allreduce PRIVATE hwsplit::hwsplit)
