include(CMakePackageConfigHelpers)

set(destination ${CMAKE_INSTALL_LIBDIR}/cmake/Kex)
get_property(components GLOBAL PROPERTY Kex_COMPONENTS)
get_property(needs GLOBAL PROPERTY Kex_NEEDS)
list(JOIN components ", " component_names)
set(default_components ${components})
list(FILTER default_components INCLUDE REGEX "^(memInfo|forall|managed|kex)$")
configure_file(cmake/KexConfig.cmake.in KexConfig.cmake @ONLY)
write_basic_package_version_file(KexConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/KexConfig.cmake ${PROJECT_BINARY_DIR}/KexConfigVersion.cmake
        DESTINATION ${destination}
)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/Kex)
