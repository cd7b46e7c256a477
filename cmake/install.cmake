if(SKBUILD)
    include(cmake/wheel.cmake)
    return()
endif()

include(GNUInstallDirs)

# The pkg-config file finds the prefix from its own place, so `cmake --install --prefix` works.
file(RELATIVE_PATH pc_to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/halocline.pc.in halocline.pc @ONLY)

install(TARGETS halocline halo_shared)
install(DIRECTORY include/halocline TYPE INCLUDE)
install(FILES ${PROJECT_BINARY_DIR}/halocline.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES LICENSE TYPE DOC)
