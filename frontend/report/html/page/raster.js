// One frame: the raster map of who had the bus, a close-up of a few of its lines, and its picture.

const RASTER = {left: 34, right: 12, top: 20, row: 2, closeRows: 7, closeRow: 20};

const OWNER_TITLES = {
    program: "Main program",
    mixer: "Mixer",
    irq: "Interrupts",
    dma: "DMA",
    polling: "Polling",
    halted: "Halted",
};

// Each span is {start, end, owner, call}, in cycles from the frame's start.
function busSpans(bus) {
    const spans = [];
    for (let at = 0, start = 0; at < bus.spans.length; start += bus.spans[at], at += 3)
        spans.push({
            start,
            end: start + bus.spans[at],
            owner: bus.owners[bus.spans[at + 1]],
            call: bus.spans[at + 2],
        });
    return spans.filter(span => span.owner !== "none");
}

// Innermost first.
function callNames(bus, call) {
    const names = [];
    for (; call; call = bus.calls[call][1]) names.push(bus.calls[call][0]);
    return names;
}

const isIdle = span => span.owner === "halted" || span.owner === "polling";
const rasterX = (cycle, width) => RASTER.left + (cycle * (width - RASTER.left - RASTER.right)) / LINE_CYCLES;

// Calls `draw(span, row, x, width)` for each span's part in each row of a band.
function eachPiece(spans, band, width, draw) {
    for (const span of spans) {
        const last = Math.min(Math.ceil(span.end / LINE_CYCLES), band.first + band.rows);
        for (let row = Math.max(Math.floor(span.start / LINE_CYCLES), band.first); row < last; row++) {
            const [from, to] = [span.start, span.end].map(at =>
                rasterX(clamp(at - row * LINE_CYCLES, 0, LINE_CYCLES), width),
            );
            draw(
                span,
                row - band.first,
                Math.round(from),
                Math.max(Math.round(to) - Math.round(from), to - from < 1 && span.owner === "dma"),
            );
        }
    }
}

// A band is {first, rows, height, gap}: some rows, and their size on a canvas.
function drawBand(pen, width, frame, band) {
    const colours = Object.fromEntries(Object.keys(OWNER_TITLES).map(owner => [owner, colour(owner)]));
    eachPiece(frame.spans, band, width, (span, row, x, pixels) => {
        pen.fillStyle = colours[span.owner];
        pen.globalAlpha = frame.lit && !frame.lit.has(span.call) && !isIdle(span) ? 0.2 : 1;
        pen.fillRect(x, RASTER.top + row * band.height, pixels, band.height - band.gap);
    });
    pen.globalAlpha = 1;
    const edge = rasterX(HBLANK_CYCLE, width),
        ticks = width > 500 ? [0, 200, 400, 600, 800] : [0, 400, 800];
    for (const cycle of ticks)
        drawText(pen, cycle || "cycle 0", rasterX(cycle, width), 8, cycle ? "center" : "left");
    drawUpright(pen, "ink", edge, 2, RASTER.top + band.rows * band.height, {dash: [3, 3]});
    drawText(pen, width > 560 ? `H-blank, from ${HBLANK_CYCLE}` : "H-blank", edge + 5, 8, "left", "ink");
}

function drawMoment(pen, width, {moment, tone}, band, radius) {
    const row = moment && rowOfLine(moment.line) - band.first;
    if (!moment || row < 0 || row >= band.rows) return;
    const x = rasterX(moment.cycle, width),
        y = RASTER.top + row * band.height + (band.height - band.gap) / 2;
    pen.setLineDash([]);
    for (const [name, thickness] of [
        ["card", 5],
        [tone ?? "ink", 2.5],
    ]) {
        pen.strokeStyle = colour(name);
        pen.lineWidth = thickness;
        pen.beginPath();
        pen.arc(x, y, radius, 0, 2 * Math.PI);
        pen.stroke();
    }
}

function drawMap(pen, width, frame, band) {
    const yOf = row => RASTER.top + row * band.height,
        right = width - RASTER.right;
    drawBand(pen, width, frame, band);
    for (const line of [160, 200, 0, 40, 80, 120, 159])
        drawText(pen, line, RASTER.left - 8, yOf(rowOfLine(line)) + 1, "right");
    drawLevel(pen, "ink", yOf(VBLANK_LINES), RASTER.left - 4, right, {dash: [3, 3]});
    pen.save();
    pen.rotate(-Math.PI / 2);
    drawText(pen, "V-blank", -yOf(20), 14, "center", "ink");
    pen.restore();
    drawBox(pen, "link", RASTER.left - 5, yOf(frame.close.first), 3, frame.close.rows * band.height);
    drawMoment(pen, width, frame, band, 9);
}

