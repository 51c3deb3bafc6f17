// A card for a crash and for each finding: what happened, what to do, the evidence, and how to read it.

const OPEN_FINDINGS = 2;

/**
 * What to look for in the raster map, by kind.
 * @type {Record<string, string | undefined>}
 */
const MAP_GUIDES = {
    hblank_overrun:
        "The band of interrupt colour right of the dashed edge is the H-blank handler. Where it carries on at the " +
        "left of the next row, it was still running when that line began to be drawn.",
    hblank_missed:
        "The band right of the dashed edge is the H-blank work. A gap in it is the H-blanks that were missed, and " +
        "whatever fills the gap kept them from being served.",
    tear:
        "The rows below the dashed rule are level with the picture. Work there that changes the video hardware " +
        "does so while the screen is being drawn; it belongs in the V-blank rows above.",
    sprite_overflow:
        "The CPU has no part in this. The frame's Sprites view has the cycles that each line needs.",
    lag_frame:
        "A frame that is on time ends halted or polling, at the bottom right. Here the work is still going on when " +
        "V-blank comes; pick a function to see where its time went.",
    fifo_underrun:
        "Short, evenly spaced dashes of DMA colour are the FIFO's refills. Look at what has the bus where they stop.",
};

const SOUND_MAP_GUIDE =
    "Sound is mixed ahead, so the cause is often in the frame before. Look for the mixer's colour: it may be " +
    "missing, or later than in a typical frame.";

const BUFFER_GUIDE =
    "Under the waveform, each FIFO's buffer has its addresses going up. The slow ramps are DMA reading, and the " +
    "steep strokes are the mixer writing. Each stroke should lie in the part that DMA reads next. A part that is " +
    "read twice with no stroke between is stale, a stroke that crosses the ramp tears the buffer, and a ramp that " +
    "leaves the shaded buffer is an over-read.";

/** @param {Part} text */
const guide = text => el("p.guide", el("b", "How to read it. "), text);

/** @param {Finding} finding */
const findingLink = finding => routeLink({at: `finding-${finding.number}`}, findingTitle(finding));

/**
 * Innermost first. With `run`, each function that the page lists is a link.
 * @param {Call[]} calls
 * @param {Run} [run]
 */
function callList(calls, run) {
    /** @param {Call} call */
    const place = ({source, address}) =>
        source ? `${source.file}:${source.line}` : address !== undefined && hex(address);
    return el(
        "ol.calls.code",
        calls.map((call, depth) =>
            el(
                "li",
                el("span.faint", depth ? "from " : "in "),
                run ? functionLink(run, call.function, call.source) : call.function,
                " ",
                el("span.faint", place(call)),
            ),
        ),
    );
}

/**
 * @param {string} name
 * @param {Stored<Excerpt>} item
 * @param {Focus} focus
 */
const excerptView = (name, item, focus) => [
    later(async () => soundView(name, await STORE.json(item), focus)),
    guide(BUFFER_GUIDE),
];

/** @param {Finding} finding */
function damageText({damage}) {
    if (damage?.pixels)
        return (
            `${counted(damage.pixels, "pixel")} on ${counted(damage.lines ?? 0, "line")} at its worst, a score of ` +
            `${whole(damage.score ?? 0)}; ${counted(damage.frames ?? 0, "frame")} damaged`
        );
    if (damage?.samples)
        return `${counted(damage.samples, "sample")}, wrong by up to ${exact(damage.peak_db ?? 0)} dB of full scale`;
    return damage?.pixels === 0 && "None: no pixel was wrong";
}

/**
 * @param {Run} run
 * @param {Finding} finding
 */
function findingFrames(run, finding) {
    const {worst, culprit, severity: tone, pictures} = finding,
        isOfSound = finding.family === "sound";
    /** @type {Focus} */
    const focus = {
        moment: worst,
        tone,
        culprit,
        lines: pictures && [pictures.first_line, pictures.last_line],
    };
    const advice = MAP_GUIDES[finding.kind] ?? (isOfSound ? SOUND_MAP_GUIDE : "");
    return [
        tabs(`finding-${finding.number}-frame`, [
            {id: "worst", label: `Frame ${worst.frame}`, build: () => frameView(run, worst.frame, focus)},
            isOfSound &&
                run.shots[worst.frame - 1] && {
                    id: "before",
                    label: "The frame before",
                    build: () => frameView(run, worst.frame - 1, {culprit, tone}),
                },
        ]),
        run.shots[worst.frame] &&
            guide([
                "The map has a row for each line, with time running left to right, in the colour of whoever had the bus. ",
                advice,
            ]),
    ];
}

/**
 * @param {Run} run
 * @param {Finding} finding
 */
function findingFacts(run, finding) {
    const related = run.findings.filter(
        other =>
            other !== finding &&
            (other.listed_under ?? other.number) === (finding.listed_under ?? finding.number),
    );
    const blamed = finding.stack.find(call => call.function === finding.culprit),
        damage = damageText(finding);
    return facts([
        ["Culprit", el("code", functionLink(run, finding.culprit, blamed?.source))],
        damage !== false && ["Damage", damage],
        [finding.count > 1 ? "Worst at" : "At", momentText(finding.worst)],
        timeOf(finding) !== timeOf(finding.worst) && ["First at", momentText(finding)],
        related.length > 0 && ["Same cause as", el(".row", related.map(findingLink))],
        finding.stack.length > 0 && ["Call stack", callList(finding.stack, run)],
    ]);
}

/**
 * @param {Run} run
 * @param {Finding} finding
 * @param {boolean} open
 */
function findingCard(run, finding, open) {
    const id = `finding-${finding.number}`,
        {pictures, clip, severity: tone} = finding;
    const excerpt = finding.family === "sound" ? run.sounds[finding.worst.frame] : undefined;
    const title = [
        badge(tone, tone),
        el("b", findingTitle(finding)),
        el("code", finding.culprit),
        el("span", finding.symptom),
        el("span.faint", findingExtent(finding)),
    ];
    return foldingCard({id, tone, open}, title, () => [
        el("p.sentence", finding.message),
        el("p.hint", el("b", "What to do. "), finding.fix),
        findingFacts(run, finding),
        commandLine(finding.command),
        pictures && picturesView(id, finding, pictures),
        !pictures &&
            !clip &&
            !!(finding.damage?.pixels || finding.damage?.samples) &&
            note("Its evidence is not on this page. ", el("code", "--evidence FOLDER"), " writes it."),
        clip && later(() => clipView(id, clip)),
        excerpt !== undefined && excerptView(`${id}-sound`, excerpt, {moment: finding.worst, tone}),
        findingFrames(run, finding),
    ]);
}

/**
 * @param {Run} run
 * @param {Crash} crash
 */
function crashCard(run, crash) {
    const title = [
        badge("error", "crash"),
        el("b", `At ${hex(crash.address)}`),
        el("span.faint", momentText(crash)),
    ];
    return foldingCard({id: "crash", tone: "error", open: true}, title, () => [
        el("p.sentence", crash.reason),
        facts([["Call stack", callList(crash.stack, run)]]),
        commandLine(crash.command),
        frameView(run, crash.frame, {moment: crash, tone: "error"}),
    ]);
}

/** @param {Run} run */
function findingsSection(run) {
    return (
        (run.crash !== null || run.findings.length > 0) && [
            run.crash && crashCard(run, run.crash),
            run.findings.map((finding, rank) => findingCard(run, finding, rank < OPEN_FINDINGS)),
        ]
    );
}
