find_package(Parquet CONFIG REQUIRED)
find_library(readstat_LIBRARY readstat REQUIRED)
pathsweep_tests(records Parquet::parquet_shared ${readstat_LIBRARY})
pathsweep_test_program(print_events SOURCES print_events.cpp LINK pathsweep::records)

# fuzz/run.sh builds these with clang. They are listed here so that the linter knows their flags.
add_library(records_fuzz_targets OBJECT EXCLUDE_FROM_ALL fuzz/dates.cpp fuzz/layouts.cpp fuzz/numbers.cpp)
set_target_properties(records_fuzz_targets PROPERTIES UNITY_BUILD OFF)
target_include_directories(records_fuzz_targets PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(records_fuzz_targets PRIVATE pathsweep::records)
