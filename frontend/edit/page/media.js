// A cue's files, and the pool from which they come.

const MOST_POOL_ROWS = 300;

/** By its name alone, for a file that has not been packed. @param {string} file @returns {MediumKind} */
const kindOfFile = file =>
    /\.(mod|xm|s3m|it)$/i.test(file) ? "song" : /\.midi?$/i.test(file) ? "score" : "sample";

/** @param {Entry} entry @param {Place} list @param {number} index */
function mediumView(entry, list, index) {
    const medium = itemPlace(list, index),
        file = asText(asMap(valueAt(medium), editor.schema.media.sample).file);
    const kind = packedCue(entry)?.kinds[index] ?? kindOfFile(file),
        fields = editor.schema.media[kind];
    const opened = (routeNumbers("file")[0] ?? 0) % asList(valueAt(list)).length === index;
    /** @type {Scope["hear"]} */
    const hear = value =>
        sendCommands({action: "fader", section: "cues", name: entry.name, index: index + 1, value});
    const head = el(
        ".head",
        el(
            ".row.close",
            actionButton(`${medium.id}:open`, `${opened ? "▾" : "▸"} ${index + 1}`, () => go({file: index}), {
                ariaExpanded: String(opened),
                ariaLabel: `Show file ${index + 1}`,
            }),
            valueControl(fields[0], keyPlace(medium, "file", fields), {entry}),
            faderControl(keyPlace(medium, "fader", fields), "The file's fader", "100%", hear),
        ),
        itemButtons(list, index, "file"),
    );
    const settings = shownFields(fields, medium)
        .filter(field => !["file", "fader", "markers"].includes(field.key))
        .map(field => {
            const place = keyPlace(medium, field.key, fields);
            return el(
                "span.amount",
                {title: field.help},
                el("span.faint", titleOf(field.key)),
                field.type === "spot"
                    ? spotControl(field, place, kind === "song")
                    : fieldControl(field, place, {entry}),
            );
        });
    return el(
        ".step.stack.close",
        head,
        opened && [timelineView(entry, index, medium), el(".row", settings)],
    );
}

/** @param {Entry} entry */
function mediaCard(entry) {
    const list = entryPlace(entry, "media"),
        items = asList(valueAt(list));
    /** @param {File[]} files */
    const take = files => uploadFiles(entry.sheet, files, list);
    return takingDrops(
        titledCard(
            "Files",
            null,
            items.map((_, index) => mediumView(entry, list, index)),
            el(
                ".row.close",
                adder(list.id, "Add from the pool", editor.state.sheets[entry.sheet].pool, file =>
                    appendValue(list, () => file),
                ),
                fileButton(`${list.id}:upload`, "Add files…", take),
                note("Or drop them here."),
            ),
        ),
        take,
    );
}

/** How often a sheet names each file. @param {number} sheet */
function fileUses(sheet) {
    /** @type {Map<string, number>} */
    const uses = new Map();
    mapFields(valueAt(sheetPlace(sheet)) ?? {}, editor.schema.sheet, (text, field) => {
        if (field.type === "file" || field.type === "sound") uses.set(text, (uses.get(text) ?? 0) + 1);
        return text;
    });
    return uses;
}

/** "media/level_1.xm" gives "Level1". @param {string} file */
const nameForFile = file =>
    baseName(file)
        .replace(/\.\w+$/, "")
        .split(/[^\p{L}\p{N}]+/u)
        .map(titleOf)
        .join("")
        .slice(0, 20) || "Cue";

function poolView() {
    const sheet = chosenSheet(),
        uses = fileUses(sheet),
        files = [...new Set([...editor.state.sheets[sheet].pool, ...uses.keys()])].filter(searchTest("find"));
    const rows = files.slice(0, MOST_POOL_ROWS).map(file =>
        el(
            "tr",
            el("td.name", file),
            el("td", {sample: "sound", song: "module", score: "MIDI"}[kindOfFile(file)]),
            el(
                "td",
                uses.has(file)
                    ? `used ${counted(uses.get(file) ?? 0, "time")}`
                    : el("span.faint", "not used"),
            ),
            el(
                "td.tight",
                actionButton(
                    `${sheet}/pool/${file}`,
                    "Make a cue",
                    () =>
                        addEntry(
                            sheet,
                            "cues",
                            nameForFile(file),
                            kindOfFile(file) === "sample" ? {media: file} : {media: file, music: "true"},
                        ),
                    {ariaLabel: `Make a cue of ${file}`},
                ),
            ),
        ),
    );
    return pane(
        "pool",
        titledCard(
            "The pool",
            el(
                ".row.close",
                findBox("Find a file"),
                fileButton("pool:upload", "Add files…", added => uploadFiles(sheet, added)),
            ),
            el(
                ".drop",
                `Drop sound files, modules or MIDI files anywhere on this page, each of up to ${editor.schema.uploadLimit >> 20} MB. They are copied to the media folder beside the sheet.`,
            ),
            rows.length > 0 && el("table", el("tbody", rows)),
            files.length > rows.length &&
                note(`${whole(files.length - rows.length)} more are not shown; search for them by name.`),
        ),
    );
}
