# Gives one of Kex's own targets Kex's warnings, which users' targets never see.
function(kex_set_warnings target)
  if(Kex_WARNINGS_AS_ERRORS)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Werror)
  endif()
endfunction()

# Objects that see no Kokkos, and so never wait for a GPU compiler.
function(kex_add_plain_objects target)
  add_library(${target} OBJECT ${ARGN})
  target_include_directories(${target} PRIVATE include ${PROJECT_SOURCE_DIR}/common/include)
  target_compile_features(${target} PRIVATE cxx_std_20)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  kex_set_warnings(${target})
endfunction()

# Lets a target that is installed in `folder` find Kex's libraries, wherever the prefix is moved.
function(kex_set_install_rpath target folder)
  file(RELATIVE_PATH to_libraries ${folder} ${CMAKE_INSTALL_FULL_LIBDIR})
  set(origin "$ORIGIN")
  if(APPLE)
    set(origin @loader_path)
  endif()
  set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH ${origin}/${to_libraries})
  set_property(TARGET ${target} PROPERTY INSTALL_RPATH_USE_LINK_PATH ON)
endfunction()

# Installs Kex::<name>, which links the libraries that follow, as a component that loads by itself.
function(kex_install_module name)
  set(destination ${CMAKE_INSTALL_LIBDIR}/cmake/Kex)
  install(TARGETS kex_${name} EXPORT Kex-${name}-targets FILE_SET HEADERS)
  install(EXPORT Kex-${name}-targets NAMESPACE Kex:: DESTINATION ${destination})
  install(FILES dependencies.cmake DESTINATION ${destination} RENAME Kex-${name}-dependencies.cmake
          OPTIONAL
  )

  get_property(components GLOBAL PROPERTY Kex_COMPONENTS)
  set(needs "")
  foreach(component IN LISTS components)
    if(Kex::${component} IN_LIST ARGN)
      string(APPEND needs " ${component}")
    endif()
  endforeach()
  set_property(GLOBAL APPEND PROPERTY Kex_COMPONENTS ${name})
  set_property(GLOBAL APPEND_STRING PROPERTY Kex_NEEDS "  set(needs_of_${name}${needs})\n")
endfunction()

# Defines Kex::<name> from the current folder, whose include/ holds its headers.
function(kex_add_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC_LIBRARIES;PRIVATE_LIBRARIES")
  set(target kex_${name})
  if(arg_SOURCES)
    set(scope PUBLIC)
    add_library(${target} ${arg_SOURCES})
    target_link_libraries(${target} PRIVATE ${arg_PRIVATE_LIBRARIES})
    # Static and shared libraries are made of the same objects.
    set_target_properties(
      ${target}
      PROPERTIES POSITION_INDEPENDENT_CODE ON
                 DEFINE_SYMBOL ""
                 VERSION ${PROJECT_VERSION}
                 SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    )
    kex_set_install_rpath(${target} ${CMAKE_INSTALL_FULL_LIBDIR})
    kex_set_warnings(${target})
  else()
    set(scope INTERFACE)
    add_library(${target} INTERFACE)
  endif()
  add_library(Kex::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(${target} ${scope} cxx_std_20)
  target_link_libraries(${target} ${scope} ${arg_PUBLIC_LIBRARIES})

  file(GLOB_RECURSE headers CONFIGURE_DEPENDS include/*.hpp)
  target_sources(${target} ${scope} FILE_SET HEADERS BASE_DIRS include FILES ${headers})
  if(Kex_ENABLE_INSTALL)
    kex_install_module(${name} ${arg_PUBLIC_LIBRARIES} ${arg_PRIVATE_LIBRARIES})
  endif()
endfunction()
