pathsweep_module(publish PUBLIC pathsweep::automata pathsweep::inference pathsweep::mimic
                 PRIVATE Boost::headers)
