// The screens for buses, and for what belongs to a sheet as a whole.

/** @param {Entry} bus */
function busCard(bus) {
    /** @type {Command} */
    const pause = {action: "pauseBus", section: "buses", name: bus.name};
    const paused = !!speaker.settings.get(settingKey(pause))?.value;
    const cues = entriesOf("cues").filter(cue => valueAt(entryPlace(cue, "bus")) === bus.key);
    const pauseButton = actionButton(`${bus.place.id}:pause`, paused ? "Resume" : "Pause", () => {
        sendSetting({...pause, value: Number(!paused)});
        return redraw();
    });
    return card(
        entryHead(bus),
        formOf(sheetField("buses").fields, bus.place, {entry: bus, hear: hearingOf(bus)}),
        el(
            ".row",
            pauseButton,
            note(
                cues.length
                    ? `${counted(cues.length, "cue")}: ${shortList(cues.map(cue => cue.name))}`
                    : "No cue plays through it yet; choose it as a cue's bus.",
            ),
        ),
    );
}

function busesView() {
    /** @type {Scope} */
    const scope = {hear: value => sendCommands({action: "master", value})};
    return pane(
        "buses",
        titledCard(
            "Buses",
            newEntryButton("buses"),
            note(`${sheetField("buses").help}.`),
            formOf(editor.schema.sheet, sheetPlace(chosenSheet()), scope, field => field.key === "master"),
        ),
        entriesOf("buses").map(busCard),
    );
}

/** @param {number} sheet */
function mailboxesCard(sheet) {
    const all = optionalPlace(topPlace(sheet, "mailboxes")),
        names = keysOf(valueAt(all));
    const free = mailboxNames()
        .filter(name => /^(local|global)\d+$/.test(name))
        .map(name => name.replace(/\d/, " $&"));
    const rows = names.map((name, index) => {
        const place = keyPlace(all, name);
        return el(
            ".row.close",
            textBox(`${all.id}/${index}:name`, "Mailbox's name", name, typed =>
                renameMailbox(sheet, name, typed),
            ),
            choiceBox(`${all.id}/${index}`, `Number of ${name}`, asText(valueAt(place)), free, choice =>
                setValue(place, choice),
            ),
            deleteButton(place, name),
        );
    });
    const buttons = ["global", "local"].map(kind => {
        const number = free.find(each => each.startsWith(kind));
        return actionButton(
            `${all.id}:${kind}`,
            `New ${kind} mailbox`,
            () => {
                setValue(keyPlace(all, unusedName("mailbox", mailboxNames())), number);
                focusNext(`${all.id}/${names.length}:name`);
            },
            {disabled: !number},
        );
    });
    return titledCard(
        "Mailboxes",
        el("span.buttons", buttons),
        note(
            `${sheetField("mailboxes").help}. A global one is shared by all cues, and each call of a cue has its own local ones.`,
        ),
        rows,
    );
}

function sheetView() {
    const sheet = chosenSheet(),
        fields = editor.schema.sheet;
    /** @param {(field: Field) => boolean} wanted */
    const form = wanted =>
        formOf(
            fields,
            sheetPlace(sheet),
            {},
            field =>
                !["section", "mailboxes"].includes(field.type) && field.key !== "master" && wanted(field),
        );
    return pane(
        "sheet",
        mailboxesCard(sheet),
        titledCard(
            editor.state.sheets[sheet].path,
            null,
            form(field => field.type !== "map"),
        ),
        titledCard(
            "MIDI",
            null,
            form(field => field.type === "map"),
        ),
    );
}