function drawCloseUp(pen, width, frame, band) {
    const middleOf = row => RASTER.top + (row + 0.5) * band.height;
    drawBand(pen, width, frame, band);
    for (let row = 0; row < band.rows; row++)
        drawText(pen, lineOfRow(band.first + row), RASTER.left - 8, middleOf(row), "right");
    eachPiece(frame.spans, band, width, (span, row, x, pixels) => {
        const name = span.owner === "halted" ? "halted" : (frame.bus.calls[span.call][0] ?? "");
        const dimmed = isIdle(span) || (frame.lit && !frame.lit.has(span.call));
        if (pixels > 3)
            drawBox(pen, "card", x, RASTER.top + row * band.height, x > RASTER.left, band.height, 0.5);
        if (pen.measureText(name).width + 6 < pixels)
            drawText(
                pen,
                name,
                x + 4,
                middleOf(row),
                "left",
                dimmed ? "faint" : span.owner === "dma" ? "card" : "label",
            );
    });
    drawMoment(pen, width, frame, band, 6);
}

function placeIn(canvas, event, band) {
    const {x, y, width} = pointerIn(canvas, event),
        row = Math.floor((y - RASTER.top) / band.height);
    const cycle = Math.floor(((x - RASTER.left) * LINE_CYCLES) / (width - RASTER.left - RASTER.right));
    return row >= 0 && row < band.rows && cycle >= 0 && cycle < LINE_CYCLES && {row: band.first + row, cycle};
}

function spanTip(frame, {row, cycle}) {
    const SHOWN_CALLS = 6;
    const at = row * LINE_CYCLES + cycle,
        span = frame.spans.find(each => each.start <= at && at < each.end);
    return (
        span &&
        el(
            ".stack.close",
            el("b", `Line ${lineOfRow(row)}, cycle ${cycle}`),
            key(span.owner, `${OWNER_TITLES[span.owner]}, for ${counted(span.end - span.start, "cycle")}`),
            callList(
                callNames(frame.bus, span.call)
                    .slice(0, SHOWN_CALLS)
                    .map(name => ({function: name})),
            ),
        )
    );
}

function bandPlot(label, frame, band, draw) {
    const canvas = plot(label, RASTER.top + band.rows * band.height + 8, (pen, width) =>
        draw(pen, width, frame, band),
    );
    const start = () => {
        const row = frame.moment ? clamp(rowOfLine(frame.moment.line) - band.first, 0, band.rows - 1) : 0;
        return {
            x: rasterX(frame.moment ? frame.moment.cycle : 0, canvas.clientWidth) + 1,
            y: RASTER.top + (row + 0.5) * band.height,
        };
    };
    return withTip(
        canvas,
        event => {
            const place = placeIn(canvas, event, band);
            return place && spanTip(frame, place);
        },
        steppingCursor(canvas, {x: 2, y: band.height}, start, {...RASTER, bottom: 8}),
    );
}

function ownerTotals(spans) {
    return el(
        ".owners",
        Object.entries(OWNER_TITLES).map(([owner, title]) => {
            const cycles = sum(spans, span => (span.owner === owner ? span.end - span.start : 0));
            return (
                cycles > 0 && [
                    key(owner, title),
                    el("span.number", hinted(share(cycles), counted(cycles, "cycle"))),
                ]
            );
        }),
    );
}

// `focus` may have a `moment` and its `tone`, and a `culprit`. `list(frame, redraw)` makes the list of functions.
function rasterView(bus, number, focus, list, screen) {
    const all = {first: 0, rows: LINES, height: RASTER.row, gap: 0};
    const close = {first: 0, rows: RASTER.closeRows, height: RASTER.closeRow, gap: 2};
    const frame = {...focus, bus, spans: busSpans(bus), close};
    const map = bandPlot(`Who had the bus in frame ${number}`, frame, all, drawMap);
    const closeUp = bandPlot("A close-up of a few lines", frame, close, drawCloseUp);
    const redraw = () => [map, closeUp].forEach(canvas => canvas.redraw());
    function closeIn(first) {
        close.first = clamp(first, 0, LINES - close.rows);
        redraw();
    }
    const centre = row => closeIn(row - Math.floor(close.rows / 2));
    map.style.cursor = "zoom-in";
    onChoose(map, event => placeIn(map, event, all) && centre(placeIn(map, event, all).row));
    centre(
        focus.moment
            ? rowOfLine(focus.moment.line)
            : Math.floor((frame.spans[0]?.start ?? 0) / LINE_CYCLES) + 3,
    );
    const beside = el(".beside", el(".shares", ownerTotals(frame.spans), list(frame, redraw)), screen);
    return el(
        ".stack.close",
        el(".frame", map, beside),
        closeUp,
        note(
            `Frame ${number}, a row for each line; percentages are of the frame. `,
            focus.moment && "The ring marks the moment. ",
            "Click the map to move the close-up, a function to pick it out, or the picture for a pixel's history.",
        ),
    );
}
