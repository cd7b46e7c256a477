# Generates the two tables that `export` needs from the freestanding sources, and appends them to `sources`.
set(root ${PROJECT_SOURCE_DIR})
file(GLOB_RECURSE shipped CONFIGURE_DEPENDS src/math/*.[ch] src/model/*.[ch] src/layers/*.[ch] src/control/*.[ch]
     data/export/*)
list(APPEND shipped ${root}/include/halocline/controller.h)
foreach(table sources shapes)
    set(output ${PROJECT_BINARY_DIR}/export_${table}.c)
    set(script ${CMAKE_CURRENT_LIST_DIR}/export_${table}.cmake)
    add_custom_command(OUTPUT ${output} DEPENDS ${script} ${shipped} ${root}/src/export/kinds.c VERBATIM
                       COMMAND ${CMAKE_COMMAND} -Droot=${root} "-Dfiles=${shipped}" -Doutput=${output} -P ${script})
    list(APPEND sources ${output})
endforeach()
