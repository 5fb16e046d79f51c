pathsweep_tests(statistics)
