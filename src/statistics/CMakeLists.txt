pathsweep_module(statistics PUBLIC pathsweep::core PRIVATE Boost::headers)
