# Turns data/KINDs/NAME.yaml into the table that src/io/stock.h declares, and appends it to `sources`.
function(halo_embed_stock data output)
    set(arrays "")
    set(rows "")
    foreach(kind vehicle scenario study recipe)
        string(REPLACE "studys" "studies" folder ${kind}s)
        file(GLOB names CONFIGURE_DEPENDS RELATIVE ${data}/${folder}
             ${data}/${folder}/*.yaml)
        list(TRANSFORM names REPLACE "\\.yaml$" "")
        list(SORT names)
        foreach(name ${names})
            set(path ${data}/${folder}/${name}.yaml)
            set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
            file(READ ${path} bytes HEX)
            string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
            string(MAKE_C_IDENTIFIER "${kind}_${name}" array)
            string(APPEND arrays "static const unsigned char ${array}[] = {${bytes}0};\n")
            string(APPEND rows "    {\"${kind}\", \"${name}\", (const char *)${array}},\n")
        endforeach()
    endforeach()
    file(CONFIGURE OUTPUT ${output} @ONLY CONTENT
         "#include \"io/stock.h\"\n\n@arrays@\nconst halo_stock_file halo_stock_files[] = {\n@rows@    {0},\n};\n")
endfunction()

halo_embed_stock(${CMAKE_CURRENT_LIST_DIR}/../data ${PROJECT_BINARY_DIR}/stock_files.c)
list(APPEND sources ${PROJECT_BINARY_DIR}/stock_files.c)

include(${CMAKE_CURRENT_LIST_DIR}/export.cmake)
