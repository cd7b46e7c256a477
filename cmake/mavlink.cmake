# The official MAVLink headers, which pymavlink generates when the build is configured. With them, HALO_MAVLINK is
# defined and <ardupilotmega/mavlink.h> can be included; without them, the program lacks `pilot` and .tlog files.
set(mavlink_headers ${PROJECT_BINARY_DIR}/mavlink)

function(generate_mavlink_headers python)
    set(script [[
import pathlib, sys
import pymavlink
from pymavlink.generator import mavgen
dialect = pathlib.Path(pymavlink.__file__).with_name("dialects") / "v20/ardupilotmega.xml"
sys.exit(not mavgen.mavgen(mavgen.Opts(sys.argv[1], "2.0", "C", validate=False), [str(dialect)]))
]])
    execute_process(COMMAND ${python} -c "${script}" ${mavlink_headers}.new OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
    file(RENAME ${mavlink_headers}.new ${mavlink_headers})
endfunction()

# ./run and ./test keep pymavlink in build-mavgen; pip names its own interpreter.
set(HALO_MAVGEN_PYTHON "" CACHE FILEPATH "A Python interpreter that has pymavlink")
foreach(python ${HALO_MAVGEN_PYTHON} ${PROJECT_SOURCE_DIR}/build-mavgen/bin/python ${Python_EXECUTABLE} python3)
    if(EXISTS ${mavlink_headers})
        break()
    endif()
    execute_process(COMMAND ${python} -c "import pymavlink.generator.mavgen" RESULT_VARIABLE failed ERROR_QUIET)
    if(NOT failed)
        generate_mavlink_headers(${python})
    endif()
endforeach()

if(EXISTS ${mavlink_headers})
    target_include_directories(halo_internal SYSTEM INTERFACE ${mavlink_headers})
    target_compile_definitions(halo_internal INTERFACE HALO_MAVLINK)
else()
    message(STATUS "No pymavlink, so `pilot` and .tlog files are left out; `pip install pymavlink` and configure again")
endif()
