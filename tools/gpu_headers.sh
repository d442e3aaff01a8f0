# shellcheck shell=bash
# Compiles for a GPU backend without a GPU build of Kokkos. Debian's package has every backend's
# headers, so a copy of them compiles, though it does not link, once its configuration names one.
# shellcheck source=tools/root.sh
source "$(dirname "${BASH_SOURCE[0]}")/root.sh"

# usage: configure_headers ROOT BACKEND SETUP_NAME ARCHITECTURE_MACRO...
# Sets `includes` to the flags for those headers and Kex's.
configure_headers() {
  local backend=$2 setup=$3 packaged headers=$kex_source/build/$2-headers macro
  ensure_root "$1"
  packaged=$(root_folder "$1")/usr/include
  shift 3
  rm -rf "$headers"
  mkdir -p "$headers"
  cp -r "$packaged"/kokkos/. "$packaged"/{gtest,gmock} "$headers"
  for macro in "KOKKOS_ENABLE_$backend" "$@"; do
    echo "#define $macro" >>"$headers/KokkosCore_config.h"
  done
  echo "#define DESUL_ATOMICS_ENABLE_$backend" >>"$headers/desul/atomics/Config.hpp"
  echo "#include <fwd/Kokkos_Fwd_$backend.hpp>" >>"$headers/KokkosCore_Config_FwdBackend.hpp"
  echo "#include <setup/Kokkos_Setup_$setup.hpp>" >>"$headers/KokkosCore_Config_SetupBackend.hpp"
  echo "#include <decl/Kokkos_Declare_$backend.hpp>" >>"$headers/KokkosCore_Config_DeclareBackend.hpp"
  includes=(-isystem "$headers" -I"$kex_source/unit_test" -DKEX_VECTOR_MATH)
  for headers in "$kex_source"/include "$kex_source"/*/include; do includes+=(-I"$headers"); done
}

# The library's sources that have code for a GPU, and a representative set of tests.
gpu_sources() {
  cd "$kex_source" || exit
  grep -rlE --include='*.cpp' 'gpu_runtime\.hpp|KEX_HAS_GPU_RUNTIME' ./*/src |
    grep -v kokkos_kernels # these roots have no Kokkos Kernels
  printf '%s\n' examples/demo.cpp examples/material_model.cpp unit_test/memInfo/spaces.cpp \
    unit_test/forall/{halves,loops,operators,reduce}.cpp linalg/src/{checks,kernels}.cpp
}
