/* What the library is and holds: its version, its stock items and its kernels. */
#include "base/status.h"
#include "io/stock.h"
#include "math/isa.h"
#include "sim/controllers/classical.h"
#include "study/train/train.h"

#include <stdio.h>
#include <string.h>

const char *halo_version(void) { return HALO_VERSION; }

static bool describe(halo_stock_item *item, const char *kind, const char *name, const char *description) {
    item->kind = kind;
    snprintf(item->name, sizeof item->name, "%s", name);
    snprintf(item->description, sizeof item->description, "%s", description);
    return true;
}

bool halo_stock_at(int index, halo_stock_item *item) {
    int position = halo_stock_file_count();
    if (index < position)
        return index >= 0 && halo_stock_file_at(index, item);
    for (int i = 0; halo_classical_at(i); i++)
        if (position++ == index)
            return describe(item, "controller", halo_classical_at(i)->name, halo_classical_at(i)->description);
    for (int i = 0; halo_method_at(i); i++)
        if (position++ == index)
            return describe(item, "method", halo_method_at(i)->name, halo_method_at(i)->description);
    return false;
}

const char *halo_instruction_set(void) { return halo_isa_name(halo_isa_active()); }

halo_status halo_instruction_set_limit(const char *name, halo_message *message) {
    for (halo_isa isa = HALO_ISA_PORTABLE; isa <= HALO_ISA_AVX512; isa++)
        if (strcmp(name, halo_isa_name(isa)) == 0) {
            halo_isa_limit(isa);
            return HALO_OK;
        }
    return halo_refuse(message, "\"%s\" is not an instruction set; give avx512, avx2 or portable", name);
}
