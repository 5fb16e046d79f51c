pathsweep_module(records PUBLIC pathsweep::options PRIVATE Boost::headers)
file(GLOB parts CONFIGURE_DEPENDS cells/*.cpp datasets/*.cpp steps/*.cpp)
target_sources(pathsweep_records PRIVATE ${parts})

if(PATHSWEEP_SYNTHETIC_ONLY)
    target_sources(pathsweep_records
        PRIVATE absent/sources.cpp formats/frame_source.cpp formats/source.cpp)
    return()
endif()

file(GLOB formats CONFIGURE_DEPENDS formats/*.cpp)
target_sources(pathsweep_records PRIVATE ${formats})

find_package(Arrow CONFIG REQUIRED)
find_package(Parquet CONFIG REQUIRED)
find_package(EXPAT REQUIRED)
find_package(Iconv REQUIRED)
target_link_libraries(pathsweep_records
    PRIVATE Arrow::arrow_shared Parquet::parquet_shared EXPAT::EXPAT Iconv::Iconv)

# Linked by path, so the installed package need not look for them.
set(libraries readstat minizip utf8proc)
set(headers readstat.h minizip/mz.h utf8proc.h)
foreach(library header IN ZIP_LISTS libraries headers)
    find_library(${library}_LIBRARY ${library} REQUIRED)
    find_path(${library}_INCLUDE_DIR ${header} REQUIRED)
    target_link_libraries(pathsweep_records PRIVATE ${${library}_LIBRARY})
    target_include_directories(pathsweep_records SYSTEM PRIVATE ${${library}_INCLUDE_DIR})
endforeach()

pathsweep_record_version(Arrow ${Arrow_VERSION})
pathsweep_record_version(Expat ${EXPAT_VERSION_STRING})
