kex_add_tests(
  managed SOURCES access.cpp bookkeeping.cpp launch.cpp memory.cpp migration.cpp model.cpp
  ordering.cpp streaming.cpp LIBRARIES Kex::managed
)
target_include_directories(kex_test_managed PRIVATE ${PROJECT_SOURCE_DIR}/managed/src)

add_executable(kex_test_managed_finalize finalize.cpp)
target_link_libraries(kex_test_managed_finalize PRIVATE Kex::managed GTest::gmock)
target_include_directories(kex_test_managed_finalize PRIVATE ..)
kex_set_warnings(kex_test_managed_finalize)
add_test(NAME managed.finalize COMMAND kex_test_managed_finalize)

if(NOT Kokkos_DEVICES MATCHES "CUDA|HIP")
  kex_discover_tests(
    kex_test_managed managed.simulated. PROPERTIES ENVIRONMENT KEX_SIMULATE_DEVICE=1
  )
  add_test(NAME managed.simulated.finalize COMMAND kex_test_managed_finalize)
  set_tests_properties(managed.simulated.finalize PROPERTIES ENVIRONMENT KEX_SIMULATE_DEVICE=1)
endif()

kex_add_refusal_test(view_of_temporary refusals.cpp VIEW_OF_TEMPORARY "name the access" Kex::managed)
kex_add_refusal_test(write_const_array refusals.cpp WRITE_CONST "can only be read" Kex::managed)
kex_add_refusal_test(owning_element refusals.cpp OWNING_ELEMENT "trivially copyable" Kex::managed)
# One compilation, in which each call must get its own line.
string(
  JOIN ".*error[^\n]*" messages "kex::forall: the arguments" "kex::forall_reduce: the arguments"
  "member of kex::ops" "kex::entrywise_reduce: the arguments" "give a memory space as a type"
  "kex::deep_copy: the arguments" "kex::borrow: the arguments" "kex::uses: wrap"
  "kex::acquire: the arguments" "take an access with" "give a label first"
  "a reference of each result" "cannot be a managed array"
)
kex_add_refusal_test(wrong_arguments refusals.cpp WRONG_ARGUMENTS "${messages}" Kex::managed)

if(Kex_ENABLE_EXAMPLES)
  kex_add_refusal_test(
    material_model_with_this ${PROJECT_SOURCE_DIR}/examples/material_model.cpp CAPTURE_THIS
    "capture[^\n]*this" Kex::kex
  )
  add_test(NAME managed.material_model.host COMMAND kex_material_model --backend host)
  add_test(NAME managed.simulated.material_model COMMAND kex_material_model --backend device)
  add_test(NAME managed.simulated.halo_stencil COMMAND kex_halo_stencil)
  set_tests_properties(
    managed.simulated.material_model managed.simulated.halo_stencil PROPERTIES ENVIRONMENT
                                                                               KEX_SIMULATE_DEVICE=1
  )
endif()
