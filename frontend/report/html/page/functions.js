// The table of functions, and links to them from elsewhere on the page.

/** @type {[colourName: string, title: string, field: "executed" | "waited" | "stalled" | "dma"][]} */
const COST_PARTS = [
    ["program", "Executing", "executed"],
    ["waited", "Wait states", "waited"],
    ["stalled", "Stalled by the PPU", "stalled"],
    ["dma", "Its own DMA", "dma"],
];

/** @param {FunctionCost} entry */
const isPolling = entry => entry.spun > entry.self / 2;

/** @param {SourceLine | null | undefined} source */
const sourceText = source => (source ? `${baseName(source.file)}:${source.line}` : "");

/**
 * Two functions may have one name, so the address in the link has the name and then a count: "update~2".
 * @param {Run} run
 * @param {FunctionCost} entry
 */
function functionId(run, entry) {
    const place = run.functions.filter(each => each.name === entry.name).indexOf(entry);
    return place ? `${entry.name}~${place + 1}` : entry.name;
}

const LONG_NAME = 60;

/**
 * Lets a name break between its scopes or words.
 * @param {string} name
 */
const breakable = name => name.split(/(?<=::|[a-z]_)/).map((part, index) => [index > 0 && el("wbr"), part]);

/** @param {string} name */
function withoutTemplateArguments(name) {
    let depth = 0,
        brief = "";
    for (const [part] of name.matchAll(/operator(?:<=>|<<?|>>?|->)|[^]/g)) {
        if (part === ">" && depth) depth--;
        if (!depth) brief += part;
        if (part === "<" && brief !== "<" && !depth++) brief += "…";
    }
    return brief;
}

/**
 * A link to a function's listing, or just its name if the page has nothing on it.
 * @param {Run} run
 * @param {string | FunctionCost} wanted
 * @param {SourceLine | null} [source] The line to pick out.
 */
function functionLink(run, wanted, source) {
    const entry = typeof wanted === "string" ? run.functions.find(each => each.name === wanted) : wanted;
    if (!entry) return String(wanted);
    const shown = entry.name.length > LONG_NAME ? withoutTemplateArguments(entry.name) : entry.name;
    const link = routeLink(
        {function: functionId(run, entry), line: sourceText(source) || null, at: "listing"},
        breakable(shown),
    );
    if (shown !== entry.name) link.title = entry.name;
    return link;
}

/**
 * The link, with badges for what sets the function apart.
 * @param {Run} run
 * @param {string | FunctionCost} wanted
 */
function functionLabel(run, wanted) {
    const entry = typeof wanted === "string" ? run.functions.find(each => each.name === wanted) : wanted;
    return [
        functionLink(run, entry ?? wanted),
        " ",
        entry?.mixer && badge("good", "mixer"),
        entry && isPolling(entry) && badge("plain", "polling"),
        entry?.inlined && badge("plain", "inlined"),
        entry?.approximate && badge("plain", "approximate"),
    ];
}

/**
 * What a function's own cycles went on, as rows for facts().
 * @param {FunctionCost} entry
 * @param {number} frames
 */
const costFacts = (entry, frames) =>
    COST_PARTS.map(([name, title, field]) => [
        key(name, title),
        `${rough(entry[field] / frames)} (${percent(entry[field], entry.self)})`,
    ]);

/**
 * @param {Run} run
 * @returns {Column<FunctionCost>[]}
 */
function functionColumns(run) {
    const frames = measuredFrames(run),
        most = greatest(run.functions, entry => entry.self);
    /** @param {FunctionCost} entry */
    const costBar = entry =>
        withTip(
            bar(
                COST_PARTS.map(([name, , field]) => [name, entry[field]]),
                most,
            ),
            () => facts(costFacts(entry, frames)),
        );
    return [
        functionColumn(entry => functionLabel(run, entry)),
        figureColumn("Self", ".number", entry => entry.self / frames, rough),
        {title: "", style: ".number.faint.spare", cell: entry => share(entry.self / frames)},
        {title: "", style: ".wide.spare", cell: costBar},
        figureColumn(
            "Waits",
            ".number.spare",
            entry => (entry.waited + entry.stalled) / (entry.self || 1),
            part => `${Math.round(100 * part)}%`,
        ),
        figureColumn("With callees", ".number", entry => entry.total / frames, rough),
        figureColumn("Worst frame", ".number.spare", entry => entry.max),
        figureColumn("Calls", ".number.spare", entry => entry.calls / frames, rough),
        {
            title: "Runs in",
            style: ".tight.faint.spare",
            cell: entry => regionOf(entry.address),
            by: entry => regionOf(entry.address),
        },
        {
            title: "Source",
            style: ".faint.spare.file",
            cell: entry => breakable(sourceText(entry.source)),
            by: entry => sourceText(entry.source),
        },
    ];
}

/** @param {Run} run */
function functionTable(run) {
    const rest = run.function_count - run.functions.length;
    const grid = sortableTable({
        name: "functions",
        rows: run.functions,
        columns: functionColumns(run),
        sort: "Self",
        searched: entry => entry.name,
    });
    return card(
        el(
            ".row.apart",
            el(
                ".row",
                COST_PARTS.map(([name, title]) => key(name, title)),
            ),
            searchBox("functions-find", "Filter by name"),
        ),
        scrollBox("Functions", grid),
        note(
            "Cycles and calls are means a frame. Click a title to sort by it, and again to reverse the order.",
            rest > 0 && ` ${counted(rest, "cheaper function")} left out here are in --json.`,
        ),
    );
}

/** @param {Run} run */
function iwramCard(run) {
    const {iwram} = run;
    if (!iwram?.moves.length) return null;
    const grid = sortableTable({
        name: "iwram",
        rows: iwram.moves,
        sort: "Saves",
        columns: [
            functionColumn(move => functionLink(run, move.name)),
            figureColumn("Saves", ".number", move => move.cycles, cyclesAndShare),
            figureColumn("Bytes", ".number", move => move.bytes),
        ],
    });
    const title = [
        el("b", "What to move to IWRAM"),
        el(
            "span",
            `${whole(iwram.bytes)} of its ${whole(iwram.free)} free bytes would save ${cyclesAndShare(iwram.cycles)} cycles a frame`,
        ),
    ];
    return foldingCard({id: "iwram", tone: "plain"}, title, () =>
        el(".short", scrollBox("What to move to IWRAM", grid)),
    );
}

/** @param {Run} run */
function functionsSection(run) {
    return (
        run.functions.length > 0 && [
            run.hints.length > 0 &&
                card(
                    el("h3", "Hints"),
                    run.hints.map(hint => el("p.hint", hint.message)),
                ),
            iwramCard(run),
            functionTable(run),
            listingCard(run),
        ]
    );
}
