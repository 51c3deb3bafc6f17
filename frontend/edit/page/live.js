// The dock along the bottom, which shows what the engine is doing.

const LOG_LINES = 200;
const VOICES = 16;
/** The sliders' ranges for the three mailboxes that drive the sound, with what each holds at first. */
const DRIVING = [
    {range: [0, 100], usual: 100},
    {range: [-100, 100], usual: 0},
    {range: [-1200, 1200], usual: 0},
];
const VOICE_COLOURS = {song: "program", effect: "mixer", state: "irq", free: "polling"};

const live = {
    /** What is drawn now wants to hear of each frame. @type {((engine: Engine | null) => void)[]} */
    watchers: [],
    due: false,
    log: el(".log", {role: "log", ariaLabel: "Callbacks and dropped sounds", ariaLive: "off", tabIndex: 0}),
    worstLoad: 0,
};

/** Until the page is next drawn. @param {(engine: Engine | null) => void} update */
function whilePlaying(update) {
    live.watchers.push(update);
}

function updateWatchers() {
    live.due = false;
    for (const update of live.watchers) update(speaker.engine);
}

/** @param {LogEntry} entry */
function logLine({time, name, tag, arguments: numbers = [], dropped}) {
    const given = numbers.slice(0, numbers.findLastIndex(Boolean) + 1);
    return el(
        "div",
        el("span.faint", `${time.toFixed(2)}s `),
        dropped
            ? [el("span.toned.warning", `${name || "A cue"} dropped: `), dropped]
            : [el("strong", tag), given.length > 0 && `(${given.join(", ")})`, ` from ${name}`],
    );
}

/** @param {LogEntry[]} log */
function showPlayed(log) {
    live.log.prepend(...log.slice(-LOG_LINES).reverse().map(logLine));
    while (live.log.childElementCount > LOG_LINES) live.log.lastChild?.remove();
    live.worstLoad = speaker.engine?.sounding ? Math.max(live.worstLoad, speaker.engine.load) : 0;
    if (!live.due) requestAnimationFrame(updateWatchers);
    live.due = true;
}

/** @param {Run} run */
function runLine(run) {
    const status = run.awaits
        ? badge("warning", `waiting for the ${run.awaits}`)
        : run.paused
          ? badge("plain", "paused")
          : run.leaving && badge("plain", "fading out");
    return el(
        ".row.close.run",
        el("strong", run.name),
        status,
        run.beat > 0 &&
            el(
                "span.faint",
                `bar ${run.bar}, beat ${run.beat} `,
                el("span.beats", "●".repeat(Math.min(run.beat, 8))),
            ),
    );
}

function runsPanel() {
    const list = el(".runs", {tabIndex: 0, ariaLabel: "Cues that are playing", role: "group"});
    let shown = "";
    whilePlaying(engine => {
        const runs = engine?.runs ?? [],
            now = JSON.stringify(runs.map(run => ({...run, position: 0, mailboxes: 0})));
        if (now !== shown) fill(list, runs.length ? runs.map(runLine) : note("No cue is playing."));
        shown = now;
    });
    return el(
        ".part",
        el(
            ".row.apart",
            el("h3", "Playing"),
            actionButton("stop", "Stop all", () => stopEntry()),
        ),
        list,
    );
}

function metersPanel() {
    const figures = el("p.note.cost"),
        {bank} = editor.state,
        height = 64;
    const meters = plot(
        "The level of each voice, and of the left and right outputs",
        height,
        (pen, width) => {
            const voices = speaker.engine?.voices ?? [],
                step = width / (VOICES + 3);
            /** @param {number} slot @param {string} colourName @param {number} level */
            function meter(slot, colourName, level) {
                drawBox(pen, "sunk", slot * step, 0, step - 2, height);
                drawBox(
                    pen,
                    colourName,
                    slot * step,
                    height,
                    step - 2,
                    -Math.max(Math.sqrt(level) * height, 3),
                );
            }
            for (let voice = 0; voice < VOICES; voice++) {
                const [use, level] = voices[voice] ?? ["free", 0];
                meter(voice, VOICE_COLOURS[/** @type {keyof VOICE_COLOURS} */ (use)], level / 255);
            }
            speaker.peaks.forEach((peak, side) => {
                meter(VOICES + 1 + side, "good", peak);
                drawText(pen, side ? "R" : "L", (VOICES + 1.5 + side) * step - 1, 8, "center", "ink");
            });
        },
    );
    let wasSounding = true;
    whilePlaying(engine => {
        const sounding = !!engine?.sounding || speaker.peaks.some(peak => peak > 0.001),
            used = engine?.voices.filter(([use]) => use !== "free").length ?? 0;
        if (!sounding && !wasSounding) return;
        wasSounding = sounding;
        meters.redraw();
        const load = engine?.sounding
            ? `CPU ${(100 * engine.load).toFixed(1)}%, at most ${(100 * live.worstLoad).toFixed(1)}%`
            : "CPU: play to measure";
        fill(figures, `${used} of ${VOICES} voices · ${load}`);
    });
    return el(
        ".part",
        el(
            ".row.close",
            el("h3", "Voices"),
            key("program", "song"),
            key("mixer", "effect"),
            key("irq", "state"),
        ),
        meters,
        figures,
        bank.size > 0 && note(`The bank takes ${sizeText(bank.size)} of ROM, at ${whole(bank.hertz)} Hz`),
    );
}

