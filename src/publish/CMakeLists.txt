pathsweep_module(publish PUBLIC pathsweep::automata pathsweep::inference pathsweep::mimic
                        pathsweep::study
                 PRIVATE Boost::headers)
