# The Python module, and the wheel that holds it. Both reuse the objects of the program.

set(Python_EXECUTABLE ${PATHSWEEP_PYTHON})
find_package(Python 3.12 REQUIRED COMPONENTS Interpreter Development.Module Development.SABIModule)
find_package(nanobind 2 CONFIG REQUIRED HINTS ${Python_SITELIB}/nanobind/cmake)

nanobind_add_module(pathsweep_python STABLE_ABI NB_SUPPRESS_WARNINGS NB_DOMAIN pathsweep
                    src/cli/python/module.cpp)
# nanobind's own sources are not written for this project's warnings.
target_compile_options(nanobind-static-abi3 PRIVATE -w)
set_target_properties(pathsweep_python PROPERTIES OUTPUT_NAME engine)
target_link_libraries(pathsweep_python PRIVATE pathsweep_commands)
# Python sees the module's entry point alone.
target_link_options(pathsweep_python PRIVATE LINKER:--exclude-libs,ALL)

# build/python/pathsweep_native is the compiled half of the wheel. Tests import it from there.
set(packaging ${PROJECT_SOURCE_DIR}/analysis/packaging)
set(native ${PROJECT_BINARY_DIR}/python/pathsweep_native)
add_custom_command(OUTPUT ${native}/__init__.py
    COMMAND Python::Interpreter ${packaging}/bundle.py
            $<TARGET_FILE:pathsweep_python> $<TARGET_FILE:pathsweep> ${native}
    DEPENDS pathsweep_python pathsweep ${packaging}/bundle.py ${packaging}/launcher.py
    COMMENT "Bundling the Python module with its libraries")
add_custom_target(pathsweep_native ALL DEPENDS ${native}/__init__.py)

add_custom_target(wheel USES_TERMINAL
    COMMAND Python::Interpreter ${packaging}/make_wheel.py ${native} ${PROJECT_BINARY_DIR}/wheels)
add_dependencies(wheel pathsweep_native)
