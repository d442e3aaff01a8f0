# Each source file is the program kex_<name>, and a test.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(kex_${name} ${source})
  target_link_libraries(kex_${name} PRIVATE Kex::kex)
  kex_set_warnings(kex_${name})
  add_test(NAME examples.${name} COMMAND kex_${name})
endforeach()
