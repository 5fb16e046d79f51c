cmake_minimum_required(VERSION 4.4)
project(pathsweep VERSION 0.1.0 LANGUAGES C CXX)

option(PATHSWEEP_TESTS "Build the tests and benchmarks" OFF)
option(PATHSWEEP_CUDA "Train on NVIDIA GPUs" OFF)
option(PATHSWEEP_SYNTHETIC_ONLY "Do without Arrow, Expat and Graphviz: no records, no reports" OFF)
set(PATHSWEEP_PYTHON "" CACHE FILEPATH "A Python with nanobind, to build the Python module with")

include(cmake/Compiler.cmake)
include(cmake/Modules.cmake)

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(Boost CONFIG REQUIRED COMPONENTS program_options)

add_subdirectories(src ${PATHSWEEP_MODULES})
include(cmake/Install.cmake)
if(PATHSWEEP_PYTHON)
    include(cmake/Wheel.cmake)
endif()

if(PATHSWEEP_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
