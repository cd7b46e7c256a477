#include "study/report/html.h"

#include <string.h>

static const char page_style[] =
    ":root{color-scheme:light dark;--paper:#fff;--ink:#16232e;--soft:#566572;--rule:#dfe5ea;--wash:#f3f6f8;"
    "--good:#17794d;--caution:#b45f06}\n"
    "@media screen and (prefers-color-scheme:dark){:root{--paper:#11181f;--ink:#e4ebf0;--soft:#9aa9b5;--rule:#2a3641;"
    "--wash:#19232c;--good:#4cc38a;--caution:#f0a545}}\n"
    "*{box-sizing:border-box}\n"
    "body{margin:0;background:var(--paper);color:var(--ink);font:16px/1.5 system-ui,'Segoe UI',Helvetica,sans-serif}\n"
    "main{max-width:1060px;margin:auto;padding:clamp(16px,4vw,40px);overflow-wrap:break-word}\n"
    "h1{font-size:clamp(24px,5vw,32px);line-height:1.2;margin:0}\n"
    "h2{font-size:20px;margin:44px 0 8px;padding-top:14px;border-top:1px solid var(--rule);break-after:avoid}\n"
    "p{margin:8px 0}.aside{color:var(--soft);font-size:14px}\n"
    ".verdict{margin:22px 0;padding:14px 20px;background:var(--wash);border-left:4px solid var(--good)}\n"
    ".verdict.caution{border-color:var(--caution)}.verdict p{font-size:19px;font-weight:600;margin:0}\n"
    "ul{margin:8px 0 0;padding-left:20px}li{margin:4px 0}li::marker{color:var(--soft)}\n"
    "li.caution::marker{content:'\\25B2\\A0\\A0';font-size:11px;color:var(--caution)}\n"
    ".scroll{overflow-x:auto}table{border-collapse:collapse;min-width:min(100%,520px);font-size:15px}\n"
    "th,td{padding:5px 24px 5px 0;border-bottom:1px solid var(--rule);text-align:left;vertical-align:baseline}\n"
    "th{border-color:var(--soft)}.number{font-variant-numeric:tabular-nums;min-width:11em}td.number{white-space:nowrap}"
    "\n"
    ".best{font-weight:700}small{color:var(--soft);font-size:12px;font-weight:400}\n"
    ".quoted{color:var(--soft);font-style:italic;font-weight:400}a{color:inherit}\n"
    ".compact .number{min-width:0}.compact th{vertical-align:bottom}.compact td.label{white-space:nowrap}"
    ".compact :has(+.quoted){padding-right:10px}\n"
    "dl{display:grid;grid-template-columns:max-content minmax(0,1fr);gap:4px 20px;font-size:15px}\n"
    "dt{color:var(--soft)}dd{margin:0}summary{cursor:pointer}\n"
    "pre{background:var(--wash);padding:12px 16px;overflow-x:auto;font-size:13px}\n"
    "@media(max-width:700px){table,dl{font-size:13px}th,td{padding-right:10px}.number{min-width:0}"
    "td small{display:block;font-size:11px}.verdict{padding:12px 14px}.verdict p{font-size:17px}}\n";

/* For plot.c. The colours are Okabe and Ito's, which the colour-blind can tell apart. */
static const char plot_style[] =
    ".figures{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(100%,380px),1fr));gap:22px 24px;"
    "margin-top:16px}\n"
    ".figures.small{grid-template-columns:repeat(auto-fill,minmax(clamp(160px,22vw,220px),1fr));gap:10px 12px}\n"
    "figure{display:flex;flex-direction:column;margin:0;break-inside:avoid}"
    "figure>svg{width:100%;height:auto;margin-top:auto}\n"
    "figcaption{font-size:14px;font-weight:600}\n"
    ".legend{display:flex;flex-wrap:wrap;gap:0 14px;font-size:13px;font-weight:400}\n"
    ".legend svg{width:20px;height:12px;margin-right:5px;overflow:visible}\n"
    "text{font-size:12px;fill:var(--soft)}@media(max-width:480px){text{font-size:14px}}\n"
    "path{fill:none;stroke:currentColor;stroke-linejoin:round;stroke-linecap:round;vector-effect:non-scaling-stroke}\n"
    ".grid{color:var(--rule)}.line{stroke-width:1.6}.small .line{stroke-width:1}\n"
    ".dashed{stroke-width:1.2;stroke-dasharray:5 4}.faint{opacity:.3}.wall{stroke-width:4;opacity:.6}\n"
    ".dots{stroke-width:8}.disc{fill:currentColor;fill-opacity:.3;stroke:currentColor}\n"
    ".band{fill:currentColor;opacity:.18;stroke:none}\n"
    ".ink{color:var(--ink)}.soft{color:var(--soft)}.hazard{color:#d1344b}\n"
    ".c0{color:#0a78c2}.c1{color:#e69f00}.c2{color:#009e73}.c3{color:#cc79a7}.c4{color:#56b4e9}.c5{color:#d55e00}\n";

void halo_html_begin(halo_text *html, const char *title) {
    halo_text_add(html, "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
                        "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n"
                        "<meta http-equiv=\"Content-Security-Policy\" "
                        "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n");
    halo_html_element(html, "title", title);
    halo_text_printf(html, "\n<style>\n%s%s</style></head>\n<body><main>\n", page_style, plot_style);
}

void halo_html_end(halo_text *html) { halo_text_add(html, "</main></body></html>\n"); }

void halo_html_text(halo_text *html, const char *text) {
    while (*text) {
        const size_t plain = strcspn(text, "&<>\"'");
        halo_text_append(html, text, plain);
        text += plain;
        if (*text)
            halo_text_printf(html, "&#%d;", *text++);
    }
}

void halo_html_element(halo_text *html, const char *tag, const char *text) {
    halo_text_printf(html, "<%s>", tag);
    halo_html_text(html, text);
    halo_text_printf(html, "</%s>", tag);
}
