# Adds the option Kex_ENABLE_<MODULE>, which is ON, OFF or AUTO. If the module is then to be built,
# adds its folder and appends it to Kex_MODULES. NEEDS lists the modules that it builds on.
#
# A module finds its outside dependencies in <module>/dependencies.cmake, quietly, and if one is
# absent sets Kex_<module>_MISSING to a sentence that says what to do. An installed Kex runs the
# same file, so that it holds no path of the machine that built it.
macro(kex_offer_module module default)
  cmake_parse_arguments(offer "" "" NEEDS ${ARGN})
  string(TOUPPER ${module} switch)
  string(PREPEND switch Kex_ENABLE_)
  set(${switch} ${default} CACHE STRING "Build Kex::${module}: ON, OFF, or AUTO for if it can be")
  set_property(CACHE ${switch} PROPERTY STRINGS ON OFF AUTO)
  string(TOUPPER "${${switch}}" choice)

  if(choice)
    set(Kex_${module}_MISSING "")
    foreach(need IN LISTS offer_NEEDS)
      if(NOT need IN_LIST Kex_MODULES)
        string(TOUPPER ${need} upper)
        set(Kex_${module}_MISSING "Kex::${module} needs Kex::${need}. Set Kex_ENABLE_${upper}=ON.")
      endif()
    endforeach()
    if(NOT Kex_${module}_MISSING)
      include(${module}/dependencies.cmake OPTIONAL)
    endif()

    if(NOT Kex_${module}_MISSING)
      add_subdirectory(${module})
      list(APPEND Kex_MODULES ${module})
    elseif(choice STREQUAL "AUTO")
      message(STATUS "Kex: leaving out ${module}. ${Kex_${module}_MISSING}")
    else()
      message(FATAL_ERROR "${Kex_${module}_MISSING} To build Kex without it, set ${switch}=OFF.")
    endif()
  endif()
endmacro()
