// A medium's waveform or rows, with its beats, and with markers and loop points that can be dragged.

const TIMELINE = {height: 96, top: 14, snap: 5, keySteps: 200, longStride: 10, mostStacked: 3, mostNames: 32};

/** The last that was fetched of each, which is shown while a newer one is on its way. @type {Map<string, {version: number, timeline: Timeline | null}>} */
const timelines = new Map();

/** Between a medium's positions, shares of its length, and the way that a sheet writes them. */
class Axis {
    /** @param {Timeline} timeline */
    constructor(timeline) {
        this.timeline = timeline;
        this.isSong = timeline.kind === "song";
        /** A song's positions leave room for this many rows in each order. */
        this.stride = timeline.length / (timeline.rows.length || 1);
        this.starts = timeline.rows.map((_, order) => sum(timeline.rows.slice(0, order), rows => rows));
        /** In rows, or in milliseconds. */
        this.length = this.isSong
            ? sum(timeline.rows, rows => rows)
            : (1000 * timeline.length) / timeline.hertz;
    }

    /** @param {number} position */
    ofPosition(position) {
        if (!this.isSong) return (1000 * position) / this.timeline.hertz;
        return (this.starts[Math.floor(position / this.stride)] ?? this.length) + (position % this.stride);
    }

    /** NaN for a song's effect, which is not one place. @param {string} text */
    ofText(text) {
        if (!this.isSong) return millisecondsOf(text);
        const [order, row] = text.split(":").map(Number);
        return this.ofPosition(order * this.stride + row);
    }

    /** @param {number} at */
    text(at) {
        if (!this.isSong) return timeText(Number(clamp(at, 0, Math.floor(this.length - 0.02)).toFixed(2)));
        const row = clamp(Math.round(at), 0, this.length - 1),
            order = this.starts.findLastIndex(start => start <= row);
        return `${order}:${row - this.starts[order]}`;
    }

    /** The nearest beat if there is one within `reach`, and otherwise a whole row or millisecond. @param {number} at @param {number} reach */
    snap(at, reach) {
        const beats = this.timeline.marks
            .filter(([, kind]) => kind !== "marker")
            .map(([position]) => this.ofPosition(position));
        const near = beats
            .filter(beat => Math.abs(beat - at) <= reach)
            .sort((a, b) => Math.abs(a - at) - Math.abs(b - at));
        return near.at(0) ?? Math.round(at);
    }
}

/** @param {Pen} pen @param {number} width @param {Axis} axis */
function drawScale(pen, width, axis) {
    const step = roundStep(((axis.isSong ? axis.starts.length : axis.length) * 60) / width);
    for (let each = 0; each < (axis.isSong ? axis.starts.length : axis.length); each += step) {
        const x = ((axis.isSong ? axis.starts[each] : each) * width) / axis.length;
        drawUpright(pen, "faint", x, 0, TIMELINE.top);
        drawText(
            pen,
            axis.isSong ? `${each}:0` : each >= 1000 ? `${each / 1000}s` : `${each}ms`,
            x + 3,
            TIMELINE.top / 2,
            "left",
        );
    }
}

/** @param {Axis} axis @param {[number, number] | undefined} loop */
function timelinePlot(axis, loop) {
    const {height, top} = TIMELINE,
        {marks, peaks} = axis.timeline,
        tall = height - top;
    return plot(axis.isSong ? "The song's orders and bars" : "The waveform", height, (pen, width) => {
        const scale = width / axis.length;
        drawBox(pen, "sunk", 0, top, width, tall);
        axis.starts.forEach((start, order) =>
            drawBox(
                pen,
                "program",
                start * scale,
                top + tall / 4,
                axis.timeline.rows[order] * scale - 1,
                tall / 2,
                order % 2 ? 0.55 : 0.35,
            ),
        );
        if (loop) drawBox(pen, "mixer", loop[0] * scale, top, (loop[1] - loop[0]) * scale, tall, 0.18);
        /** @type {[number, number][][]} */
        const strokes = peaks.map((peak, index) =>
            [-1, 1].map(way => [(index * width) / peaks.length, top + (tall / 2) * (1 + (way * peak) / 255)]),
        );
        drawPaths(pen, "program", strokes, {width: Math.max(width / peaks.length, 1)});
        for (const [kind, colourName, length] of /** @type {const} */ ([
            ["beat", "faint", 6],
            ["bar", "faint", 14],
            ["marker", "warning-mark", tall],
        ])) {
            const xs = marks
                .filter(mark => mark[1] === kind)
                .map(([position]) => Math.floor(axis.ofPosition(position) * scale) + 0.5);
            if (kind === "marker" || xs.length < width / 3)
                drawPaths(
                    pen,
                    colourName,
                    xs.map(x => [
                        [x, height - length],
                        [x, height],
                    ]),
                );
        }
        for (const [position, , name] of marks
            .filter(([, kind]) => kind === "marker")
            .slice(0, TIMELINE.mostNames))
            drawText(pen, name, axis.ofPosition(position) * scale + 5, top + 8, "left", "warning");
        drawScale(pen, width, axis);
    });
}

/**
 * A flag that is dragged, or moved with the arrow keys. It snaps to beats unless Shift is held.
 * @param {string} id @param {string} kind @param {string} label @param {Axis} axis @param {number} at @param {(at: number) => void} commit
 */
