cmake_minimum_required(VERSION 3.20)
project(halocline VERSION 0.2.0 LANGUAGES C DESCRIPTION "Simulate underwater vehicles and train their controllers")

option(HALO_TESTS "Build the tests" OFF)
option(HALO_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wshadow -Wvla -fno-math-errno -ffp-contract=fast)
if(HALO_SANITIZE)
    add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -fno-omit-frame-pointer -g)
    add_link_options(-fsanitize=address,undefined)
endif()

find_package(OpenMP REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(DEPENDENCIES REQUIRED IMPORTED_TARGET yaml-0.1 jansson expat muparser)
find_library(CSV_LIBRARY csv REQUIRED)

# What every source of the library, and every test, is compiled and linked with.
add_library(halo_internal INTERFACE)
target_include_directories(halo_internal INTERFACE include src)
target_compile_definitions(halo_internal INTERFACE _XOPEN_SOURCE=700 HALO_VERSION="${PROJECT_VERSION}")
target_link_libraries(halo_internal INTERFACE OpenMP::OpenMP_C PkgConfig::DEPENDENCIES ${CSV_LIBRARY} ${CMAKE_DL_LIBS} m)
include(cmake/mavlink.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
list(FILTER sources EXCLUDE REGEX "/src/(cli|base/mpi)/[^/]*$")
if(NOT EXISTS ${mavlink_headers})
    list(FILTER sources EXCLUDE REGEX "/src/ardusub/pilot/[^/]*$")
endif()
include(cmake/cuda.cmake)
include(cmake/embed.cmake)
set(simd_sources ${sources})
list(FILTER simd_sources INCLUDE REGEX "_simd\\.c$")
list(FILTER sources EXCLUDE REGEX "_simd\\.c$")
# The simulator's kernels are also compiled as plain sources, which makes them float64 (see src/math/real.h).
file(GLOB float64_sources CONFIGURE_DEPENDS src/sim/*_simd.c)

add_library(halo_scalar OBJECT ${sources} ${float64_sources})
target_link_libraries(halo_scalar PRIVATE halo_internal)
set(objects $<TARGET_OBJECTS:halo_scalar>)

# Each *_simd.c is compiled once for each instruction set; src/math/isa.h chooses among them at run time.
function(add_instruction_set name lanes)
    if(simd_sources)
        add_library(halo_${name} OBJECT ${simd_sources})
        target_link_libraries(halo_${name} PRIVATE halo_internal)
        target_compile_definitions(halo_${name} PRIVATE HALO_ISA=${name} HALO_LANES=${lanes})
        target_compile_options(halo_${name} PRIVATE ${ARGN})
        set(objects ${objects} $<TARGET_OBJECTS:halo_${name}> PARENT_SCOPE)
    endif()
endfunction()
add_instruction_set(portable 4)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    add_instruction_set(avx2 8 -mavx2 -mfma)
    add_instruction_set(avx512 16 -mavx512f -mavx512dq -mavx512vl -mavx512bw -mfma)
endif()

add_library(halo_static STATIC ${objects})
target_link_libraries(halo_static PRIVATE halo_internal)

# libhalocline exports only what the public headers mark with HALO_API.
add_library(halo_shared SHARED ${objects})
target_link_libraries(halo_shared PRIVATE halo_internal)
target_link_options(halo_shared PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
set_target_properties(halo_shared PROPERTIES
    OUTPUT_NAME halocline VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

# The program sees only the public headers. It holds its own copy of the library, so it runs from anywhere.
file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.c)
add_executable(halocline ${cli_sources})
target_include_directories(halocline PRIVATE include)
target_compile_definitions(halocline PRIVATE _XOPEN_SOURCE=700)
target_link_libraries(halocline PRIVATE halo_static)

include(cmake/mpi.cmake)
include(cmake/install.cmake)

if(HALO_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
