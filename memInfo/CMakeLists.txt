set(sources src/bytes.cpp src/readings.cpp src/report.cpp)
set(libraries "")
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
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

kex_add_plain_objects(kex_memInfo_host ${sources})
target_link_libraries(kex_memInfo_host PRIVATE ${libraries})
kex_add_module(
  memInfo SOURCES src/mem_info.cpp $<TARGET_OBJECTS:kex_memInfo_host> PUBLIC_LIBRARIES Kex::common
  PRIVATE_LIBRARIES ${libraries}
)

if(UNIX)
  kex_add_plain_objects(kex_memInfo_render tool/json.cpp tool/table.cpp)
  add_executable(kex-meminfo tool/main.cpp)
  target_link_libraries(kex-meminfo PRIVATE Kex::memInfo kex_memInfo_render)
  kex_set_warnings(kex-meminfo)
  if(Kex_ENABLE_INSTALL)
    kex_set_install_rpath(kex-meminfo ${CMAKE_INSTALL_FULL_BINDIR})
    install(TARGETS kex-meminfo)
  else()
    set_target_properties(kex-meminfo kex_memInfo_render PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endif()
