// The frames that the page draws: the raster map with the functions and the picture beside it, and the tabs that
// lead to each frame's video state.

const NOTABLE_FUNCTIONS = 6;

/**
 * The culprit, and then the functions with the most cycles of their own. Polling and halts are left out.
 * @param {MappedFrame} frame
 */
function notableFunctions({bus, spans, culprit}) {
    /** @type {Map<string, {name: string, self: number, total: number, calls: Set<number>}>} */
    const functions = new Map();
    const cycles = new Float64Array(bus.calls.length);
    for (const span of spans) cycles[span.call] += isIdle(span) ? 0 : span.end - span.start;
    cycles.forEach((own, call) => {
        for (const name of new Set(own ? callNames(bus, call) : [])) {
            const entry = functions.get(name) ?? {name, self: 0, total: 0, calls: new Set()};
            entry.self += name === bus.calls[call][0] ? own : 0;
            entry.total += own;
            entry.calls.add(call);
            functions.set(name, entry);
        }
    });
    return [...functions.values()]
        .filter(entry => entry.self || entry.name === culprit)
        .sort((a, b) => Number(b.name === culprit) - Number(a.name === culprit) || b.self - a.self)
        .slice(0, NOTABLE_FUNCTIONS);
}

/**
 * @param {MappedFrame} frame
 * @param {() => void} redraw
 */
function functionPicker(frame, redraw) {
    const notable = notableFunctions(frame);
    const buttons = notable.map(({name, calls}) => {
        const isCulprit = name === frame.culprit;
        const button = el(
            isCulprit ? `button.code.toned.${frame.tone}` : "button.code.link",
            {ariaPressed: "false"},
            name,
        );
        button.onclick = () => {
            frame.lit = frame.lit === calls ? null : calls;
            buttons.forEach((each, index) => (each.ariaPressed = String(notable[index].calls === frame.lit)));
            redraw();
        };
        return withTip(button, () => [el("code", name), isCulprit && ", the culprit"]);
    });
    return el(
        ".picker",
        ["Function", "Self", "With callees"].map((title, index) =>
            el(index ? "span.faint.number" : "span.faint", title),
        ),
        notable.map(({self, total}, index) => [
            buttons[index],
            el("span.number", share(self)),
            el("span.number", share(total)),
        ]),
    );
}

/**
 * The picture of a frame, in which a pixel can be chosen.
 * @param {Shot} shot
 * @param {number} number
 * @param {(pixel: Point) => void} choose
 */
function pixelPicker(shot, number, choose) {
    const picture = STORE.picture(shot.picture, `The picture of frame ${number}`);
    picture.ariaLabel = picture.alt;
    picture.style.cursor = "crosshair";
    return withGridTips(picture, {...SCREEN, start: chosenPixel, choose}, ({x, y}) => `Pixel ${x}, ${y}`);
}

/**
 * @param {Run} run
 * @param {number} number
 * @param {Focus} focus
 */
function frameView(run, number, focus) {
    const shot = run.shots[number];
    if (!shot)
        return note(
            `Frame ${number} is not drawn. A report draws at most ${REPORT.most_shots} frames of a run, and fewer ` +
                "if they would make it too large. The debugger can show any frame.",
        );
    const picture = pixelPicker(shot, number, ({x, y}) =>
        navigate({drawn: number, view: "pixels", pixel: `${x},${y}`, at: "frames"}),
    );
    const screen = markedScreen([picture, shot.blank && el("span.note", "The screen is blank")], focus);
    return later(async () => [
        rasterView(await STORE.json(shot.bus), number, focus, functionPicker, screen),
        run.functions.some(entry => entry.inlined) &&
            note("The map follows real calls, so here an inlined function counts as part of its caller."),
    ]);
}

/**
 * Why each frame is drawn. One that is drawn for several reasons has them all.
 * @param {Run} run
 */
function drawnFrames(run) {
    const {busy, mixer} = run.statistics,
        slackAt = run.hblank?.least_slack_at;
    /** @type {[title: string, frame: number | undefined | false][]} */
    const reasons = [
        ["Busiest", run.busiest_frame],
        ["Typical", run.typical_frame],
        ["Most mixing", hasMixer(run) && mixer.worst_frame],
        ["Least H-blank slack", slackAt?.frame],
        ["Least V-blank slack", run.vblank?.least_slack_at.frame],
        ["Most sprites", run.sprites?.max_at.frame],
        ["Busiest while loading", busy.worst_frame !== run.busiest_frame && busy.worst_frame],
        ["Crash", run.crash?.frame],
    ];
    for (const finding of run.findings) reasons.push([`#${finding.number}`, finding.worst.frame]);
    for (const check of failedChecks(run))
        reasons.push([check.name, !check.phase && !check.in_result && check.at?.frame]);
    const frames = new Set([...reasons.map(([, frame]) => frame), ...Object.keys(run.shots).map(Number)]);
    return [...frames].flatMap(frame => {
        const titles = reasons.filter(reason => reason[1] === frame).map(([title]) => title);
        const shot = typeof frame === "number" && run.shots[frame];
        return shot ? [{frame, shot, title: titles.slice(0, 3).join(", ")}] : [];
    });
}

/**
 * @param {Run} run
 * @param {number} frame
 * @param {Shot} shot
 */
function frameInspector(run, frame, shot) {
    const slackAt = run.hblank?.least_slack_at;
    /** @type {(build: (state: VideoState) => Part | Promise<Part>) => () => Part} */
    const ofState = build => () => later(async () => build(await STORE.json(shot.video)));
    return [
        tabs("view", [
            {
                id: "map",
                label: "Raster map",
                build: () => frameView(run, frame, {moment: slackAt?.frame === frame && slackAt}),
            },
            {id: "pixels", label: "Pixel history", build: () => pixelHistoryView(run, frame, shot)},
            {id: "layers", label: "Layers", build: ofState(layersView)},
            {id: "sprites", label: "Sprites", build: ofState(spritesView)},
            {id: "tiles", label: "Tiles", build: ofState(tilesView)},
            {id: "maps", label: "Maps", build: ofState(mapsView)},
            {id: "palettes", label: "Palettes", build: ofState(palettesView)},
        ]),
        commandLine(debugCommand(run, frame)),
    ];
}

/** @param {Run} run */
function framesSection(run) {
    const choices = drawnFrames(run).map(({frame, shot, title}) => ({
        id: frame,
        label: frameLabel(title, frame),
        build: () => el(".panel.stack", frameInspector(run, frame, shot)),
    }));
    return choices.length > 0 && card(tabs("drawn", choices));
}
