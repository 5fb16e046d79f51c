pathsweep_module(sweep
    PUBLIC pathsweep::neural pathsweep::options pathsweep::store
    PRIVATE pathsweep::automata pathsweep::inference pathsweep::metrics pathsweep::mimic
            pathsweep::publish pathsweep::records pathsweep::synthetic pathsweep::tables Boost::headers Threads::Threads)
file(GLOB parts CONFIGURE_DEPENDS */*.cpp)
target_sources(pathsweep_sweep PRIVATE ${parts})
if(PATHSWEEP_SYNTHETIC_ONLY)
    set_source_files_properties(plan/job.cpp PROPERTIES COMPILE_DEFINITIONS PATHSWEEP_SYNTHETIC_ONLY)
endif()
