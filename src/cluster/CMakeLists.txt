pathsweep_module(cluster PUBLIC pathsweep::core pathsweep::options
                 PRIVATE pathsweep::simd hwy::hwy_contrib Boost::headers)
# Highway includes this file once for each instruction set.
set_source_files_properties(distances.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
