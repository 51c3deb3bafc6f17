#include "ppu/glance.h"

#include "ppu/line.h"
#include "ppu/raster.h"

void ppu_glance(Ppu *ppu, unsigned first_line, uint16_t pixels[PPU_GLANCE_LINES * PPU_WIDTH]) {
    PpuRaster raster;
    ppu_raster_of_line(ppu, first_line, &raster);
    for (size_t i = 0; i < PPU_GLANCE_LINES; i++) {
        if (i)
            ppu_raster_of_later_line(ppu, raster.line + PPU_GLANCE_SPACING, &raster);
        ppu_preview_pixels(ppu, &raster, pixels + i * PPU_WIDTH);
    }
}
