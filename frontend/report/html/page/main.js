// Puts the report together.

const REPORT = /** @type {Report} */ (pageData());
const STORE = new Store(REPORT.items);

/**
 * Each builds its content, or gives nothing if the run has none.
 * @type {[id: string, title: string, build: (run: Run) => Part][]}
 */
const SECTIONS = [
    ["checks", "Checks", checksSection],
    ["chart", "Cycles a frame", chartSection],
    ["findings", "Findings", findingsSection],
    ["frames", "Frames", framesSection],
    ["flame", "Flame graph", flameSection],
    ["functions", "Functions", functionsSection],
    ["sound", "Sound", soundSection],
    ["margins", "Margins", marginsSection],
    ["log", "Log", logSection],
];

/** @param {StoredRun | Run} run */
function runScope(run) {
    const KEY_CHARACTERS = 80;
    const keys = run.keys.length > KEY_CHARACTERS ? `${run.keys.slice(0, KEY_CHARACTERS)}…` : run.keys;
    return [
        run.rom !== baseName(run.name) && run.rom,
        `${counted(run.frames, "frame")} (${duration(run.frames)})`,
        run.skip && `the first ${whole(run.skip)} skipped`,
        keys && `keys ${keys}`,
    ]
        .filter(Boolean)
        .join(" · ");
}

/** @param {StoredRun} stored */
async function runView(stored) {
    const run = {...stored, series: await STORE.json(stored.series), findings: rankedFindings(stored)};
    const sections = SECTIONS.map(([id, title, build]) => ({id, title, content: build(run)})).filter(
        section => section.content,
    );
    return el(
        "div",
        el(
            ".stack",
            REPORT.budget && note(runScope(run)),
            run.notes.map(text => el("p.hint", `Note: ${text}.`)),
            headlineTiles(run),
        ),
        el(
            "nav",
            sections.map(({id, title}) => routeLink({at: id}, title)),
        ),
        sections.map(({id, title, content}) => el("section.stack", {id}, el("h2", title), content)),
    );
}

/** @param {StoredRun[]} runs */
function scenarioTabs(runs) {
    const choices = runs.map((run, index) => ({
        id: index + 1,
        label: [el(run.passed ? "span.toned.good" : "span.toned.error", run.passed ? "✓ " : "✗ "), run.name],
        build: () => later(() => runView(run)),
    }));
    return tabs("scenario", choices, {first: runs.findIndex(run => !run.passed) + 1, alone: true});
}

function showReport() {
    const [first] = REPORT.runs,
        command = `gbascope ${REPORT.gate ? "check" : "profile"}`;
    const title =
        REPORT.budget && REPORT.runs.length === 1
            ? `${baseName(REPORT.budget)}: ${first.name}`
            : baseName(REPORT.budget ?? first.name);
    showPage(`${title} · ${command}`, [
        el(
            ".stack",
            el("header", el("p.brand", command), el("h1", title), !REPORT.budget && note(runScope(first))),
            REPORT.gate ? gateVerdict(REPORT) : runVerdict(first),
            scenarioTabs(REPORT.runs),
        ),
        el(
            "footer.note",
            `Made by gbascope ${REPORT.version}. A frame begins with V-blank, at line ${VISIBLE_LINES}. `,
            "In any plot or picture, the arrow keys move a cursor (further with Shift) and Enter clicks.",
        ),
    ]);
}

showReport();
