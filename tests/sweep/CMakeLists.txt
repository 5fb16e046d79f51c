pathsweep_tests(sweep pathsweep::methods)
pathsweep_test_program(replay SOURCES replay.cpp LINK pathsweep::sweep)

add_library(faulty_engine MODULE faulty_engine.cpp)
set_target_properties(faulty_engine PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/lib)
target_include_directories(faulty_engine PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(faulty_engine PRIVATE REAL_ENGINE="$<TARGET_FILE:pathsweep_engine>")
target_link_libraries(faulty_engine PRIVATE fmt::fmt ${CMAKE_DL_LIBS})
