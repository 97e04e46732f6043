# Builds the library with Cargo. Use it with add_subdirectory, or install it for find_package and pkg-config.
cmake_minimum_required(VERSION 3.20)
project(heightforge VERSION 0.1.0 DESCRIPTION "Bakes and edits Heightforge levels" LANGUAGES C)
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(HEIGHTFORGE_LIBRARY_DIR "" CACHE PATH "Where Cargo has built the libraries already, as for another target")

set(HEIGHTFORGE_SHARED "${CMAKE_SHARED_LIBRARY_PREFIX}heightforge${CMAKE_SHARED_LIBRARY_SUFFIX}")
set(HEIGHTFORGE_STATIC "${CMAKE_STATIC_LIBRARY_PREFIX}heightforge${CMAKE_STATIC_LIBRARY_SUFFIX}")
# What Rust's standard library needs, if it is linked statically.
if(WIN32)
  set(HEIGHTFORGE_SYSTEM_LIBRARIES bcrypt ntdll userenv ws2_32)
elseif(APPLE)
  set(HEIGHTFORGE_SYSTEM_LIBRARIES m)
else()
  set(HEIGHTFORGE_SYSTEM_LIBRARIES pthread dl m)
endif()

set(built "${HEIGHTFORGE_LIBRARY_DIR}")
if(NOT built)
  set(built "${CMAKE_CURRENT_BINARY_DIR}/cargo/release")
  add_custom_target(heightforge_cargo ALL
    COMMAND cargo build --locked --release -p heightforge-c --target-dir "${CMAKE_CURRENT_BINARY_DIR}/cargo"
    BYPRODUCTS "${built}/${HEIGHTFORGE_SHARED}" "${built}/${HEIGHTFORGE_STATIC}"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    USES_TERMINAL)
endif()

include(cmake/targets.cmake)
heightforge_add_targets("${CMAKE_CURRENT_SOURCE_DIR}/include" "${built}")
if(TARGET heightforge_cargo)
  add_dependencies(heightforge::shared heightforge_cargo)
  add_dependencies(heightforge::static heightforge_cargo)
endif()

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/heightforge")
configure_package_config_file(cmake/heightforge-config.cmake.in heightforge-config.cmake
  INSTALL_DESTINATION "${package_folder}" PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR)
write_basic_package_version_file(heightforge-config-version.cmake COMPATIBILITY SameMinorVersion)
list(JOIN HEIGHTFORGE_SYSTEM_LIBRARIES " -l" private_libraries)
file(RELATIVE_PATH to_headers "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/heightforge.pc.in heightforge.pc @ONLY)

install(FILES include/heightforge.h TYPE INCLUDE)
install(FILES "${built}/${HEIGHTFORGE_SHARED}" "${built}/${HEIGHTFORGE_STATIC}" TYPE LIB)
install(FILES "${built}/${HEIGHTFORGE_SHARED}.lib" TYPE LIB OPTIONAL)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/heightforge.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
install(FILES cmake/targets.cmake "${CMAKE_CURRENT_BINARY_DIR}/heightforge-config.cmake"
  "${CMAKE_CURRENT_BINARY_DIR}/heightforge-config-version.cmake" DESTINATION "${package_folder}")
