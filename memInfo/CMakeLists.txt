# Only mem_info.cpp and the program include Kokkos: the lanes guest and windows build the rest alone.
set(sources src/bytes.cpp src/mem_info.cpp src/readings.cpp src/report.cpp)
set(libraries "")
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  include(KexHwloc)
  if(Kex_HWLOC_MISSING)
    message(FATAL_ERROR "${Kex_HWLOC_MISSING} To build Kex::forall alone, set Kex_ENABLE_MEMINFO=OFF.")
  endif()
  if(Kex_ENABLE_INSTALL)
    install(FILES ../cmake/KexHwloc.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/Kex)
  endif()
  set(libraries Kex::hwloc)
  list(APPEND sources src/linux/cgroup.cpp src/linux/files.cpp src/linux/host.cpp
       src/linux/limits.cpp src/linux/numa.cpp src/linux/slurm.cpp src/linux/topology.cpp
  )
elseif(WIN32)
  list(APPEND sources src/host_windows.cpp)
elseif(APPLE)
  list(APPEND sources src/host_macos.cpp)
else()
  message(FATAL_ERROR "Kex::memInfo does not know ${CMAKE_SYSTEM_NAME}. Set Kex_ENABLE_MEMINFO=OFF.")
endif()

kex_add_module(
  memInfo SOURCES ${sources} PUBLIC_LIBRARIES Kex::common PRIVATE_LIBRARIES ${libraries}
)
