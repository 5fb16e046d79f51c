find_package(Eigen3 CONFIG REQUIRED)
pathsweep_module(segment PUBLIC pathsweep::core
                 PRIVATE pathsweep::baselines Boost::headers Eigen3::Eigen)

# With every check on its temporaries, Eigen is not inlined, and a fit takes 100 times as long.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
    target_compile_options(pathsweep_segment PRIVATE -O2 -fno-sanitize-address-use-after-scope
                           -fno-sanitize=null,alignment,pointer-overflow,vptr,object-size)
endif()
