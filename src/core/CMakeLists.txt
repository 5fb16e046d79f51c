pathsweep_module(core PUBLIC fmt::fmt PRIVATE Boost::headers Threads::Threads)
target_include_directories(pathsweep_core PRIVATE ${PATHSWEEP_GENERATED})
# It changes with every commit.
set_source_files_properties(version.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_dependencies(pathsweep_core pathsweep_versions)

pathsweep_record_version(pathsweep ${PROJECT_VERSION})
pathsweep_record_version(compiler "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
pathsweep_record_version(Boost ${Boost_VERSION})
pathsweep_record_version(Highway ${hwy_VERSION})
