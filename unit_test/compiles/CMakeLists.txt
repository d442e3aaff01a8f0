# The test compiles.<module> compiles each of the module's public headers alone, and the examples of
# the pages about it.

set(pages_of_memInfo docs/mem-info.md)
set(pages_of_forall docs/forall.md)
set(pages_of_managed docs/managed.md)
set(pages_of_linalg docs/linalg.md)
set(pages_of_kex README.md docs/moving-over.md)
if(TARGET Kex::managed)
  set(pages_of_mpi docs/mpi.md)
endif()

foreach(module IN ITEMS common ${Kex_MODULES} kex)
  if(NOT TARGET Kex::${module})
    continue()
  endif()
  set(target kex_compile_${module})
  add_library(${target} OBJECT)
  target_link_libraries(${target} PRIVATE Kex::${module})
  target_include_directories(${target} PRIVATE given)
  target_compile_options(${target} PRIVATE -O0)
  kex_add_compile_test(compiles.${module} ${target})

  get_target_property(headers kex_${module} HEADER_SET)
  list(TRANSFORM headers REPLACE "^.*include/" "")
  list(FILTER headers EXCLUDE REGEX /detail/)
  foreach(header IN LISTS headers)
    file(CONFIGURE OUTPUT ${header}.cpp CONTENT "#include <${header}>\n")
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${header}.cpp)
  endforeach()

  foreach(page IN LISTS pages_of_${module})
    cmake_path(GET page STEM name)
    set(script ${CMAKE_CURRENT_SOURCE_DIR}/extract.cmake)
    add_custom_command(
      OUTPUT ${name}.cpp
      COMMAND ${CMAKE_COMMAND} -Dpage=${PROJECT_SOURCE_DIR}/${page} -Dname=${name} -P ${script}
      DEPENDS ${PROJECT_SOURCE_DIR}/${page} ${script}
      VERBATIM
    )
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  endforeach()
endforeach()

if(pages_of_mpi AND TARGET Kex::mpi)
  target_link_libraries(kex_compile_mpi PRIVATE Kex::managed)
endif()
