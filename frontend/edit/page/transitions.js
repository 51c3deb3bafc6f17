// The screen for transitions: how each cue starts, and what it replaces.

const TRANSITION_PLOT = {height: 120, lane: 84, top: 18, beats: 16, call: 2.5, marker: 7, fade: 5};

/** With the defaults that one key gives another. @param {Entry} entry */
function transitionOf(entry) {
    const map = asMap(valueAt(entryPlace(entry, "transition")), []);
    /** @param {string} name */
    const text = name => asText(valueIn(map, name));
    const enter = text("enter") || (text("entry_marker") ? "marker" : "start");
    const start =
        text("start") ||
        (text("marker") || (enter === "marker" && !text("entry_marker"))
            ? "marker"
            : enter === "same_position"
              ? "beat"
              : "now");
    const fade =
        text("crossfade").startsWith("$") || millisecondsOf(text("crossfade")) ? text("crossfade") : "";
    const stops = [
        ...(isTrue(valueAt(entryPlace(entry, "music"))) ? ["the music"] : []),
        ...asList(valueIn(map, "stop")).map(asText),
    ];
    return {start, enter, fade, stops, text};
}

/** @param {Entry} entry */
function transitionWords(entry) {
    const {start, enter, fade, stops, text} = transitionOf(entry);
    return (
        [
            start === "now"
                ? "Starts at once"
                : text("marker")
                  ? `Starts on the marker ${text("marker")}`
                  : `Starts on the next ${start}`,
            enter === "same_position" && "at the same position",
            enter === "marker" && `from its marker ${text("entry_marker") || "of the same name"}`,
            isTrue(text("match_tempo")) && "at the music's speed",
            stops.length
                ? `and ${fade ? "cross-fades from" : "cuts"} ${stops.join(", ")}${fade && ` over ${fade}`}`
                : fade && `and fades in over ${fade}`,
        ]
            .filter(Boolean)
            .join(", ") + "."
    );
}

/** A sketch, not to scale. @param {Entry} entry */
function transitionPlot(entry) {
    const {height, lane, top, beats, call, marker} = TRANSITION_PLOT,
        {start, fade, stops} = transitionOf(entry);
    const begin = {beat: Math.ceil(call), bar: 4, marker}[start] ?? call,
        end = begin + (fade ? TRANSITION_PLOT.fade : 0);
    return plot(`A sketch of it: ${transitionWords(entry)}`, height, (pen, width) => {
        /** @param {number} beat */
        const x = beat => (beat * width) / beats;
        const lower = top + lane;
        for (let beat = 0; beat < beats; beat++)
            drawUpright(pen, beat % 4 ? "rule" : "polling", x(beat), top, lower);
        drawPaths(
            pen,
            "faint",
            [
                stops.length
                    ? [
                          [0, top],
                          [x(begin), top],
                          [x(end), lower],
                          [width, lower],
                      ]
                    : [
                          [0, top],
                          [width, top],
                      ],
            ],
            {width: 3},
        );
        drawPaths(
            pen,
            "program",
            [
                [
                    [0, lower],
                    [x(begin), lower],
                    [x(end), top + 4],
                    [width, top + 4],
                ],
            ],
            {width: 3},
        );
        drawUpright(pen, "warning-mark", x(call), 0, lower, {width: 2, dash: [4, 3]});
        drawText(pen, "the game calls", x(call) + 5, top / 2 - 2, "left");
        drawText(pen, stops.join(", ") || "what is playing", 4, top + 12, "left", "ink");
        drawText(pen, entry.name, width - 4, top + 16, "right", "ink");
        drawText(pen, start === "now" ? "at once" : `next ${start}`, x(begin), height - 8, "center", "ink");
    });
}

/** @param {Entry} entry @param {Entry[]} entries */
function transitionDetail(entry, entries) {
    const field = /** @type {Field} */ (sheetField("cues").fields.find(each => each.key === "transition"));
    const music = entries.filter(each => each !== entry && isTrue(valueAt(entryPlace(each, "music"))));
    const first = adder(
        "transition:from",
        "Play it first",
        music.map(each => each.name),
        name => void fireEntry(music.find(each => each.name === name) ?? entry),
    );
    return [
        el("h2", `Into ${entry.name}`),
        card(
            el("p.sentence", transitionWords(entry)),
            transitionPlot(entry),
            el(
                ".row",
                "Try it:",
                music.length > 0 && first,
                actionButton("transition:go", `Go to ${entry.name}`, () => fireEntry(entry)),
            ),
        ),
        card(fieldControl(field, entryPlace(entry, "transition"), {entry})),
    ];
}

/** @param {Entry} entry */
function transitionCell(entry) {
    return el("span.note.words", {title: transitionWords(entry)}, transitionWords(entry));
}

function transitionsView() {
    const entries = entriesOf("cues"),
        chosen = chosenEntry(entries);
    return [
        listColumn("transitions", null, entryTable(entries, chosen, transitionCell)),
        pane(
            `transition ${chosen?.place.id}`,
            chosen
                ? transitionDetail(chosen, entries)
                : card(el("p", "Make a cue first, and then choose here how it starts.")),
        ),
    ];
}
