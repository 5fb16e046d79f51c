pathsweep_test_program(study_steps SOURCES steps.cpp LINK pathsweep::study)
