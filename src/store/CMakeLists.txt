find_package(HighFive CONFIG REQUIRED)
pathsweep_module(store PUBLIC pathsweep::core
                 PRIVATE HighFive::HighFive Boost::headers Threads::Threads)
# Above every level, so that HighFive prints nothing.
target_compile_definitions(pathsweep_store PRIVATE HIGHFIVE_LOG_LEVEL=100)
pathsweep_record_version(HDF5 ${HDF5_VERSION})
