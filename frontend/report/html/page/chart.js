// The drawing of the stacked chart of each frame's cycles, with a lane under it for each kind of finding.
// A column that stands for several frames shows the worst of them.

const CHART = {left: 52, right: 8, top: 8, height: 200, axis: 24, lane: 18, leastBuckets: 8, dragPixels: 6};

// The buckets from `view.first` up to `view.end`, in columns at least a pixel wide.
function chartColumns(view, width) {
    const room = width - CHART.left - CHART.right,
        buckets = view.end - view.first;
    const count = Math.min(buckets, Math.floor(room));
    const edge = index => CHART.left + Math.round((index * room) / count);
    const bucket = index => view.first + Math.floor((index * buckets) / count);
    return Array.from({length: count}, (_, index) => ({
        x: edge(index),
        width: edge(index + 1) - edge(index),
        first: bucket(index),
        end: bucket(index + 1),
    }));
}

const valuesIn = (values, range) => values.slice(range.first, range.end);
const peakIn = (values, range) => Math.max(...valuesIn(values, range));
const meanIn = (values, range) => sum(valuesIn(values, range), Number) / (range.end - range.first);
const laneMeets = (lane, range) => valuesIn(lane.marked, range).includes(1);

function framesIn(run, range) {
    const size = run.series.bucket_frames;
    return {first: range.first * size, last: Math.min(range.end * size, run.frames) - 1};
}

function drawChartStacks(pen, run, columns, yOf) {
    for (const [values, name] of [
        [run.series.load, "dma"],
        [run.series.busy, "program"],
        [run.series.mixer, "mixer"],
    ]) {
        pen.fillStyle = colour(name);
        for (const each of columns) {
            const y = yOf(peakIn(values, each));
            pen.fillRect(each.x, y, each.width - (each.width > 5), yOf(0) - y);
        }
    }
    const steps = of => [
        columns.flatMap(each => [
            [each.x, yOf(of(each))],
            [each.x + each.width, yOf(of(each))],
        ]),
    ];
    if (run.statistics.irq.max)
        drawPaths(
            pen,
            "irq",
            steps(each => peakIn(run.series.irq, each)),
            {width: 1.5},
        );
    if (run.series.bucket_frames > 1)
        drawPaths(
            pen,
            "ink",
            steps(each => meanIn(run.series.mean_load, each)),
        );
}

function drawSkipped(pen, run, columns) {
    const last = columns.findLast(each => framesIn(run, each).last < run.skip);
    if (!last) return;
    const width = last.x + last.width - CHART.left;
    drawBox(pen, "card", CHART.left, CHART.top - 1, width, CHART.height + 1, 0.7);
    if (width > 50) drawText(pen, "skipped", CHART.left + width / 2, CHART.top + 10, "center");
}

// Only those of the mixer, of all CPU work and of the load are heights in the stack.
function drawBudgets(pen, width, run, yOf) {
    const budgets = (run.checks ?? []).filter(
        check => /^(mixer|busy|load)\.max$/.test(check.name) && yOf(check.limit) > CHART.top,
    );
    for (const check of budgets) {
        const y = yOf(check.limit),
            name = check.passed ? "ink" : "error",
            title = `${check.name} budget`;
        const room = pen.measureText(title).width + 8,
            right = width - CHART.right;
        drawLevel(pen, name, y, CHART.left, right - room, {dash: [5, 4]});
        drawBox(pen, "card", right - room, y - 7, room, 14, 0.85);
        drawText(pen, title, right - 4, y, "right", name);
    }
}

function drawLane(pen, width, lane, index, columns) {
    const y = CHART.top + CHART.height + CHART.axis + index * CHART.lane,
        right = width - CHART.right;
    const marked = columns.filter(each => laneMeets(lane, each));
    drawBox(pen, "sunk", CHART.left, y, right - CHART.left, CHART.lane - 3);
    for (const each of marked)
        drawBox(
            pen,
            `${lane.severity}-mark`,
            each.x - (each.width < 3),
            y,
            Math.max(each.width, 3),
            CHART.lane - 3,
        );
    const title = kindTitle(lane.kind),
        room = pen.measureText(title).width + 12;
    const x =
        marked[0]?.x < CHART.left + room
            ? Math.min(marked.at(-1).x + marked.at(-1).width + 2, right - room)
            : CHART.left;
    drawBox(pen, "sunk", x, y + 2, room, CHART.lane - 7);
    drawText(pen, title, x + 6, y + CHART.lane / 2 - 1, "left", lane.severity);
}

function chartTip(run, range, lanes) {
    const series = run.series,
        {first, last} = framesIn(run, range),
        load = peakIn(series.load, range);
    const worst = series.load.indexOf(load, range.first);
    const slacks = valuesIn(series.slack, range).filter(slack => slack !== null);
    const figure = (name, title, values) => [key(name, title), cyclesAndShare(peakIn(values, range))];
    return el(
        ".stack.close",
        el("b", first === last ? `Frame ${first}` : `The worst of frames ${first} to ${last}`),
        facts([
            ["CPU and DMA", cyclesAndShare(load)],
            first !== last && ["in frame", worst * series.bucket_frames + series.load_offset[worst]],
            first !== last && ["Their mean", cyclesAndShare(meanIn(series.mean_load, range))],
            figure("dma", "DMA", series.dma),
            figure("program", "CPU busy", series.busy),
            figure("mixer", "in the mixer", series.mixer),
            figure("irq", "in interrupts", series.irq),
            slacks.length > 0 && ["H-blank slack", whole(Math.min(...slacks))],
        ]),
        lanes
            .filter(lane => laneMeets(lane, range))
            .map(lane => el(`.toned.${lane.severity}`, kindTitle(lane.kind))),
    );
}
