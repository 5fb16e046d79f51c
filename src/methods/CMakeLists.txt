pathsweep_module(methods
    PUBLIC pathsweep::cluster pathsweep::cohort pathsweep::graph pathsweep::options
    PRIVATE pathsweep::baselines pathsweep::neural pathsweep::records pathsweep::segment
            pathsweep::synthetic Boost::headers)
