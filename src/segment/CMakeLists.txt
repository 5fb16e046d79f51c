find_package(Eigen3 CONFIG REQUIRED)
pathsweep_module(segment PUBLIC pathsweep::core
                 PRIVATE pathsweep::baselines Boost::headers Eigen3::Eigen)
