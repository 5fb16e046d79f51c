pathsweep_tests(inference pathsweep::synthetic)
