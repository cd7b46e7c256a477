pkg_check_modules(TEST_DEPENDENCIES REQUIRED IMPORTED_TARGET cmocka lapacke)

function(add_test_program name source)
    add_executable(${name} ${source})
    target_include_directories(${name} PRIVATE .)
    target_link_libraries(${name} PRIVATE halo_static halo_internal PkgConfig::TEST_DEPENDENCIES)
endfunction()

# tests/model/test_route.c becomes the program and the test model_route.
file(GLOB_RECURSE tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.c)
foreach(source ${tests})
    string(REGEX REPLACE "/test_(.*)\\.c$" "_\\1" name ${source})
    add_test_program(${name} ${source})
    add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endforeach()

# tests/nn/dump_darrl.c becomes nn_dump_darrl, whose output a Python test checks.
add_custom_target(test_tools)
file(GLOB_RECURSE tools CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} dump_*.c)
foreach(source ${tools})
    string(REGEX REPLACE "/(.*)\\.c$" "_\\1" name ${source})
    add_test_program(${name} ${source})
    add_dependencies(test_tools ${name})
endforeach()
