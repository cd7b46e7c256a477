/* What a scenario asks of a controller: how its episodes are flown, and by which figures they are judged. */
#ifndef HALO_SIM_TASK_H
#define HALO_SIM_TASK_H

#include "sim/episode.h"

/* How episodes' values become one. */
typedef enum {
    HALO_MEAN,
    HALO_SHARE, /* of episodes, each of which is 0 or 1 */
    HALO_LEAST,
    HALO_GREATEST,
    HALO_FIRST,    /* the first episode's, for a value that names something */
    HALO_CONDITION /* they do not: it is in episodes.csv alone */
} halo_aggregate;

/* One number of an episode's score. */
typedef struct {
    const char *key, *label;
    const char *unit; /* NULL for none */
    int decimals;     /* to print; 0 or more, or HALO_SIGNIFICANT */
    int better;       /* 1 if more is better, -1 if less is, 0 if neither */
    halo_aggregate aggregate;
    const char *part;                              /* such as "x": neighbours that share a key are one list */
    const char *column;                            /* in episodes.csv, if not the key */
    bool (*hidden)(const halo_scenario *scenario); /* from the printed table; may be NULL */
} halo_metric;

enum { HALO_SIGNIFICANT = -1, HALO_MAX_METRICS = 48 };

/* A trace's row starts with these columns. The task's own follow, then the commands that were held up to that time,
 * then the controller's signals. */
enum {
    HALO_TRACE_TIME,
    HALO_TRACE_POSITION,                        /* north, east, down */
    HALO_TRACE_EULER = HALO_TRACE_POSITION + 3, /* roll, pitch, yaw */
    HALO_TRACE_VELOCITY = HALO_TRACE_EULER + 3, /* u, v, w, p, q, r */
    HALO_TRACE_OWN = HALO_TRACE_VELOCITY + 6
};

/* One episode, a row for each physics step; for every second, third... step if it may last over 200,000. */
typedef struct {
    int rows, columns;
    int commands, signals; /* the first column of each */
    const char **names;    /* of the columns */
    double *values;
    halo_route route; /* without samples if the task has none */
    int sphere_count;
    halo_sphere spheres[HALO_MAX_SPHERES];
} halo_trace;

typedef struct halo_flight halo_flight;

typedef struct {
    /* Checks the keys against one another, and derives what all episodes share. See halo_scenario_refuse. */
    halo_status (*prepare)(halo_scenario *scenario, halo_message *message);
    /* Of a prepared scenario that does not say how many: fewer than HALO_RANDOM_EPISODES only if nothing is random. */
    int (*episodes)(const halo_scenario *scenario);

    int metric_count;
    const halo_metric *metrics;
    int headline;      /* the metric by which controllers are ranked */
    const char *tuned; /* the keys of those that tuning minimises, separated by commas; NULL for the headline */
    const char *pace;  /* the key of one that tuning must not lower, since going slowly would lower those; or NULL */
    unsigned endings;  /* a bit for each halo_ending that an episode can have */
    int column_count;
    const char *const *columns; /* the trace's, from HALO_TRACE_OWN */

    /* Episodes to fly together; NULL for one at a time. */
    int (*lanes)(const halo_scenario *scenario);
    /* Draws and starts the flight's episodes, and sets its `own` and `step_limit`. */
    halo_status (*begin)(halo_flight *flight, halo_message *message);
    /* The members that the task has; the others arrive as zero, but for `time`. */
    void (*measure)(halo_flight *flight, int episode, halo_measurement *measurement);
    /* One physics step of each episode still flying, under its commands; `steps` counts it already. Adds to the
     * episode's score, and completes that on setting its ending. */
    void (*step)(halo_flight *flight);
    /* Fills a row for the flight's first episode, from HALO_TRACE_POSITION to the end of the task's columns. */
    void (*trace)(const halo_flight *flight, double *row);
    /* Optional: copies that episode's route and spheres into the trace. */
    void (*keep)(const halo_flight *flight, halo_trace *trace, halo_arena *memory);
} halo_task;

enum { HALO_RANDOM_EPISODES = 50 };

/* Indexed by halo_task_id, and ending with NULL. */
extern const char *const halo_task_names[];

const halo_task *halo_task_of(const halo_scenario *scenario);

#endif
