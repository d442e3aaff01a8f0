# Provides Kex::hwloc on Linux.
if(TARGET Kex::hwloc OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()

set(_kex_hints ${hwloc_ROOT} ${HWLOC_ROOT} ENV hwloc_ROOT ENV HWLOC_ROOT)
find_path(Kex_HWLOC_INCLUDE_DIR hwloc.h HINTS ${_kex_hints} PATH_SUFFIXES include)
find_library(Kex_HWLOC_LIBRARY hwloc HINTS ${_kex_hints} PATH_SUFFIXES lib lib64)
mark_as_advanced(Kex_HWLOC_INCLUDE_DIR Kex_HWLOC_LIBRARY)
unset(_kex_hints)

if(Kex_HWLOC_INCLUDE_DIR AND Kex_HWLOC_LIBRARY)
  add_library(Kex::hwloc UNKNOWN IMPORTED GLOBAL)
  set_target_properties(
    Kex::hwloc PROPERTIES IMPORTED_LOCATION "${Kex_HWLOC_LIBRARY}" INTERFACE_INCLUDE_DIRECTORIES
                                                                   "${Kex_HWLOC_INCLUDE_DIR}"
  )
else()
  set(Kex_memInfo_MISSING
      "Kex::memInfo needs hwloc 2.1 or later and found none. Install it (Debian: libhwloc-dev; \
Red Hat: hwloc-devel), or set hwloc_ROOT to where it is."
  )
endif()
