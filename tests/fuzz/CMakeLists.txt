# A project of its own, since it needs Clang. docs/files.md says how to run it.
cmake_minimum_required(VERSION 3.20)
project(halocline_fuzz LANGUAGES C)

add_compile_options(-g -O1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
add_link_options(-fsanitize=fuzzer,address,undefined)
add_subdirectory(../.. halocline EXCLUDE_FROM_ALL)

foreach(name scenario robot thrust_table route commands log dive_log safetensors progress study ardusub)
    add_executable(fuzz_${name} fuzz_${name}.c)
    target_link_libraries(fuzz_${name} PRIVATE halo_static halo_internal)
endforeach()
