#include "progress.h"

#include "command.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"
#define REDRAW_PERIOD 0.2 /* s */

static volatile sig_atomic_t stop_asked;

static void ask_to_stop(int signal_number) { stop_asked = signal_number; }

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void draw(const halo_progress *progress) {
    static const char full[] = "========================";
    const int width = sizeof full - 1;
    char left[32] = "";
    if (progress->seconds_left >= 0) {
        const double seconds = ceil(progress->seconds_left);
        snprintf(left, sizeof left, "  %.0f:%02.0f left", floor(seconds / 60), fmod(seconds, 60));
    }
    fprintf(stderr, ERASE_LINE "[%-*.*s] %3.0f%%%s  %.30s", width, (int)(progress->done * width), full,
            floor(100 * progress->done), left, progress->activity);
}

static bool report_progress(const halo_progress *progress, void *user) {
    cli_progress *line = user;
    if (line->terminal && now() - line->drawn_at >= REDRAW_PERIOD) {
        draw(progress);
        line->drawn = true;
        line->drawn_at = now();
    }
    return !stop_asked;
}

static void report_note(const char *text, void *user) {
    cli_progress_erase(user);
    cli_print_note(text, NULL);
}

void cli_progress_erase(cli_progress *line) {
    if (line->drawn)
        fputs(ERASE_LINE, stderr);
    line->drawn = false;
}

void cli_progress_attach(cli_progress *line, halo_run_options *options) {
    *line = (cli_progress){.terminal = isatty(STDERR_FILENO), .drawn_at = now()};
    options->progress = report_progress;
    options->note = report_note;
    options->user = line;
    const struct sigaction action = {.sa_handler = ask_to_stop, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}
