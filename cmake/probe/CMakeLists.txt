# Configures without error exactly when a suitable Kokkos is installed.
cmake_minimum_required(VERSION 3.23)
project(KexProbe LANGUAGES CXX)
include(../KexKokkos.cmake)