function handle(id, kind, label, axis, at, commit) {
    const node = el(
        "span",
        {
            className: `handle ${kind}`,
            role: "slider",
            tabIndex: 0,
            ariaLabel: label,
            ariaValueMin: "0",
            ariaValueMax: String(axis.length),
        },
        el("span", label),
    );
    let shown = at;
    /** @param {number} to */
    function show(to) {
        shown = clamp(to, 0, axis.length);
        Object.assign(node, {
            ariaValueNow: String(shown),
            ariaValueText: axis.text(shown),
            title: axis.text(shown),
        });
        node.style.left = cssShare(shown, axis.length);
        node.classList.toggle("flipped", shown > axis.length * 0.8);
    }
    node.onpointerdown = down => {
        const perPixel = axis.length / (node.parentElement?.clientWidth ?? 1),
            began = shown;
        node.setPointerCapture(down.pointerId);
        node.onpointermove = move =>
            show(
                axis.snap(
                    began + (move.clientX - down.clientX) * perPixel,
                    move.shiftKey ? 0 : TIMELINE.snap * perPixel,
                ),
            );
        node.onlostpointercapture = () => {
            node.onpointermove = null;
            if (shown !== began) commit(shown);
        };
    };
    node.onkeydown = event => {
        const way = {ArrowLeft: -1, ArrowRight: 1}[event.key],
            step = axis.isSong ? 1 : roundStep(axis.length / TIMELINE.keySteps);
        if (!way) return;
        event.preventDefault();
        show(Math.round(shown) + way * step * (event.shiftKey ? TIMELINE.longStride : 1));
        commit(shown);
    };
    show(at);
    return identified(node, id);
}

/** @param {Place} medium @param {Field[]} fields @param {Axis} axis */
function loopView(medium, fields, axis) {
    const ends = fields
        .filter(field => field.type === "spot")
        .map(field => keyPlace(medium, field.key, fields));
    const texts = ends.map(end => asText(valueAt(end))),
        isSet = texts.some(Boolean),
        {length, loopLength} = axis.timeline;
    /** @type {[number, number]} */
    const span = [
        texts[0] ? axis.ofText(texts[0]) : isSet || !loopLength ? 0 : axis.ofPosition(length - loopLength),
        texts[1] ? axis.ofText(texts[1]) : axis.length,
    ];
    /** A loop from the sheet replaces the file's own, so the end that stays is written too. @param {number} moved @param {number} to */
    function moveEnd(moved, to) {
        enqueue(() =>
            saveChange(roots =>
                span.with(moved, to).forEach((at, index) => {
                    if (index === moved || !isSet)
                        ends[index].write(
                            roots,
                            at === (index ? axis.length : 0) && (index || !loopLength)
                                ? undefined
                                : axis.text(at),
                        );
                }),
            ),
        );
    }
    const handles = ends.map((end, index) =>
        handle(`${end.id}:handle`, "loop", index ? "Loop end" : "Loop start", axis, span[index], at =>
            moveEnd(index, at),
        ),
    );
    return {handles, span: isSet || loopLength ? span : undefined};
}

/** @param {Entry} entry @param {number} index @param {Place} medium @param {Timeline} timeline */
function timelineContent(entry, index, medium, timeline) {
    const axis = new Axis(timeline),
        fields = editor.schema.media[timeline.kind],
        markers = optionalPlace(keyPlace(medium, "markers", fields));
    const loop = loopView(medium, fields, axis),
        canvas = timelinePlot(axis, loop.span),
        playhead = el("i.playhead", {hidden: true});
    const flags = markersOf(valueAt(markers)).map(([spot, text], number, all) => {
        if (isNaN(axis.ofText(spot))) return null;
        const flag = handle(`${markers.id}/${number}:handle`, "marker", text, axis, axis.ofText(spot), at =>
            setValue(markerPlace(markers, number, 0), axis.text(at)),
        );
        flag.style.setProperty(
            "--stacked",
            String(Math.min(number - all.findIndex(([each]) => each === spot), TIMELINE.mostStacked)),
        );
        return flag;
    });
    canvas.ondblclick = event => {
        const {x, width} = pointerIn(canvas, event);
        addMarker(
            markers,
            axis.text(axis.snap((x * axis.length) / width, (TIMELINE.snap * axis.length) / width)),
        );
    };
    whilePlaying(engine => {
        const run = engine?.runs.findLast(each => each.name === entry.name && each.medium === index + 1);
        playhead.hidden = !run;
        if (run) playhead.style.left = cssShare(axis.ofPosition(run.position), axis.length);
    });
    return [el(".timeline", canvas, playhead, loop.handles, flags), markerList(markers, axis)];
}

/** @param {Entry} entry @param {number} index @param {Place} medium */
function timelineView(entry, index, medium) {
    const id = `${medium.id} ${asText(asMap(valueAt(medium), editor.schema.media.sample).file)}`,
        {version} = editor.state.bank,
        known = timelines.get(id);
    if (known?.version !== version) {
        timelines.set(id, {version, timeline: known?.timeline ?? null});
        const fetched = ask("timeline", {cue: entry.name, index})
            .then(
                timeline => timelines.set(id, {version, timeline}),
                () => {},
            )
            .then(redraw)
            .finally(() => pendingViews.delete(fetched));
        pendingViews.add(fetched);
    }
    return !!known?.timeline?.length && timelineContent(entry, index, medium, known.timeline);
}
