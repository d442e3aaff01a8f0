include(CMakePackageConfigHelpers)

set(destination ${CMAKE_INSTALL_LIBDIR}/cmake/Kex)
install(EXPORT KexTargets NAMESPACE Kex:: DESTINATION ${destination})
configure_package_config_file(
  cmake/KexConfig.cmake.in KexConfig.cmake INSTALL_DESTINATION ${destination}
)
write_basic_package_version_file(KexConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/KexConfig.cmake ${PROJECT_BINARY_DIR}/KexConfigVersion.cmake
        DESTINATION ${destination}
)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/Kex)
