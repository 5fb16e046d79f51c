pathsweep_module(cohort PUBLIC pathsweep::records pathsweep::statistics PRIVATE Boost::headers)
