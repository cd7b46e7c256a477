# A project of its own, since it needs Clang and only the readers. docs/files.md says how to run it.
cmake_minimum_required(VERSION 3.20)
project(halocline_fuzz LANGUAGES C)

set(root ${PROJECT_SOURCE_DIR}/../..)
find_package(PkgConfig REQUIRED)
pkg_check_modules(DEPENDENCIES REQUIRED IMPORTED_TARGET yaml-0.1 jansson muparser)

file(GLOB sources CONFIGURE_DEPENDS ${root}/src/base/*.c ${root}/src/io/*.c ${root}/src/math/*.c ${root}/src/model/*.c
     ${root}/src/sim/planner*.c ${root}/src/sim/scenario.c ${root}/src/sim/*_keys.c)
list(FILTER sources EXCLUDE REGEX "_simd\\.c$")
include(${root}/cmake/embed.cmake)

set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
add_library(readers STATIC ${sources})
target_include_directories(readers PUBLIC ${root}/include ${root}/src)
target_compile_definitions(readers PUBLIC _XOPEN_SOURCE=700 HALO_VERSION="fuzz")
target_compile_options(readers PUBLIC -std=c11 -g -O1 ${sanitizers})
target_link_options(readers PUBLIC ${sanitizers})
target_link_libraries(readers PUBLIC PkgConfig::DEPENDENCIES csv m)

foreach(name scenario route commands safetensors)
    add_executable(fuzz_${name} fuzz_${name}.c)
    target_link_libraries(fuzz_${name} PRIVATE readers)
endforeach()
