// A chart with a bar for each frame, which the reader can zoom, and in which they can choose a frame.

/**
 * @typedef {{bottom: number, top: number, step: number, label: (value: number) => string}} ChartScale
 * @typedef {object} Chart
 * @property {string} name What its keys in the address start with: NAMEzoom and NAMEframe.
 * @property {string} label
 * @property {number[]} badness For each bucket. A column stands for the frame in which this is greatest.
 * @property {number[]} offsets Where that frame lies in its bucket.
 * @property {MarkedLane[]} lanes
 * @property {number} [firstChoice] The frame to show until the reader chooses one.
 * @property {(view: Buckets) => ChartScale} scale
 * @property {(pen: Pen, width: number, columns: ChartColumn[], yOf: (value: number) => number) => void} draw
 * @property {(range: Buckets, frame: number) => Part} tip
 */

/** A spike can be one pixel wide, so a click takes the worst bar within this many. */
const CLICK_REACH = 3;

/**
 * @param {Run} run
 * @param {number} frame
 */
const bucketOf = (run, frame) => Math.floor(frame / run.series.bucket_frames);

/**
 * The part of a view that was not skipped, or all of it if there is none.
 * @param {Run} run
 * @param {Buckets} view
 */
function measuredBuckets(run, view) {
    const first = Math.max(view.first, bucketOf(run, run.skip));
    return first < view.end ? {first, end: view.end} : view;
}

/**
 * @param {Pen} pen
 * @param {number} width
 * @param {{first: number, last: number}} frames
 * @param {ChartScale} scale
 * @param {(value: number) => number} yOf
 */
function drawChartAxes(pen, width, {first, last}, scale, yOf) {
    const right = width - CHART.right,
        bottom = CHART.top + CHART.height;
    for (let value = scale.bottom; value <= scale.top + scale.step / 100; value += scale.step) {
        drawLevel(pen, "rule", yOf(value), CHART.left, right);
        drawText(pen, scale.label(value), CHART.left - 5, yOf(value), "right");
    }
    const pixels = (right - CHART.left) / (last + 1 - first),
        step = roundStep(70 / pixels);
    for (let frame = Math.ceil(first / step) * step; frame <= last; frame += step) {
        const x = CHART.left + (frame + 0.5 - first) * pixels;
        drawUpright(pen, "faint", x, bottom, bottom + 4);
        drawText(
            pen,
            frame,
            Math.min(x, width - pen.measureText(String(frame)).width / 2),
            bottom + 13,
            "center",
        );
    }
}

class ChartView {
    /** The pixels between which the pointer is dragging. @type {{from: number, to: number} | null} */
    drag = null;
    lanesTop = CHART.top + CHART.height + CHART.axis;

    /**
     * @param {Run} run
     * @param {Chart} chart
     */
    constructor(run, chart) {
        this.run = run;
        this.chart = chart;
        this.buckets = chart.badness.length;
        this.canvas = plot(chart.label, this.lanesTop + chart.lanes.length * CHART.lane, (pen, width) =>
            this.draw(pen, width),
        );
        this.followDrags();
        this.canvas.addEventListener("keydown", event => this.zoomByKey(event));
        this.canvas.addEventListener("choose", event => {
            this.choose(pointerIn(this.canvas, /** @type {CustomEvent<Spot>} */ (event).detail), 0);
        });
        withTip(this.canvas, spot => this.tip(pointerIn(this.canvas, spot)), {
            start: () => this.cursorAt(this.centre(), 0),
            move: (from, across, down) => this.moveCursor(from, across, down),
        });
        onRoute(this.canvas, [`${chart.name}frame`], () => this.canvas.redraw());
        onRoute(this.canvas, [`${chart.name}zoom`], () => {
            this.canvas.redraw();
            restartCursor(this.canvas);
        });
    }

    /** @returns {Buckets} */
    get view() {
        const [first = 0, last = Infinity] = routeNumbers(`${this.chart.name}zoom`);
        const end = clamp(bucketOf(this.run, last) + 1, 1, this.buckets);
        return {first: clamp(bucketOf(this.run, first), 0, end - 1), end};
    }

    get columns() {
        return chartColumns(this.view, this.canvas.clientWidth);
    }

    /** The chosen frame, and perhaps a line and a cycle in it. */
    get choice() {
        const numbers = routeNumbers(`${this.chart.name}frame`),
            {firstChoice} = this.chart;
        return numbers[0] < this.run.frames ? numbers : firstChoice === undefined ? [] : [firstChoice];
    }

    /** @param {number} x */
    columnAt(x) {
        const columns = this.columns;
        return columns.findLast(each => each.x <= x) ?? columns[0];
    }

