/* SDF's <include>. Only files on this machine are read: nothing is downloaded. */
#include "base/file.h"
#include "io/robot/robot.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    halo_robot *robot;
    int count;
    size_t bytes;
} includer;

/* `name` is a model's folder or an SDF file. */
static bool is_in(const char *folder, size_t length, const char *name, halo_path *path) {
    const char *dot = strrchr(name, '.');
    struct stat about;
    const int size = snprintf(path->text, sizeof path->text, "%.*s%s%s%s", (int)length, folder, length ? "/" : "", name,
                              dot && strcmp(dot, ".sdf") == 0 ? "" : "/model.sdf");
    return size < (int)sizeof path->text && stat(path->text, &about) == 0 && S_ISREG(about.st_mode);
}

/* Looks beside the including file, where packages keep their models, and then along Gazebo's own path. */
static bool locate(const halo_node *include, halo_path *path) {
    static const char *const near[] = {".", "..", "models", "../models"};
    const char *uri = halo_xml_text(include, "uri"), *scheme = strstr(uri, "://"), *name = scheme ? scheme + 3 : uri;
    if (strncmp(uri, "http", 4) == 0 && scheme)
        name = strrchr(uri, '/') + 1;
    if (!*name || *name == '/')
        return *name && is_in("", 0, name, path);
    const char *holder = include->source->name, *slash = strrchr(holder, '/');
    for (int i = 0; i < HALO_COUNT(near); i++) {
        halo_path folder;
        snprintf(folder.text, sizeof folder.text, "%.*s%s", slash ? (int)(slash + 1 - holder) : 0, holder, near[i]);
        if (is_in(folder.text, strlen(folder.text), name, path))
            return true;
    }
    for (const char *list = getenv("GZ_SIM_RESOURCE_PATH"); list && *list; list += strspn(list, ":")) {
        const size_t length = strcspn(list, ":");
        if (is_in(list, length, name, path))
            return true;
        list += length;
    }
    return false;
}

static halo_status open_included(includer *n, const halo_node *include, const char *path, halo_node **root) {
    halo_robot *robot = n->robot;
    halo_text text;
    HALO_TRY(halo_file_read(path, HALO_XML_MAX_BYTES, &text, robot->message));
    n->bytes += text.size;
    const halo_status status =
        n->bytes > HALO_XML_MAX_BYTES
            ? halo_node_refuse(include, robot->message, "takes the included files past the limit of %d MB",
                               HALO_XML_MAX_BYTES >> 20)
            : halo_xml_parse(robot->forest, path, &text, root, robot->message);
    halo_text_free(&text);
    return status;
}

/* What the include gives comes first, so its name and pose are the ones found. */
static void become_model(halo_node *include, halo_node *root, halo_node *model) {
    halo_node *version = halo_node_take(root, "version");
    include->key = "model";
    if (version)
        halo_node_append(include, version);
    for (halo_node *child = model->first, *next = NULL; child; child = next) {
        next = child->next;
        halo_node_append(include, child);
    }
}

static void expand_include(includer *n, halo_node *include) {
    halo_robot *robot = n->robot;
    halo_path path;
    halo_node *root = NULL;
    if (++n->count > HALO_MAX_INCLUDES)
        halo_robot_refuse(robot, include, "is past the limit of %d includes", HALO_MAX_INCLUDES);
    else if (locate(include, &path))
        robot->status = open_included(n, include, path.text, &root);
    halo_node *model = robot->status == HALO_OK ? halo_node_find(root, "model") : NULL;
    if (model)
        become_model(include, root, model);
}

static void expand(includer *n, halo_node *holder, int depth) {
    halo_robot *robot = n->robot;
    if (depth > HALO_XML_MAX_DEPTH)
        halo_robot_refuse(robot, holder, "lies within more than %d models; do they include one another?",
                          HALO_XML_MAX_DEPTH);
    for (halo_node *node = holder->first; node && robot->status == HALO_OK; node = node->next) {
        if (strcmp(node->key, "include") == 0)
            expand_include(n, node);
        if (strcmp(node->key, "model") == 0 || strcmp(node->key, "world") == 0)
            expand(n, node, depth + 1);
    }
}

void halo_robot_expand_includes(halo_robot *robot, halo_node *root) { expand(&(includer){.robot = robot}, root, 0); }
