find_package(GTest CONFIG REQUIRED)

# Tests spend their time in the libraries under test, so optimising them only slows the build.
# pathsweep_test_program(NAME SOURCES files... LINK libraries...) makes build/tests/bin/NAME.
function(pathsweep_test_program name)
    cmake_parse_arguments(ARG "" "" "SOURCES;LINK" ${ARGN})
    add_executable(${name} ${ARG_SOURCES})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin
                                             BUILD_RPATH ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(${name} PRIVATE ${ARG_LINK})
    target_compile_options(${name} PRIVATE -O0)
endfunction()

# pathsweep_tests(MODULE libraries...) runs this directory's *_test.cpp as MODULE_test.
function(pathsweep_tests module)
    file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
    pathsweep_test_program(${module}_test SOURCES ${sources}
        LINK pathsweep::${module} GTest::gmock_main ${ARGN})
    add_test(NAME ${module} COMMAND ${module}_test --gtest_brief=1)
endfunction()

if(PATHSWEEP_SYNTHETIC_ONLY)
    add_subdirectory(neural)
    add_subdirectory(benchmarks/training)
    return()
endif()

add_subdirectories(${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB_RECURSE scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
foreach(script IN LISTS scripts)
    add_test(NAME ${script} COMMAND python -m pytest -q -rs ${script}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(${script} PROPERTIES ENVIRONMENT "PATHSWEEP_BUILD=${PROJECT_BINARY_DIR}")
endforeach()
