include(${PROJECT_SOURCE_DIR}/cmake/LibTorch.cmake)

file(GLOB engine_sources CONFIGURE_DEPENDS cpu/*.cpp engine/*.cpp model/*.cpp)
add_library(pathsweep_engine SHARED ${engine_sources})
target_include_directories(pathsweep_engine PUBLIC ${PROJECT_SOURCE_DIR}/src)
# Highway includes this file once for each instruction set.
set_source_files_properties(cpu/vector_form.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# LibTorch is last, because PyTorch's wheel has fmt headers of its own.
target_link_libraries(pathsweep_engine PUBLIC pathsweep::core pathsweep::simd pathsweep_torch)

pathsweep_module(neural PUBLIC pathsweep::options PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(pathsweep_neural pathsweep_engine)
target_compile_definitions(pathsweep_neural
    PRIVATE PATHSWEEP_ENGINE_LIBRARY="$<TARGET_FILE_NAME:pathsweep_engine>")

if(PATHSWEEP_CUDA)
    file(GLOB cuda_sources CONFIGURE_DEPENDS cuda/*.cpp cuda/*.cu)
    target_sources(pathsweep_engine PRIVATE ${cuda_sources})
    target_link_libraries(pathsweep_engine PRIVATE pathsweep_torch_cuda)
    target_compile_options(pathsweep_engine
        PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr>)
    target_compile_definitions(pathsweep_engine PUBLIC PATHSWEEP_CUDA)
    target_compile_definitions(pathsweep_neural PRIVATE PATHSWEEP_CUDA)
endif()
