find_package(nlohmann_json CONFIG REQUIRED)
find_package(inja CONFIG REQUIRED)

pathsweep_module(report PUBLIC pathsweep::publish
                 PRIVATE Boost::headers pantor::inja nlohmann_json::nlohmann_json)
file(GLOB parts CONFIGURE_DEPENDS automata/*.cpp output/*.cpp pathway/*.cpp study/*.cpp)
target_sources(pathsweep_report PRIVATE ${parts})
target_include_directories(pathsweep_report PRIVATE ${PATHSWEEP_GENERATED})

# A page is filled in once a run, so optimising its libraries would only slow the build.
file(GLOB pages CONFIGURE_DEPENDS */page.cpp)
set_source_files_properties(${pages} PROPERTIES COMPILE_OPTIONS -O0)

# assets/NAME becomes a string literal in "assets/NAME.inc".
file(GLOB assets CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} assets/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${assets})
foreach(asset IN LISTS assets)
    file(READ ${asset} text)
    file(CONFIGURE OUTPUT ${PATHSWEEP_GENERATED}/${asset}.inc CONTENT "R\"asset(@text@)asset\"" @ONLY)
endforeach()

if(PATHSWEEP_SYNTHETIC_ONLY)
    pathsweep_replace_sources(report absent/graphviz.cpp output/graphviz.cpp)
    return()
endif()

# Graphviz has no CMake package. Its two plugins are linked in, so that a run needs neither
# Graphviz's configuration file nor any font.
find_path(GRAPHVIZ_INCLUDE gvc.h PATH_SUFFIXES graphviz REQUIRED)
target_include_directories(pathsweep_report SYSTEM PRIVATE ${GRAPHVIZ_INCLUDE})
foreach(library gvc cgraph gvplugin_core gvplugin_dot_layout)
    find_library(GRAPHVIZ_${library} ${library} PATH_SUFFIXES graphviz REQUIRED)
    target_link_libraries(pathsweep_report PRIVATE ${GRAPHVIZ_${library}})
endforeach()
file(STRINGS ${GRAPHVIZ_INCLUDE}/graphviz_version.h graphviz_version REGEX "define PACKAGE_VERSION")
string(REGEX MATCH "[0-9][0-9.]*" graphviz_version "${graphviz_version}")
# Debian 12's 2.43 leaves the pathway's arrows without their curves.
if(graphviz_version VERSION_LESS 14)
    message(FATAL_ERROR "Reports need Graphviz 14 or later, not ${graphviz_version} in "
                        "${GRAPHVIZ_INCLUDE}. ./build.sh installs one.")
endif()
pathsweep_record_version(Graphviz ${graphviz_version})
