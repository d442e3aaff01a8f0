kex_add_tests(
  forall
  SOURCES accuracy.cpp entrywise.cpp halves.cpp huge.cpp layouts.cpp loops.cpp operators.cpp
          reduce.cpp
  LIBRARIES Kex::forall $<TARGET_NAME_IF_EXISTS:Kex::memInfo>
)
if(TARGET Kex::memInfo)
  set_property(SOURCE huge.cpp PROPERTY COMPILE_DEFINITIONS KEX_TEST_HAS_MEMINFO)
endif()

# The instruction sets below this processor's own.
foreach(isa IN ITEMS baseline avx avx2)
  kex_discover_tests(
    kex_test_forall forall.${isa}. TEST_FILTER "Accuracy*:HostMath*:RandomLayouts*Math:*Alike*"
    PROPERTIES ENVIRONMENT KEX_CPU_ISA=${isa}
  )
endforeach()

function(refuse macro message)
  string(TOLOWER ${macro} name)
  kex_add_refusal_test(${name} refusals.cpp ${macro} ${message} Kex::forall)
endfunction()
refuse(NO_WHERE "the arguments are")
refuse(TRUNCATION "does not fit an integer output")
refuse(ARITY "one element of each input")
refuse(RANK "kex::broadcast")
refuse(CONST_OUTPUT "is const")
refuse(IMPLICIT_THIS "capture[^\n]*this")
