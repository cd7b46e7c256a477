# What pip installs: the library and the program, beside a copy of each shared library that a bare system lacks.
set(native halocline/native)

# A wheel holds no links, so the library has one name. RPATH, unlike RUNPATH, also serves the copies' own needs.
set_property(TARGET halo_shared PROPERTY VERSION)
set_property(TARGET halo_shared PROPERTY SOVERSION)
foreach(target halocline halo_shared)
    set_target_properties(${target} PROPERTIES INSTALL_RPATH "$ORIGIN")
    target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
endforeach()
install(TARGETS halocline halo_shared DESTINATION ${native})
install(FILES python/halocline_command.py DESTINATION .)

install(CODE "set(native \"\${CMAKE_INSTALL_PREFIX}/${native}\")")
install(CODE [[
    file(GET_RUNTIME_DEPENDENCIES LIBRARIES $<TARGET_FILE:halo_shared> RESOLVED_DEPENDENCIES_VAR needed
         PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+|cuda)\\.")
    foreach(path ${needed})
        get_filename_component(name ${path} NAME)
        configure_file(${path} ${native}/${name} COPYONLY)
    endforeach()
]])
