pathsweep_module(inference PUBLIC pathsweep::model PRIVATE pathsweep::metrics pathsweep::records)
