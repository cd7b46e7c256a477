# The CUDA back end (docs/cuda.md). nvcc compiles only C++, so Clang takes the kernels, and the C sources that they share
# with the host, to PTX, and nvcc assembles that. The driver and cuBLAS are loaded when a run first asks for them.
option(HALO_CUDA "Build the CUDA back end, which needs the CUDA toolkit, clang and llvm" OFF)
set(HALO_CUDA_ARCHITECTURE 90 CACHE STRING "The GPU to build for; the driver compiles for any other from 7.5 on")

list(FILTER sources EXCLUDE REGEX "/src/cuda/kernels/")
if(NOT HALO_CUDA)
    list(FILTER sources EXCLUDE REGEX "/src/cuda/")
    list(APPEND sources src/cuda/absent.c)
    return()
endif()
list(FILTER sources EXCLUDE REGEX "/src/cuda/absent\\.c$")

find_package(CUDAToolkit 12 REQUIRED)
target_include_directories(halo_internal SYSTEM INTERFACE ${CUDAToolkit_INCLUDE_DIRS})
find_program(HALO_CLANG clang REQUIRED)
file(REAL_PATH ${HALO_CLANG} clang)
cmake_path(GET clang PARENT_PATH llvm)
find_program(HALO_LLVM_LINK llvm-link HINTS ${llvm} REQUIRED)
find_program(HALO_LLVM_OPT opt HINTS ${llvm} REQUIRED)
find_program(HALO_LLVM_LLC llc HINTS ${llvm} REQUIRED)

file(GLOB kernel_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src src/cuda/kernels/*.c)
list(APPEND kernel_sources
    math/dense.c model/hull.c model/mixer.c model/route.c control/detour.c control/mission.c control/policy.c
    sim/belief.c sim/conditions.c sim/environments.c sim/episode.c sim/exercise.c sim/measure.c sim/scenario.c
    sim/sensors.c learn/adjoint/window.c learn/odarrl/fleet.c learn/odarrl/ppo.c learn/odarrl/rollout.c)
list(TRANSFORM kernel_sources PREPEND ${PROJECT_SOURCE_DIR}/src/)
set(kernel_definitions -DHALO_MAX_GROUP=1)

function(add_kernel_image folder)
    # Shared sources also hold functions that no kernel reaches, and are dropped. If one that is reached calls what libc/
    # lacks, nvcc names it.
    foreach(header omp stdio stdlib)
        file(CONFIGURE OUTPUT ${folder}/${header}.h CONTENT "")
    endforeach()
    set(common -O2 -Xclang -disable-llvm-passes -emit-llvm -c -ffp-contract=fast -Wno-implicit-function-declaration
        -I${PROJECT_SOURCE_DIR}/src -I${PROJECT_SOURCE_DIR}/include ${kernel_definitions})
    set(as.c -std=c11 --target=nvptx64-nvidia-cuda -march=sm_75 -ffreestanding -fno-math-errno -nostdlibinc
        -isystem ${PROJECT_SOURCE_DIR}/src/cuda/kernels/libc -isystem ${folder})
    set(as.cu -x cuda --cuda-device-only --cuda-gpu-arch=sm_75 -nocudainc -nocudalib --cuda-path=${folder})
    foreach(source ${kernel_sources} ${PROJECT_SOURCE_DIR}/src/cuda/kernels/entries.cu)
        file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR}/src ${source})
        string(MAKE_C_IDENTIFIER ${name} name)
        cmake_path(GET source EXTENSION extension)
        set(module ${folder}/${name}.bc)
        add_custom_command(OUTPUT ${module} DEPENDS ${source} DEPFILE ${module}.d VERBATIM
            COMMAND ${HALO_CLANG} ${as${extension}} ${common} -MD -MF ${module}.d ${source} -o ${module})
        list(APPEND modules ${module})
    endforeach()

    file(STRINGS src/cuda/kernels/list.h entries REGEX "^    X")
    string(REGEX MATCHALL "X\\([a-z_]+" entries "${entries}")
    list(TRANSFORM entries REPLACE "X\\(" halo_entry_)
    list(JOIN entries "," entries)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/cuda/kernels/list.h)
    add_custom_command(OUTPUT ${folder}/image.c DEPENDS ${modules} WORKING_DIRECTORY ${folder} VERBATIM
        COMMAND ${HALO_LLVM_LINK} --suppress-warnings ${modules} -o ours.bc
        COMMAND ${HALO_LLVM_LINK} --suppress-warnings --only-needed ours.bc
            ${CUDAToolkit_BIN_DIR}/../nvvm/libdevice/libdevice.10.bc -o linked.bc
        COMMAND ${HALO_LLVM_OPT} -mcpu=sm_75 "-passes=internalize,globaldce,default<O3>"
            -internalize-public-api-list=${entries} linked.bc -o kernels.bc
        COMMAND ${HALO_LLVM_LLC} -mcpu=sm_75 -mattr=+ptx70 -fp-contract=fast kernels.bc -o kernels.ptx
        COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -fatbin -Xptxas -O$<IF:$<BOOL:${HALO_SANITIZE}>,0,3> kernels.ptx -o kernels.fatbin
            -gencode arch=compute_75,code=[sm_${HALO_CUDA_ARCHITECTURE},compute_75]
        COMMAND ${CUDAToolkit_BIN_DIR}/bin2c --const --type longlong --name halo_gpu_image kernels.fatbin > image.c)
endfunction()
add_kernel_image(${PROJECT_BINARY_DIR}/kernels)
list(APPEND sources ${PROJECT_BINARY_DIR}/kernels/image.c)
