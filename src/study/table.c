#include "study/table.h"

#include "study/html.h"

/* In characters: UTF-8's continuation bytes do not count. */
static int width_of(const char *text) {
    int width = 0;
    for (; *text; text++)
        width += (*text & 0xC0) != 0x80;
    return width;
}

static int wider(int width, const char *text) { return width_of(text) > width ? width_of(text) : width; }

void halo_table_write_text(const halo_table *table, halo_text *text) {
    int value_width[HALO_TABLE_COLUMNS] = {0}, interval_width[HALO_TABLE_COLUMNS] = {0};
    for (int row = 0; row < table->rows; row++)
        for (int column = 0; column < table->columns; column++) {
            value_width[column] = wider(value_width[column], table->cells[row][column].value);
            interval_width[column] = wider(interval_width[column], table->cells[row][column].interval);
        }
    for (int row = 0; row < table->rows; row++) {
        int gap = 0; /* spaces owed, which a line's end does not get */
        for (int column = 0; column < table->columns; column++) {
            const halo_cell *cell = &table->cells[row][column];
            const int padding = value_width[column] - width_of(cell->value);
            const bool label = column < table->label_columns;
            halo_text_printf(text, "%*s%s%s%s", gap + (label ? 0 : padding), "", cell->value,
                             *cell->interval ? " " : "", cell->interval);
            gap = (label ? padding : 0) + interval_width[column] - width_of(cell->interval) + (*cell->interval ? 2 : 3);
        }
        halo_text_add(text, "\n");
    }
}

static void write_cell(const halo_cell *cell, bool heading, bool label, halo_text *html) {
    const char *tag = heading ? "th" : "td";
    halo_text_printf(html, "<%s class=\"%s%s\">", tag, label ? "label" : "number", cell->best ? " best" : "");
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
