# The program, the CMake package, and an archive of both.

get_target_property(modules pathsweep_modules INTERFACE_LINK_LIBRARIES)
list(FILTER modules INCLUDE REGEX "^pathsweep_")
foreach(module neural mpi) # they load the engine and the MPI link by name
    target_link_options(pathsweep_${module}
        INTERFACE "$<INSTALL_INTERFACE:LINKER:-rpath,$<INSTALL_PREFIX>/lib>")
    if(NOT PROJECT_IS_TOP_LEVEL)
        target_link_options(pathsweep_${module}
            INTERFACE "$<BUILD_INTERFACE:LINKER:-rpath,${CMAKE_LIBRARY_OUTPUT_DIRECTORY}>")
    endif()
endforeach()
target_compile_features(pathsweep_core INTERFACE cxx_std_23)

# Copied as they are. install(TARGETS) would take .deps off their library search path, and pad the
# build's own with an empty entry, which means the current folder.
install(PROGRAMS $<TARGET_FILE:pathsweep> DESTINATION bin)
install(PROGRAMS $<TARGET_FILE:pathsweep_engine> $<TARGET_FILE:pathsweep_mpi_link> DESTINATION lib)
install(TARGETS pathsweep_modules pathsweep_simd ${modules} EXPORT pathsweep
        ARCHIVE DESTINATION lib INCLUDES DESTINATION include)
install(DIRECTORY include/pathsweep DESTINATION include)
install(DIRECTORY jobs DESTINATION share/pathsweep PATTERN __pycache__ EXCLUDE)

include(CMakePackageConfigHelpers)
set(package ${PATHSWEEP_GENERATED}/package)
cmake_path(CONVERT "$ENV{CMAKE_PREFIX_PATH}" TO_CMAKE_PATH_LIST dependency_prefixes)
list(PREPEND dependency_prefixes ${CMAKE_PREFIX_PATH})
configure_file(${CMAKE_CURRENT_LIST_DIR}/pathsweepConfig.cmake.in ${package}/pathsweepConfig.cmake @ONLY)
write_basic_package_version_file(${package}/pathsweepConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(DIRECTORY ${package}/ DESTINATION lib/cmake/pathsweep)
install(EXPORT pathsweep NAMESPACE pathsweep:: FILE pathsweepTargets.cmake DESTINATION lib/cmake/pathsweep)

# The archive also holds what the program loads, for a server where nothing can be installed.
# glibc must be the machine's own, and so must MPI.
install(CODE [[
    cmake_policy(VERSION 4.4)
    file(GET_RUNTIME_DEPENDENCIES
         EXECUTABLES $<TARGET_FILE:pathsweep> MODULES $<TARGET_FILE:pathsweep_engine>
         PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|m|mvec|dl|rt|util|pthread|resolv|cuda)\\.so"
         RESOLVED_DEPENDENCIES_VAR libraries)
    file(INSTALL ${libraries} DESTINATION ${CMAKE_INSTALL_PREFIX}/lib
         USE_SOURCE_PERMISSIONS FOLLOW_SYMLINK_CHAIN MESSAGE_NEVER)
]] COMPONENT libraries EXCLUDE_FROM_ALL)

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR TGZ)
    foreach(component ALL libraries)
        list(APPEND CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} pathsweep ${component} /)
    endforeach()
    include(CPack)
endif()
