pathsweep_module(records PUBLIC pathsweep::options PRIVATE Boost::headers)
file(GLOB parts CONFIGURE_DEPENDS cells/*.cpp formats/*.cpp steps/*.cpp)
target_sources(pathsweep_records PRIVATE ${parts})

if(PATHSWEEP_SYNTHETIC_ONLY)
    pathsweep_replace_sources(records absent/sources.cpp formats/csv_layout.cpp
        formats/csv_source.cpp formats/parquet_source.cpp formats/parquet_writer.cpp
        formats/text_stream.cpp formats/xes_source.cpp)
    return()
endif()

find_package(Arrow CONFIG REQUIRED)
find_package(Parquet CONFIG REQUIRED)
find_package(EXPAT REQUIRED)
find_package(Iconv REQUIRED)
target_link_libraries(pathsweep_records
    PRIVATE Arrow::arrow_shared Parquet::parquet_shared EXPAT::EXPAT Iconv::Iconv)

pathsweep_record_version(Arrow ${Arrow_VERSION})
pathsweep_record_version(Expat ${EXPAT_VERSION_STRING})
