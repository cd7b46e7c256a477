pkg_check_modules(TEST_DEPENDENCIES REQUIRED IMPORTED_TARGET cmocka lapacke)

# tests/model/test_route.c becomes the program and the test model_route.
file(GLOB_RECURSE tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.c)
foreach(source ${tests})
    string(REGEX REPLACE "/test_(.*)\\.c$" "_\\1" name ${source})
    add_executable(${name} ${source})
    target_include_directories(${name} PRIVATE .)
    target_link_libraries(${name} PRIVATE halo_static halo_internal PkgConfig::TEST_DEPENDENCIES)
    add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endforeach()
