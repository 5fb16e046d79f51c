pathsweep_module(mimic PUBLIC pathsweep::cohort PRIVATE Boost::headers)
