// What the page knows about any one frame: its functions, its findings, and how to open it in the debugger.

/** @typedef {{name: string, self: number, total: number, mean: number, calls: number}} FrameRow */

/**
 * @param {Run} run
 * @param {number} frame
 * @param {number} [line] By default the frame's first, which in all but frame 0 is that of V-blank.
 * @param {number} [cycle]
 */
const debugCommand = (run, frame, line = frame ? VISIBLE_LINES : 0, cycle = 0) =>
    `${run.debug_command} --at ${frame}:${line}:${cycle}`;

/**
 * @param {FrameCosts} costs
 * @param {number[]} list One frame's.
 * @returns {FrameRow[]}
 */
function frameRows(costs, list) {
    const FIELDS = 4;
    return Array.from({length: (list.length - 1) / FIELDS}, (_, row) => {
        const [index, self, callees, calls] = list.slice(1 + FIELDS * row),
            [name, mean] = costs.functions[index];
        return {name, self, total: self + callees, mean, calls};
    });
}

/**
 * @param {Run} run
 * @param {string} name
 * @param {FrameRow[]} rows
 */
function frameFunctionTable(run, name, rows) {
    const most = greatest(rows, row => row.self);
    /** @param {number} growth */
    const signed = growth => `${growth > 0 ? "+" : ""}${whole(growth)}`;
    return sortableTable({
        name: `${name}frame`,
        rows,
        sort: "Self",
        columns: [
            functionColumn(row => functionLabel(run, row.name)),
            figureColumn("Self", ".number", row => row.self),
            {title: "", style: ".wide.spare", cell: row => bar([["program", row.self]], most)},
            figureColumn("With callees", ".number", row => row.total),
            figureColumn("Over its mean", ".number.spare", row => row.total - row.mean, signed),
            figureColumn("Calls", ".number.spare", row => row.calls),
        ],
    });
}

/**
 * @param {Run} run
 * @param {string} name
 * @param {number} frame
 */
async function frameFunctions(run, name, frame) {
    if (frame < run.skip) return note("This frame was skipped, so its functions were not counted.");
    const costs = await STORE.json(run.frame_costs),
        list = costs.frames.find(([number]) => number === frame);
    if (list && list.length > 1)
        return [
            el(
                ".short",
                scrollBox(
                    `The functions of frame ${frame}`,
                    frameFunctionTable(run, name, frameRows(costs, list)),
                ),
            ),
            note(
                "Figures are cycles in this frame. “Over its mean” compares a function, with its callees, to the run.",
            ),
        ];
    const near = costs.frames.find(
        each => each.length > 1 && bucketOf(run, each[0]) === bucketOf(run, frame),
    );
    return note(
        "In a run this long, functions are kept for the worst frame of each bar. ",
        near && routeLink({[`${name}frame`]: near[0]}, `Show frame ${near[0]}`),
    );
}

/**
 * @param {Run} run
 * @param {number} frame
 */
function findingsInFrame(run, frame) {
    const marks = run.series.lanes.flatMap(lane => lane.marks).filter(mark => mark[1] === frame);
    return run.findings.filter(
        finding => finding.worst.frame === frame || marks.some(([number]) => number === finding.number),
    );
}

/**
 * @param {Run} run
 * @param {string} name What its keys in the address start with.
 * @param {number[]} moment A frame, and perhaps a line and a cycle.
 */
function framePanel(run, name, [frame, line, cycle]) {
    const {series} = run,
        bucket = bucketOf(run, frame);
    const hasLoad = frame === bucket * series.bucket_frames + series.load_offset[bucket];
    return el(
        ".panel.stack",
        el(
            ".row",
            el("h3", `Frame ${frame}`),
            line !== undefined && el("span", `line ${line}, cycle ${cycle ?? 0}`),
            hasLoad && el("span.faint", `CPU and DMA took ${cyclesAndShare(series.load[bucket])}`),
            findingsInFrame(run, frame).map(findingLink),
            run.shots[frame] && routeLink({drawn: frame, at: "frames"}, "Its raster map and video state"),
        ),
        commandLine(debugCommand(run, frame, line, cycle)),
        later(() => frameFunctions(run, name, frame)),
    );
}
