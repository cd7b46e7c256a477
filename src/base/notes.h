/* Sentences for the user that are not errors: what was assumed, changed or flagged. */
#ifndef HALO_BASE_NOTES_H
#define HALO_BASE_NOTES_H

enum { HALO_MAX_NOTES = 32 };

typedef struct {
    int count;
    char text[HALO_MAX_NOTES][400];
} halo_notes;

/* A note that is already there is not repeated. */
void halo_note(halo_notes *notes, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* The same, after the file's name, and in plain ASCII since it may quote the file. `notes` may be NULL. */
void halo_note_file(halo_notes *notes, const char *path, const char *format, ...) __attribute__((format(printf, 3, 4)));

#endif
