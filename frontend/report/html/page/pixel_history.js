// Pixel history. emu/probe/video has worked out every pixel's facts and put them in words; this looks them up.

const SCREEN = {columns: 240, rows: 160};

/** @returns {Point} */
function chosenPixel() {
    const [x = SCREEN.columns / 2, y = SCREEN.rows / 2] = routeNumbers("pixel");
    return {x: Math.min(x, SCREEN.columns - 1), y: Math.min(y, SCREEN.rows - 1)};
}

/**
 * @param {PixelData} data
 * @returns {Promise<(pixel: Point) => PixelFact[]>}
 */
async function pixelLookUp(data) {
    const slots = await Promise.all(
        data.slots.map(async slot => ({
            facts: await STORE.json(slot.facts),
            numbers: slot.numbers === null ? null : await STORE.halfwords(slot.numbers),
        })),
    );
    return ({x, y}) =>
        slots.map(slot => slot.facts[slot.numbers?.[y * SCREEN.columns + x] ?? 0]).filter(fact => !!fact);
}

/**
 * @param {PixelData} data
 * @param {PixelFact} fact
 */
function factRow(data, [title, text, index]) {
    const write = index === null ? null : data.writes[index];
    const writer = write
        ? [`Written in frame ${write[1]}, line ${write[2]}, by `, el("span.code", data.writers[write[0]])]
        : index !== null && "Never written";
    return [el("b", title), el("div", text), writer && el(".faint", writer)];
}

/**
 * The pixels around one, enlarged, with that one framed.
 * @param {HTMLImageElement} picture
 * @param {Point} pixel
 */
function magnifier(picture, {x, y}) {
    const REACH = 4,
        SIDE = 2 * REACH + 1;
    const canvas = el("canvas.pixels", {
        width: SIDE,
        height: SIDE,
        role: "img",
        ariaLabel: "The pixels around it",
    });
    const pen = /** @type {Pen} */ (canvas.getContext("2d"));
    pen.drawImage(picture, REACH - x, REACH - y);
    const [red, green, blue] = pen.getImageData(REACH, REACH, 1, 1).data.map(channel => channel >> 3);
    return el(
        ".row",
        el(".magnifier", canvas),
        el(
            ".stack.close",
            el("h3", `Pixel ${x}, ${y}`),
            el("span", colourText(red | (green << 5) | (blue << 10))),
        ),
    );
}

/**
 * @param {Run} run
 * @param {number} frame
 * @param {Shot} shot
 */
function pixelHistoryView(run, frame, shot) {
    /** @type {HTMLImageElement} */
    const picture = pixelPicker(shot, frame, ({x, y}) => navigate({pixel: `${x},${y}`}, {from: picture}));
    const ring = el("i.ring");
    onRoute(ring, ["pixel"], () => {
        const {x, y} = chosenPixel();
        Object.assign(ring.style, {
            left: cssShare(x + 0.5, SCREEN.columns),
            top: cssShare(y + 0.5, SCREEN.rows),
        });
    });
    const history = later(async () => {
        const data = await STORE.json(shot.pixels),
            factsOf = await pixelLookUp(data);
        await picture.decode();
        return routed(["pixel"], () => {
            const pixel = chosenPixel(),
                rows = factsOf(pixel).map(fact => factRow(data, fact));
            return [
                magnifier(picture, pixel),
                rows.length ? facts(rows) : note("The run ended before this pixel was drawn."),
                note(
                    "Each part is as it was when the PPU read it. For the exact cycles and bytes, open the debugger at ",
                    el("code", `--at ${frame + 1}:${VISIBLE_LINES}:0`),
                    " and type ",
                    el("code", `pixel ${pixel.x}, ${pixel.y}`),
                    ".",
                ),
            ];
        });
    });
    return el(
        ".history",
        el(
            ".stack.close",
            el(".overlaid", picture, ring),
            note("Click a pixel, or move to it with the arrow keys and press Enter."),
        ),
        history,
    );
}
