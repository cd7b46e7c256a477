/* A vehicle from a Gazebo model (SDF) or a URDF robot. docs/import.md says what is read. */
#ifndef HALO_IO_ROBOT_ROBOT_FILE_H
#define HALO_IO_ROBOT_ROBOT_FILE_H

#include "base/notes.h"
#include "io/robot/xml.h"

/* Gives the keys that a vehicle's own file would have, and notes what was assumed or dropped. */
halo_status halo_robot_file_read(halo_forest *forest, const char *path, const halo_text *xml, halo_node **keys,
                                 halo_notes *notes, halo_message *message);

#endif
