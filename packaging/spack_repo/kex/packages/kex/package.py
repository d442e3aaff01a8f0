from pathlib import Path

from spack_repo.builtin.build_systems.cmake import CMakePackage

from spack.package import *


class Kex(CMakePackage):
    """Memory queries, managed arrays and entrywise kernels for Kokkos.

    The backends are those of its Kokkos: spack install kex ^kokkos+cuda+wrapper cuda_arch=90
    """

    # The clone that holds this recipe.
    git = Path(__file__).resolve().parents[5].as_uri()

    license("Apache-2.0 WITH LLVM-exception")

    version("main", branch="main")

    variant("shared", default=True, description="Build shared libraries")
    variant("meminfo", default=True, description="Build Kex::memInfo and kex-meminfo")
    variant("managed", default=True, when="+meminfo", description="Build Kex::managed")
    variant("linalg", default=False, when="+managed", description="Build Kex::linalg")
    variant("mpi", default=False, when="+meminfo", description="Build Kex::mpi")

    depends_on("cxx", type="build")
    depends_on("cmake@3.23:", type="build")
    depends_on("kokkos@4.5:5.2 ~cmake_lang")
    depends_on("kokkos+shared", when="+shared")
    depends_on("hwloc@2.1:", when="+meminfo platform=linux")
    depends_on("kokkos-kernels", when="+linalg")
    depends_on("lapack", when="+linalg")
    depends_on("mpi@3:", when="+mpi")
    depends_on("googletest+gmock", type="test")

    requires("^kokkos+cuda_lambda", when="^kokkos@:4+cuda")
    conflicts("+managed", when="^kokkos+sycl", msg="Managed arrays need CUDA, HIP or the host")

    @property
    def kokkos_compiler(self):
        if self.spec.satisfies("^kokkos+rocm"):
            return self.spec["hip"].hipcc
        return self["kokkos"].kokkos_cxx

    def cmake_args(self):
        return [
            self.define("CMAKE_CXX_COMPILER", self.kokkos_compiler),
            self.define_from_variant("BUILD_SHARED_LIBS", "shared"),
            self.define("Kex_ENABLE_TESTS", self.run_tests),
            self.define("Kex_ENABLE_EXAMPLES", self.run_tests),
        ] + [
            # A variant that does not apply must say OFF too, or CMake would decide by itself.
            self.define(f"Kex_ENABLE_{module.upper()}", self.spec.satisfies(f"+{module}"))
            for module in ("meminfo", "managed", "linalg", "mpi")
        ]
