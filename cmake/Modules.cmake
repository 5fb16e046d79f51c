# One module is include/pathsweep/NAME, src/NAME and tests/NAME.

# At the same place within an enclosing project, so that a compiler cache serves both builds.
set(PATHSWEEP_MODULES ${CMAKE_BINARY_DIR}/pathsweep_modules)

function(add_subdirectories parent binary_parent)
    file(GLOB lists CONFIGURE_DEPENDS ${parent}/*/CMakeLists.txt)
    foreach(list IN LISTS lists)
        cmake_path(GET list PARENT_PATH directory)
        cmake_path(GET directory FILENAME name)
        add_subdirectory(${directory} ${binary_parent}/${name})
    endforeach()
endfunction()

# Every module at once.
add_library(pathsweep_modules INTERFACE)
add_library(pathsweep::pathsweep ALIAS pathsweep_modules)
set_target_properties(pathsweep_modules PROPERTIES EXPORT_NAME pathsweep)

# pathsweep_module(NAME [PUBLIC libraries...] [PRIVATE libraries...])
# Makes pathsweep::NAME from the sources in this directory. Private headers are "NAME/file.hpp".
function(pathsweep_module name)
    cmake_parse_arguments(ARG "" "" "PUBLIC;PRIVATE" ${ARGN})
    file(GLOB sources CONFIGURE_DEPENDS *.cpp)
    add_library(pathsweep_${name} STATIC ${sources})
    add_library(pathsweep::${name} ALIAS pathsweep_${name})
    target_include_directories(pathsweep_${name}
        PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE ${PROJECT_SOURCE_DIR}/src)
    set_target_properties(pathsweep_${name} PROPERTIES EXPORT_NAME ${name})
    target_link_libraries(pathsweep_${name} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
    target_link_libraries(pathsweep_modules INTERFACE pathsweep_${name})
endfunction()

# pathsweep_replace_sources(NAME STAND_IN files...) compiles STAND_IN in place of those files.
function(pathsweep_replace_sources name stand_in)
    set_source_files_properties(${ARGN} PROPERTIES HEADER_FILE_ONLY ON)
    target_sources(pathsweep_${name} PRIVATE ${stand_in})
endfunction()

# Names a version in `pathsweep --version` and in every store.
function(pathsweep_record_version name version)
    set_property(TARGET pathsweep_versions APPEND_STRING
                 PROPERTY VERSIONS "{\"${name}\", \"${version}\"},\n")
endfunction()

set(PATHSWEEP_GENERATED ${PATHSWEEP_MODULES}/generated)
add_custom_target(pathsweep_versions
    COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR}
            -DLIBRARIES=${PATHSWEEP_GENERATED}/libraries.inc -DOUTPUT=${PATHSWEEP_GENERATED}/versions.inc
            -P ${CMAKE_CURRENT_LIST_DIR}/WriteVersions.cmake
    BYPRODUCTS ${PATHSWEEP_GENERATED}/versions.inc)
file(GENERATE OUTPUT ${PATHSWEEP_GENERATED}/libraries.inc
     CONTENT "$<TARGET_PROPERTY:pathsweep_versions,VERSIONS>")
