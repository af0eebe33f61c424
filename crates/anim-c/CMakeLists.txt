# Builds the library with cargo, and gives the targets anim::static and anim::shared.
# Use it with add_subdirectory, or install it and use find_package(anim).
cmake_minimum_required(VERSION 3.21)

file(STRINGS include/anim.h version REGEX "^#define ANIM_VERSION_")
string(REGEX MATCHALL "[0-9]+" version "${version}")
list(JOIN version "." version)
project(anim VERSION ${version} LANGUAGES C)

find_program(ANIM_CARGO cargo HINTS "$ENV{CARGO_HOME}/bin" "$ENV{HOME}/.cargo/bin" REQUIRED)
set(ANIM_CARGO_ARGS "" CACHE STRING "More arguments for `cargo build`, as a list")

execute_process(
    COMMAND "${ANIM_CARGO}" metadata --no-deps --format-version 1
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    OUTPUT_VARIABLE metadata
    COMMAND_ERROR_IS_FATAL ANY)
string(JSON target_dir GET "${metadata}" target_directory)
file(TO_CMAKE_PATH "${target_dir}" target_dir)

set(ANIM_INCLUDE_DIR "${PROJECT_SOURCE_DIR}/include")
set(ANIM_LIBRARY_DIR "${target_dir}/release")
set(ANIM_RUNTIME_DIR "${ANIM_LIBRARY_DIR}")
include(cmake/anim-targets.cmake)
set_target_properties(anim::static anim::shared PROPERTIES IMPORTED_GLOBAL TRUE)

# Cargo knows what is out of date, so this always runs. The library is optimised in every configuration.
add_custom_target(anim_cargo ALL
    COMMAND "${ANIM_CARGO}" build --release --package anim-c --lib --target-dir "${target_dir}" ${ANIM_CARGO_ARGS}
    BYPRODUCTS ${ANIM_LINKED_FILES}
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    USES_TERMINAL VERBATIM)
add_dependencies(anim::static anim_cargo)
add_dependencies(anim::shared anim_cargo)

if(PROJECT_IS_TOP_LEVEL)
    include(GNUInstallDirs)
    include(CMakePackageConfigHelpers)
    set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/anim")

    configure_package_config_file(cmake/anim-config.cmake.in anim-config.cmake
        INSTALL_DESTINATION "${package_dir}"
        PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_BINDIR)
    write_basic_package_version_file(anim-config-version.cmake COMPATIBILITY AnyNewerVersion)

    # Paths are relative to the .pc file, so that `cmake --install --prefix` may choose any place.
    file(RELATIVE_PATH pc_to_include "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
    list(JOIN ANIM_SYSTEM_LIBRARIES " -l" pc_libraries)
    configure_file(cmake/anim.pc.in anim.pc @ONLY)

    install(FILES include/anim.h TYPE INCLUDE)
    install(FILES ${ANIM_LINKED_FILES} TYPE LIB)
    if(WIN32)
        install(PROGRAMS "${ANIM_LIBRARY_DIR}/anim_c.dll" TYPE BIN)
    endif()
    install(FILES cmake/anim-targets.cmake "${PROJECT_BINARY_DIR}/anim-config.cmake"
        "${PROJECT_BINARY_DIR}/anim-config-version.cmake" DESTINATION "${package_dir}")
    install(FILES "${PROJECT_BINARY_DIR}/anim.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
    foreach(license LICENSE-APACHE LICENSE-MIT)
        install(FILES ${license} TYPE DOC)
    endforeach()
endif()
