pathsweep_module(automata PUBLIC pathsweep::cohort PRIVATE pathsweep::cluster Boost::headers)
