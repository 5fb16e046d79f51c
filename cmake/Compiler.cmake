# The language level, warnings and instruction sets of every target.

# nvcc refuses GCC 16, so a CUDA build may use the node's older compiler.
if(PATHSWEEP_CUDA)
    set(oldest_gcc 13)
else()
    set(oldest_gcc 16)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS oldest_gcc)
    message(FATAL_ERROR "This build needs GCC ${oldest_gcc} or later, not "
                        "${CMAKE_CXX_COMPILER_VERSION}. ./build.sh installs one.")
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# A target's sources are compiled as one, which takes a third of the time: they share their headers
# and templates. So no two files of a module may give the same name to private things.
if(NOT DEFINED CMAKE_UNITY_BUILD)
    set(CMAKE_UNITY_BUILD ON)
endif()
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_BUILD_RPATH "$ORIGIN/../lib") # the engine and the MPI link are loaded by name
if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
elseif(NOT CMAKE_BUILD_TYPE) # the enclosing project keeps its own flags
    string(APPEND CMAKE_CXX_FLAGS " ${CMAKE_CXX_FLAGS_RELEASE}")
endif()

set(options -Wall -Wextra -Wshadow -Wunused-const-variable=2 -Wno-missing-field-initializers
            -Wno-subobject-linkage # it takes a source within a joint compilation for a header
            -fno-math-errno -fno-semantic-interposition)

# Not "native": a cluster's login node is often newer than its compute nodes.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    set(PATHSWEEP_ARCH x86-64-v3 CACHE STRING "The oldest processor to run on, as for -march")
    list(APPEND options -march=${PATHSWEEP_ARCH})
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${options}>")

# Kernels that link this choose among AVX-512, AVX2 and one scalar lane at run time.
# Highway's other x86 targets would only add compile time.
find_package(hwy CONFIG REQUIRED)
add_library(pathsweep_simd INTERFACE)
set_target_properties(pathsweep_simd PROPERTIES EXPORT_NAME simd)
add_library(pathsweep::simd ALIAS pathsweep_simd)
target_link_libraries(pathsweep_simd INTERFACE hwy::hwy)
target_compile_definitions(pathsweep_simd INTERFACE
    HWY_COMPILE_ALL_ATTAINABLE HWY_BROKEN_EMU128=1
    "HWY_DISABLED_TARGETS=(HWY_SSE2|HWY_SSSE3|HWY_SSE4|HWY_AVX3_DL|HWY_AVX3_ZEN4|HWY_AVX3_SPR|HWY_AVX10_2)")

if(PATHSWEEP_CUDA)
    # T4; A100, A40 and L40; H100 and H200; B200. The driver compiles the last for newer GPUs.
    set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90-real 100 CACHE STRING "The GPUs to build for")
    set(CMAKE_CUDA_HOST_COMPILER ${CMAKE_CXX_COMPILER} CACHE FILEPATH "The compiler that nvcc calls")
    set(CMAKE_CUDA_STANDARD 20) # the newest that nvcc 13.0 knows
    set(CMAKE_CUDA_RUNTIME_LIBRARY Shared) # the one that LibTorch uses
    enable_language(CUDA)
endif()
