#include "study/report/table.h"

#include "study/report/html.h"

#include <string.h>

enum { COLUMN_GAP = 3 };

void halo_cell_set_text(halo_cell *cell, const char *text) {
    size_t length = strnlen(text, sizeof cell->value - 1);
    while (length > 0 && (text[length] & 0xC0) == 0x80) /* never part of a UTF-8 character */
        length--;
    memcpy(cell->value, text, length);
    cell->value[length] = '\0';
}

/* In characters: UTF-8's continuation bytes do not count. */
static int width_of(const char *text) {
    int width = 0;
    for (; *text; text++)
        width += (*text & 0xC0) != 0x80;
    return width;
}

static int wider(int width, const char *text) { return width_of(text) > width ? width_of(text) : width; }

/* Words and headings start at their column's left; numbers are aligned at their right. */
void halo_table_write_text(const halo_table *table, halo_text *text) {
    int value_width[HALO_TABLE_COLUMNS] = {0}, width[HALO_TABLE_COLUMNS] = {0};
    for (int column = 0; column < table->columns; column++) {
        int interval_width = 0;
        for (int row = 1; row < table->rows; row++) {
            value_width[column] = wider(value_width[column], table->cells[row][column].value);
            interval_width = wider(interval_width, table->cells[row][column].interval);
        }
        width[column] =
            wider(value_width[column] + (interval_width ? 1 + interval_width : 0), table->cells[0][column].value);
    }
    for (int row = 0; row < table->rows; row++) {
        int gap = 0; /* spaces owed, which a line's end does not get */
        for (int column = 0; column < table->columns; column++) {
            const halo_cell *cell = &table->cells[row][column];
            const int indent =
                row == 0 || column < table->label_columns ? 0 : value_width[column] - width_of(cell->value);
            const char *space = *cell->interval ? " " : "";
            halo_text_printf(text, "%*s%s%s%s", gap + indent, "", cell->value, space, cell->interval);
            gap = COLUMN_GAP + width[column] - indent - width_of(cell->value) - width_of(space) -
                  width_of(cell->interval);
        }
        halo_text_add(text, "\n");
    }
}

static void write_cell(const halo_cell *cell, bool heading, bool label, halo_text *html) {
    const char *tag = heading ? "th" : "td";
    halo_text_printf(html, "<%s class=\"%s%s\">", tag, label ? "label" : "number",
                     cell->best     ? " best"
                     : cell->quoted ? " quoted"
                                    : "");
    halo_html_text(html, cell->value);
    if (!heading && !label) {
        halo_text_add(html, " ");
        halo_html_element(html, "small", cell->interval);
    }
    halo_text_printf(html, "</%s>", tag);
}

void halo_table_write_html(const halo_table *table, halo_text *html) {
    halo_text_add(html, "<div class=\"scroll\"><table>\n");
    for (int row = 0; row < table->rows; row++) {
        halo_text_add(html, "<tr>");
        for (int column = 0; column < table->columns; column++)
            write_cell(&table->cells[row][column], row == 0, column < table->label_columns, html);
        halo_text_add(html, "</tr>\n");
    }
    halo_text_add(html, "</table></div>\n");
}
