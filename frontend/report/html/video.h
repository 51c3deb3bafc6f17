// The page's data about a drawn frame's video state, and about the history of its pixels.
#pragma once

#include "frontend/report/html/store.h"

#include "emu/probe/video/history.h"

// page/report.d.ts describes these as VideoState and PixelData. `ppu` is the console's as the frame ends.
json_t *video_state_json(Store *store, const Ppu *ppu, const DrawnFrame *frame);
json_t *pixel_data_json(Store *store, const DrawnFrame *frame, const Functions *functions);
