file(GLOB sources CONFIGURE_DEPENDS *.cpp)
file(GLOB commands CONFIGURE_DEPENDS commands/*.cpp)

# commands/NAME.cpp defines NAME_command().
set(declarations "")
set(calls "")
foreach(source IN LISTS commands)
    cmake_path(GET source STEM name)
    string(APPEND declarations "Command ${name}_command();\n")
    string(APPEND calls "${name}_command(), ")
endforeach()
file(CONFIGURE OUTPUT ${PATHSWEEP_GENERATED}/commands.inc CONTENT
     "${declarations}static std::vector<Command> all_commands() { return {${calls}}; }\n")

# The program and the Python module both run these commands.
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(pathsweep_commands STATIC ${sources} ${commands})
target_include_directories(pathsweep_commands PUBLIC ${PROJECT_SOURCE_DIR}/src ${PATHSWEEP_GENERATED})
target_link_libraries(pathsweep_commands PUBLIC pathsweep::pathsweep Boost::program_options)

add_executable(pathsweep main.cpp)
target_link_libraries(pathsweep PRIVATE pathsweep_commands)
