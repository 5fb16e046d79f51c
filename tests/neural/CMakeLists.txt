find_package(Boost CONFIG REQUIRED COMPONENTS context)
pathsweep_tests(neural pathsweep_engine pathsweep::synthetic Boost::context)
target_sources(neural_test PRIVATE host_warps.cpp)
set_source_files_properties(host_warps.cpp PROPERTIES COMPILE_OPTIONS -O2)
