pathsweep_tests(cohort)
