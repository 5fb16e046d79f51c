pathsweep_module(study PUBLIC pathsweep::cohort pathsweep::inference pathsweep::statistics
                 PRIVATE Boost::headers)
