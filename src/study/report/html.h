/* The frame and style of a self-contained page, and safe text within it. */
#ifndef HALO_STUDY_REPORT_HTML_H
#define HALO_STUDY_REPORT_HTML_H

#include "base/text.h"

/* The page may load nothing and run nothing. */
void halo_html_begin(halo_text *html, const char *title);
void halo_html_end(halo_text *html);

/* Escaped, so that it is safe between tags and inside a quoted attribute. */
void halo_html_text(halo_text *html, const char *text);
/* <tag>text</tag>, escaped. */
void halo_html_element(halo_text *html, const char *tag, const char *text);

#endif
