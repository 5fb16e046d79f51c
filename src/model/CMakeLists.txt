pathsweep_module(model PUBLIC pathsweep::methods PRIVATE pathsweep::store)
