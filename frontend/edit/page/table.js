// The table of cues, events or states, and the form for the one that is chosen.

/** Rows are kept while what they show stays the same, so a long table is drawn quickly. @type {Map<string, HTMLElement>} */
let keptRows = new Map();

/** @param {Entry} entry @returns {Scope["hear"]} */
function hearingOf({section, name}) {
    if (section === "cues") return value => sendCommands({action: "fader", section, name, index: 0, value});
    return section === "buses"
        ? value => sendCommands({action: "busFader", section, name, value})
        : undefined;
}

/** @param {Entry} entry @param {string} where */
function playButtons(entry, where) {
    return el(
        "span.buttons",
        signButton(`${entry.place.id}:play${where}`, "▶", `Play ${entry.name}`, () => fireEntry(entry)),
        signButton(`${entry.place.id}:stop${where}`, "■", `Stop ${entry.name}`, () => stopEntry(entry)),
    );
}

/** @param {Entry} entry */
function chooseButton(entry) {
    return actionButton(
        `${entry.place.id}:choose`,
        entry.name,
        () => go({sheet: entry.sheet, name: entry.key, file: null}),
        {className: "choose", title: entry.name},
    );
}

/** @param {Entry} entry */
function commentAndFader(entry) {
    const comment = entryPlace(entry, "comment"),
        fader = entryPlace(entry, "fader");
    return [
        textBox(
            `${comment.id}:row`,
            `Comment on ${entry.name}`,
            asText(valueAt(comment)),
            typed => setValue(comment, typed || undefined, true),
            {placeholder: "comment"},
        ),
        faderControl({...fader, id: `${fader.id}:row`}, `Fader of ${entry.name}`, "100%", hearingOf(entry)),
    ];
}

/** @param {Entry[]} entries @param {Entry | undefined} chosen @param {(entry: Entry) => Part} cells */
function entryTable(entries, chosen, cells) {
    const kept = keptRows,
        fits = searchTest("find");
    keptRows = new Map();
    const found = entries.filter(entry =>
        fits(`${entry.name} ${asText(valueAt(entryPlace(entry, "comment")))}`),
    );
    const rows = found.map((entry, index) => {
        const id = JSON.stringify([cells.name, entry.place.id, entry.name, valueAt(entry.place)]);
        const row =
            kept.get(id) ??
            el(".entry", {role: "listitem"}, playButtons(entry, ""), chooseButton(entry), cells(entry));
        row.ariaCurrent = entry === chosen ? "true" : null;
        row.dataset.name = entry.name;
        keptRows.set(id, row);
        const begins = editor.state.sheets.length > 1 && found[index - 1]?.sheet !== entry.sheet;
        return [begins && el("h3.sheet", editor.state.sheets[entry.sheet].path), row];
    });
    const byName = new Map([...keptRows.values()].map(row => [row.dataset.name, row]));
    whilePlaying(engine => {
        const running =
            engine && chosen?.section === "cues" ? engine.runs.map(run => byName.get(run.name)) : [];
        for (const row of document.querySelectorAll(".entry.playing"))
            if (!running.some(each => each === row)) row.classList.remove("playing");
        for (const row of running) row?.classList.add("playing");
    });
    return refill(drawing.entries, rows);
}

/** @param {Entry} entry */
function entryHead(entry) {
    const {id} = entry.place,
        packed = packedCue(entry);
    return el(
        ".row",
        entry.section !== "buses" && playButtons(entry, ":head"),
        textBox(`${id}:name`, "Name", entry.key, typed => renameEntry(entry, typed), {className: "title"}),
        packed && el("span.note", `${packed.action} · needs ${sizeText(packed.size)} of ROM`),
        el(
            "span.buttons.last",
            actionButton(`${id}:copy`, "Duplicate", () =>
                addEntry(entry.sheet, entry.section, entry.key, valueAt(entry.place) ?? {}),
            ),
            actionButton(`${id}:delete`, "Delete", () => deleteEntry(entry)),
        ),
    );
}

/** @param {Entry} entry */
function entryDetail(entry) {
    const {fields} = sheetField(entry.section),
        scope = {entry, hear: hearingOf(entry)},
        isCue = entry.section === "cues";
    /** @param {Field} field */
    const isPlain = field => !isCue || !["medium", "steps", "map"].includes(field.type);
    const transition = el(
        "p",
        transitionWords(entry),
        " ",
        actionButton("transition:edit", "Change", () =>
            go({view: "transitions", sheet: entry.sheet, name: entry.key, find: null}),
        ),
    );
    const more = formOf(
        fields,
        entry.place,
        scope,
        field => !isPlain(field) && field.type === "map" && field.key !== "transition",
    );
    return [
        entryHead(entry),
        isShared(entry) &&
            el(
                "p.hint.note",
                "Part of this is shared with other entries by a YAML anchor, so changing that part here changes them too.",
            ),
        isCue && [mediaCard(entry), scriptCard(entry)],
        titledCard("Settings", null, formOf(fields, entry.place, scope, isPlain)),
        more.firstChild && titledCard("Position and curves", null, more),
        isCue && titledCard("Transition", null, transition),
    ];
}

/** @param {string} section */
function newEntryButton(section) {
    const noun = section.replace(/(?<=bus)es$|s$/, ""),
        {fields} = sheetField(section),
        sheet = chosenSheet();
    const variants = fields.find(field => field.required),
        sound = variants && choicesFor(variants.fields[0], sheet, {})?.at(0);
    return actionButton(`${section}:new`, `New ${noun}`, () => {
        if (variants && !sound)
            enqueue(() =>
                Promise.reject(new Refusal(`${section} need a sound file, so add one to the pool first`)),
            );
        else
            addEntry(
                sheet,
                section,
                section === "buses" ? noun : titleOf(noun),
                section === "buses" ? {} : {media: sound ?? []},
            );
    });
}

/** @param {string} section */
function sectionView(section) {
    const entries = entriesOf(section),
        chosen = chosenEntry(entries);
    const nothing = card(
        el("h2", `No ${section} yet`),
        el(
            "p",
            `${titleOf(section)}: ${sheetField(section).help.replace(/^./, letter => letter.toLowerCase())}.`,
        ),
        el(
            "p",
            "Drop your sound files and songs anywhere on this page, and then press the New button on the left.",
        ),
    );
    return [
        listColumn(section, newEntryButton(section), entryTable(entries, chosen, commentAndFader)),
        pane(`detail ${chosen?.place.id}`, chosen ? entryDetail(chosen) : nothing),
    ];
}
