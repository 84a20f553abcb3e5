# Builds hwsplit for this project's MPI, unless it is installed. HWSPLIT_TARBALL is a release's URL or path.
cmake_minimum_required(VERSION 4.4)
project(dependency LANGUAGES C)

find_package(MPI REQUIRED COMPONENTS C)
set(hwsplit_prefix ${CMAKE_BINARY_DIR}/hwsplit)
find_package(hwsplit 0.2 QUIET HINTS ${hwsplit_prefix})
if(NOT hwsplit_FOUND)
  include(FetchContent)
  FetchContent_Declare(hwsplit URL ${HWSPLIT_TARBALL})
  FetchContent_MakeAvailable(hwsplit)
  execute_process(COMMAND ${hwsplit_SOURCE_DIR}/configure --quiet MPICC=${MPI_C_COMPILER}
    --prefix=${hwsplit_prefix} --libdir=${hwsplit_prefix}/lib --disable-tool --disable-python
    WORKING_DIRECTORY ${hwsplit_BINARY_DIR})
  cmake_host_system_information(RESULT cores QUERY NUMBER_OF_PHYSICAL_CORES)
  execute_process(COMMAND make -s -j${cores} install WORKING_DIRECTORY ${hwsplit_BINARY_DIR})
  find_package(hwsplit 0.2 REQUIRED HINTS ${hwsplit_prefix})
endif()

add_executable(split_by_hardware ../split_by_hardware.c)
target_link_libraries(split_by_hardware PRIVATE hwsplit::mpi)