    /** @param {Buckets} range */
    worstFrameIn(range) {
        const {badness, offsets} = this.chart,
            measured = measuredBuckets(this.run, range);
        const bucket = badness.indexOf(peakIn(badness, measured), measured.first);
        return bucket * this.run.series.bucket_frames + offsets[bucket];
    }

    /** The bucket to zoom around: the chosen frame's if it is in view, or else the worst one. */
    centre() {
        const view = this.view,
            chosen = bucketOf(this.run, this.choice[0]);
        return chosen >= view.first && chosen < view.end
            ? chosen
            : bucketOf(this.run, this.worstFrameIn(view));
    }

    /**
     * @param {Pen} pen
     * @param {number} width
     */
    draw(pen, width) {
        const {run, chart, view, columns, drag} = this,
            scale = chart.scale(view);
        /** @param {number} value */
        const yOf = value =>
            CHART.top + CHART.height * clamp((scale.top - value) / (scale.top - scale.bottom), 0, 1);
        drawChartAxes(pen, width, framesIn(run, view), scale, yOf);
        const bucket = bucketOf(run, this.choice[0]),
            chosen = columns.find(each => each.first <= bucket && bucket < each.end);
        if (chosen) {
            const x = chosen.x + chosen.width / 2,
                y = CHART.top + CHART.height + 1;
            drawBox(pen, "ink", chosen.x - 2, CHART.top, chosen.width + 4, CHART.height, 0.15);
            drawPaths(
                pen,
                "ink",
                [
                    [
                        [x - 4, y + 6],
                        [x, y + 1],
                        [x + 4, y + 6],
                    ],
                ],
                {width: 2},
            );
        }
        chart.draw(pen, width, columns, yOf);
        drawSkipped(pen, run, columns);
        chart.lanes.forEach((lane, index) => drawLane(pen, width, lane, index, columns));
        if (drag) drawBox(pen, "link", drag.from, CHART.top, drag.to - drag.from, CHART.height, 0.25);
    }

    /** @param {Point} point */
    tip({x}) {
        const column = this.columnAt(x);
        return this.chart.tip(column, this.worstFrameIn(column));
    }

    /**
     * @param {number} bucket
     * @param {number} row 0 is the bars, and the lanes follow.
     */
    cursorAt(bucket, row) {
        const columns = this.columns,
            column = columns.findLast(each => each.first <= bucket) ?? columns[0];
        const y = row ? this.lanesTop + (row - 0.6) * CHART.lane : CHART.top + CHART.height / 2;
        return {x: column.x + column.width / 2, y};
    }

    /**
     * In a lane, the cursor goes from mark to mark.
     * @param {Point} from
     * @param {number} across
     * @param {number} down
     */
    moveCursor(from, across, down) {
        const {lanes} = this.chart,
            here = this.columnAt(from.x);
        const row = clamp(
            Math.max(Math.floor((from.y - this.lanesTop) / CHART.lane) + 1, 0) + Math.sign(down),
            0,
            lanes.length,
        );
        const stops = this.columns.filter(
            each => !row || lanes[row - 1].marked.subarray(each.first, each.end).includes(1),
        );
        const next = stops.findIndex(each => each.x >= here.x);
        const stop = stops[clamp((next < 0 ? stops.length - 1 : next) + across, 0, stops.length - 1)] ?? here;
        return this.cursorAt(stop.first, row);
    }

    /** @param {RouteChanges[string]} frame */
    select(frame) {
        navigate({[`${this.chart.name}frame`]: frame}, {from: this.canvas});
    }

    /**
     * @param {Point} point
     * @param {number} reach
     */
    choose({x, y}, reach) {
        const here = this.columnAt(x),
            lane = this.chart.lanes[Math.floor((y - this.lanesTop) / CHART.lane)];
        const near =
            here.width > 2 * CLICK_REACH
                ? here
                : {first: this.columnAt(x - reach).first, end: this.columnAt(x + reach).end};
        /** @param {Buckets} range */
        const markIn = ({first, end}) =>
            lane?.marks.find(
                ([, frame]) => bucketOf(this.run, frame) >= first && bucketOf(this.run, frame) < end,
            );
        this.select((markIn(here) ?? markIn(near))?.slice(1).join(":") ?? this.worstFrameIn(near));
    }

    /**
     * @param {number} first
     * @param {number} count
     */
    zoom(first, count) {
        const buckets = clamp(Math.round(count), Math.min(CHART.leastBuckets, this.buckets), this.buckets);
        const start = clamp(Math.round(first), 0, this.buckets - buckets);
        const frames = framesIn(this.run, {first: start, end: start + buckets});
        const range = buckets < this.buckets ? `${frames.first}-${frames.last}` : null;
        navigate({[`${this.chart.name}zoom`]: range}, {from: this.canvas});
    }

