pathsweep_module(cohort PUBLIC pathsweep::records PRIVATE Boost::headers)