/**
 * A slider and a figure for something that the game would set.
 * @param {string} id @param {string} label @param {number[]} range @param {number} value
 * @param {(value: number) => void} set @param {(engine: Engine) => number | undefined} [follow]
 */
function liveControl(id, label, [least, most], value, set, follow) {
    const figure = identified(
        el("input", {type: "number", ariaLabel: `${label}, as a figure`, value: String(value)}),
        `${id}:figure`,
    );
    const range = slider(id, label, value, [least, most], moved => set((figure.valueAsNumber = moved)));
    figure.onchange = () => set((range.valueAsNumber = Math.trunc(figure.valueAsNumber) || 0));
    whilePlaying(engine => {
        const now = engine && follow?.(engine);
        if (
            typeof now === "number" &&
            now !== figure.valueAsNumber &&
            !range.matches(":active") &&
            document.activeElement !== figure
        )
            figure.valueAsNumber = range.valueAsNumber = now;
    });
    return [el("span.label", {title: label}, label), range, figure];
}

/** A named mailbox's slider covers the curves that follow it. @param {string} name @param {ValueMap[]} curves */
function mailboxRange(name, curves) {
    const inputs = curves
        .filter(curve => asText(curve.from).replace("$", "") === name)
        .flatMap(curve => numbersOfPoints(curve.points).map(([input]) => input));
    return inputs.length ? [Math.min(...inputs), Math.max(...inputs)] : [0, 100];
}

/** @param {Mailbox} mailbox @param {Entry | undefined} cue @param {ValueMap[]} curves */
function mailboxControl({name, number, local}, cue, curves) {
    /** @type {Command} */
    const command = local
        ? {action: "local", section: "cues", name: cue?.name, index: number}
        : {action: "global", index: number};
    const {range, usual} = DRIVING[number] ?? {range: mailboxRange(name, curves), usual: 0};
    return liveControl(
        `live/${name}`,
        name,
        range,
        speaker.settings.get(settingKey(command))?.value ?? usual,
        value => sendSetting({...command, value}),
        engine =>
            local
                ? engine.runs.findLast(run => run.name === cue?.name)?.mailboxes[number]
                : engine.mailboxes[number],
    );
}

/** The command holds x and y in the halves of one number. @param {Entry} cue @param {number} reach */
function locationControls(cue, reach) {
    /** @type {Command} */
    const command = {action: "location", section: "cues", name: cue.name};
    const packed = speaker.settings.get(settingKey(command))?.value ?? 0,
        at = [(packed << 16) >> 16, packed >> 16];
    return ["x", "y"].map((axis, index) =>
        liveControl(`live/location/${axis}`, `location ${axis}`, [-reach, reach], at[index], value => {
            at[index] = value;
            sendSetting({...command, value: (at[1] << 16) | (at[0] & 0xffff)});
        }),
    );
}

function mailboxesPanel() {
    const cues = entriesOf("cues"),
        cue = chosenEntry(cues),
        all = allMailboxes();
    /** @param {Entry} each */
    const curvesOf = each => asList(valueAt(entryPlace(each, "curves"))).filter(isMap);
    const curves = cues.flatMap(curvesOf);
    /** @param {boolean} local */
    const controls = local =>
        all.filter(each => each.local === local).map(each => mailboxControl(each, cue, curves));
    const far = cue && Number(valueIn(valueAt(entryPlace(cue, "position")), "far"));
    const reach =
        far ||
        (cue && curvesOf(cue).some(curve => curve.from === "distance")
            ? mailboxRange("distance", curvesOf(cue))[1]
            : 0);
    const list = el(
        ".mailboxes",
        controls(false),
        cue && [
            el("strong", `Each call of ${cue.name}`),
            reach > 0 && locationControls(cue, reach),
            controls(true),
        ],
    );
    list.dataset.pane = "mailboxes";
    return el(".part", el("h3", "Mailboxes ", el("span.note", "for trying out; not saved")), list);
}

function liveDock() {
    return el(
        "aside.dock",
        {ariaLabel: "The engine"},
        runsPanel(),
        metersPanel(),
        mailboxesPanel(),
        el(".part", el("h3", "Callbacks and dropped sounds"), live.log),
    );
}