    /** @param {number} factor Below 1 zooms in. */
    zoomBy(factor) {
        const count = Math.max((this.view.end - this.view.first) * factor, CHART.leastBuckets);
        this.zoom(this.centre() - count / 2, count);
    }

    /** @param {KeyboardEvent} event */
    zoomByKey(event) {
        const factor = {"+": 1 / 4, "=": 1 / 4, "-": 4, 0: Infinity}[event.key];
        if (factor && !event.ctrlKey && !event.metaKey) this.zoomBy(Math.min(factor, this.buckets));
    }

    followDrags() {
        const {canvas} = this;
        /** @param {ChartView["drag"]} drag */
        const setDrag = drag => {
            this.drag = drag;
            canvas.redraw();
        };
        canvas.onpointerdown = event => {
            const {x} = pointerIn(canvas, event);
            canvas.setPointerCapture(event.pointerId);
            if (!event.button) setDrag({from: x, to: x});
        };
        canvas.onpointermove = event => this.drag && setDrag({...this.drag, to: pointerIn(canvas, event).x});
        canvas.onpointercancel = () => setDrag(null);
        canvas.onpointerup = event => {
            if (!this.drag) return;
            const [from, to] = [this.drag.from, this.drag.to].sort((a, b) => a - b),
                {first} = this.columnAt(from);
            setDrag(null);
            if (to - from >= CHART.dragPixels) this.zoom(first, this.columnAt(to).end - first);
            else this.choose(pointerIn(canvas, event), CLICK_REACH);
        };
    }
}

/**
 * The chart, its buttons, and the panel about the chosen frame.
 * @param {Run} run
 * @param {Chart} chart
 */
function frameChart(run, chart) {
    const view = new ChartView(run, chart),
        size = run.series.bucket_frames;
    /** @type {(label: string, onclick: () => void) => HTMLElement} */
    const button = (label, onclick) => el("button.button", {onclick}, label);
    return [
        view.canvas,
        el(
            ".row.apart",
            note(
                size > 1 && `Each bar is the worst of ${size} or more frames. `,
                `Drag to zoom. Click a bar${chart.lanes.length ? " or a mark" : ""} for that frame's functions.`,
            ),
            el(
                ".row.close",
                button("Worst in view", () => view.select(view.worstFrameIn(view.view))),
                button("Zoom in", () => view.zoomBy(1 / 4)),
                button("Zoom out", () => view.zoomBy(4)),
                button("Show all frames", () => view.zoom(0, view.buckets)),
            ),
        ),
        routed(
            [`${chart.name}frame`],
            () => view.choice.length > 0 && framePanel(run, chart.name, view.choice),
        ),
    ];
}

/**
 * The whole frame, unless the load is so light that nothing could be seen. Skipped frames do not count.
 * @param {Run} run
 * @param {Buckets} view
 * @returns {ChartScale}
 */
function loadScale(run, view) {
    const peak = peakIn(run.series.load, measuredBuckets(run, view));
    const top = [0.04, 0.1, 0.2, 0.4, 1].map(part => part * FRAME_CYCLES).find(each => each >= peak) ?? peak;
    return {
        bottom: 0,
        top,
        step: top / 4,
        label: cycles => `${exact(Math.round((1000 * cycles) / FRAME_CYCLES) / 10)}%`,
    };
}

/** @param {Run} run */
function chartSection(run) {
    const {series} = run;
    const lanes = series.lanes.map(lane => {
        const marked = new Uint8Array(series.load.length);
        for (const [, frame] of lane.marks) marked[bucketOf(run, frame)] = 1;
        return {...lane, marked};
    });
    /** @type {Chart} */
    const chart = {
        name: "",
        label: "Cycles in each frame",
        badness: series.load,
        offsets: series.load_offset,
        lanes,
        scale: view => loadScale(run, view),
        draw(pen, width, columns, yOf) {
            drawChartStacks(pen, run, columns, yOf);
            drawBudgets(pen, width, run, yOf);
        },
        tip: range => chartTip(run, range, lanes),
    };
    return (
        run.frames > 0 &&
        card(
            el(
                ".row",
                hasMixer(run) && key("mixer", "Mixer"),
                key("program", hasMixer(run) ? "Other CPU work" : "CPU work"),
                key("dma", "DMA"),
                run.statistics.irq.max > 0 && key("irq", "CPU work in interrupts", true),
                series.bucket_frames > 1 && key("ink", "Mean of CPU and DMA", true),
                note(`100% is ${whole(FRAME_CYCLES)} cycles.`),
            ),
            frameChart(run, chart),
        )
    );
}
