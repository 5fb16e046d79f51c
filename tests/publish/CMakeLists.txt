pathsweep_tests(publish)
