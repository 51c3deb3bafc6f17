// One function: its source lines ranked by cost, and its instructions. Choosing a line picks out its instructions.

/**
 * The line in the address if the function has it, or else its most expensive.
 * @param {Listing} listing
 */
function chosenLine({lines}) {
    const texts = lines.map(line => sourceText(line.source));
    return texts.find(text => text === routeValue("line")) ?? texts[0];
}

/**
 * A table in a box that keeps the chosen line's rows marked and in view.
 * @template {{source: SourceLine | null, cycles: number}} Row
 * @param {string} label
 * @param {Listing} listing
 * @param {TableOptions<Row>} options
 */
function linkedTable(label, listing, options) {
    /** @type {Map<Row, HTMLElement>} */
    const nodes = new Map();
    const grid = sortableTable({...options, decorate: (row, node) => nodes.set(row, node)});
    const box = el(".listing", scrollBox(label, grid)),
        scroller = /** @type {HTMLElement} */ (box.firstChild);
    return onRoute(box, ["line", `${options.name}-sort`], () =>
        requestAnimationFrame(() => {
            const line = chosenLine(listing),
                chosen = options.rows.filter(row => sourceText(row.source) === line);
            for (const [row, node] of nodes) node.classList.toggle("chosen", chosen.includes(row));
            const most = greatest(chosen, row => row.cycles),
                hottest = chosen.find(row => row.cycles === most);
            const top = (hottest && nodes.get(hottest)?.offsetTop) ?? 0;
            if (top < scroller.scrollTop + 30 || top > scroller.scrollTop + scroller.clientHeight - 30)
                scroller.scrollTop = top - scroller.clientHeight / 2;
        }),
    );
}

/** @type {(listing: Listing) => Column<{cycles: number}>} */
const shareColumn = listing =>
    figureColumn("Share", ".number.tight", row => row.cycles, cycles => percent(cycles, listing.cycles));

/** @param {{source: SourceLine | null}} row */
const lineLink = ({source}) =>
    source ? routeLink({line: sourceText(source)}, sourceText(source)) : "no line";

/**
 * @param {Run} run
 * @param {Listing} listing
 */
function lineTable(run, listing) {
    const {lines} = listing,
        most = greatest(lines, line => line.cycles);
    return linkedTable("Source lines", listing, {
        name: "lines",
        rows: lines,
        sort: "Share",
        columns: [
            shareColumn(listing),
            {title: "", style: ".tight.spare", cell: line => bar([["program", line.cycles]], most)},
            {
                title: "Cycles a frame",
                style: ".number.tight.spare",
                cell: line => rough(line.cycles / run.traced_frames),
            },
            {title: "Line", style: ".code.tight", cell: lineLink, by: line => sourceText(line.source)},
            {title: "Source", style: ".code.printed", cell: line => line.text},
        ],
    });
}

/**
 * Without source lines to rank, the instructions themselves are ranked.
 * @param {Listing} listing
 * @param {Instruction[]} instructions
 */
function instructionTable(listing, instructions) {
    const most = greatest(instructions, each => each.cycles),
        hasLines = listing.lines.length > 0;
    /** @param {Instruction} each */
    const costBar = ({cycles, waited, stalled}) =>
        bar(
            [
                ["program", cycles - waited - stalled],
                ["waited", waited],
                ["stalled", stalled],
            ],
            most,
        );
    /** @param {Instruction} each */
    const mean = each => each.cycles / (each.count || 1);
    return linkedTable("Instructions", listing, {
        name: "instructions",
        rows: instructions,
        sort: hasLines ? "Address" : "Share",
        columns: [
            shareColumn(listing),
            {title: "", style: ".tight.spare", cell: costBar},
            figureColumn("Runs", ".number.tight.spare", each => each.count),
            {
                title: "Cycles each",
                style: ".number.tight.spare",
                cell: each => each.count > 0 && mean(each).toFixed(1),
                by: mean,
            },
            {...figureColumn("Address", ".code.tight.faint", each => each.address, digitsOf), ascending: true},
            {
                title: "Instruction",
                style: ".code.name",
                cell: each => [each.text, each.target && el("span.faint", `  ${each.target}`)],
            },
            hasLines && {
                title: "Line",
                style: ".code.tight.spare",
                cell: lineLink,
                by: each => sourceText(each.source),
            },
        ],
    });
}

/**
 * @param {Run} run
 * @param {Listing} listing
 */
function listingView(run, listing) {
    const {lines} = listing,
        traced = run.traced_frames < run.frames - run.skip;
    const noText = REPORT.no_source
        ? "The source text was left out by --no-source. "
        : "The source files were not found; --source FOLDER says where to look. ";
    return [
        lines.length > 0 && lineTable(run, listing),
        later(async () => instructionTable(listing, await STORE.json(listing.instructions))),
        note(
            lines.length > 0 && lines.every(line => line.text === null) && noText,
            lines.length > 0 && "Click a line to pick out its instructions. ",
            "Shares are of the function's own code and the code inlined into it. ",
            traced &&
                `These figures come from ${run.traced_frames} traced frames, which include the worst; --detail traces them all.`,
        ),
    ];
}

/**
 * @param {Run} run
 * @param {FunctionCost} entry
 */
function functionView(run, entry) {
    const frames = measuredFrames(run),
        {source} = entry;
    return [
        el(
            ".columns",
            facts([
                ["Runs in", `${regionOf(entry.address)}, at ${hex(entry.address)}`],
                source && ["Source", `${source.file}:${source.line}`],
                [
                    "Cycles a frame",
                    `${rough(entry.self / frames)} self, ${rough(entry.total / frames)} with callees`,
                ],
                [
                    "Worst frame",
                    routeLink({frame: entry.worst_frame, at: "chart"}, entry.worst_frame),
                    `, with ${whole(entry.max)}`,
                ],
            ]),
            facts(costFacts(entry, frames)),
        ),
        entry.listing
            ? listingView(run, entry.listing)
            : note(
                  "The page has no listing of this function. ",
                  el("code", `--annotate ${entry.name}`),
                  " adds one.",
              ),
    ];
}

/** @param {Run} run */
function listingCard(run) {
    const ids = run.functions.map(entry => functionId(run, entry));
    /** @param {FunctionCost} entry */
    const weight = entry => (entry.listing && !isPolling(entry) ? entry.listing.cycles : 0);
    const usual = run.functions.map(weight).indexOf(greatest(run.functions, weight));
    const chosen = () =>
        ids.includes(routeValue("function") ?? "") ? ids.indexOf(routeValue("function") ?? "") : usual;
    const choice = el(
        "select.code",
        {ariaLabel: "Function"},
        run.functions.map(entry => el("option", entry.name, entry.inlined && " (inlined)")),
    );
    choice.onchange = () => navigate({function: ids[choice.selectedIndex], line: null}, {from: choice});
    onRoute(choice, ["function"], () => (choice.selectedIndex = chosen()));
    return el(
        ".card.stack",
        {id: "listing"},
        el(".row", el("h3", "Lines and instructions of"), choice),
        routed(["function"], () => functionView(run, run.functions[chosen()])),
    );
}
