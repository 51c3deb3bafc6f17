// A medium's markers. A sheet has them as a map from a place to one text or several; here they are a flat list.

/** @param {Value | undefined} map @returns {[spot: string, text: string][]} */
const markersOf = map =>
    keysOf(map).flatMap(spot =>
        asList(valueIn(map, spot)).map(text => /** @type {[string, string]} */ ([spot, asText(text)])),
    );

/** @param {[spot: string, text: string][]} markers @returns {ValueMap} */
function markerMap(markers) {
    return Object.fromEntries(
        markers.map(([spot]) => {
            const texts = markers.filter(([each]) => each === spot).map(([, text]) => text);
            return [spot, texts.length > 1 ? texts : texts[0]];
        }),
    );
}

/** One marker's place (0) or text (1). Removing either removes the marker. @param {Place} markers @param {number} number @param {0 | 1} part */
function markerPlace(markers, number, part) {
    return innerPlace(
        markers,
        `${number}/${part ? "text" : "at"}`,
        whole => markersOf(whole)[number]?.[part],
        (whole, value) => {
            const list = markersOf(whole);
            if (value && list[number]) list[number][part] = asText(value);
            return markerMap(value ? list : list.toSpliced(number, 1));
        },
    );
}

/** @param {Place} markers @param {string} spot */
function addMarker(markers, spot) {
    updateValue(markers, old =>
        markerMap([
            ...markersOf(old),
            [
                spot,
                unusedName(
                    "marker",
                    markersOf(old).map(([, text]) => text),
                ),
            ],
        ]),
    );
}

/** What a marker does is in its text: "Callback:Tag", "Mailbox:name=1", or any other name. @param {Place} place */
function markerMeaning(place) {
    const text = asText(valueAt(place)),
        [, word = "", rest = text] = text.match(/^\s*(callback|mailbox)\s*:\s*(.*)$/i) ?? [],
        kind = word.toLowerCase();
    const [name, amount = "1"] = kind === "mailbox" ? rest.replace("$", "").split(/\s*=\s*/) : [rest];
    /** @param {string} how @param {string} what */
    const set = (how, what, number = amount) =>
        setValue(place, how === "mailbox" ? `Mailbox:${what}=${number}` : how ? `Callback:${what}` : what);
    return [
        choiceBox(
            `${place.id}:kind`,
            "What the marker does",
            kind,
            [
                ["", "names the place"],
                ["callback", "calls the game"],
                ["mailbox", "sets a mailbox"],
            ],
            how => set(how, how === "mailbox" ? mailboxNames()[0] : name),
        ),
        kind === "mailbox"
            ? [
                  choiceBox(place.id, "Mailbox", name, mailboxNames(), choice => set(kind, choice)),
                  textBox(`${place.id}:value`, "Value", amount, typed => set(kind, name, typed), {
                      type: "number",
                  }),
              ]
            : textBox(place.id, kind ? "Tag" : "Marker's name", name, typed => set(kind, typed)),
    ];
}

/** A place in a medium: ORDER:ROW in a song, and otherwise milliseconds. @param {Field} field @param {Place} place @param {boolean} isSong */
function spotControl(field, place, isSong) {
    return constantControl({...field, type: isSong ? "spot" : "time"}, place, {}, titleOf(field.key));
}

/** @param {Place} markers @param {Axis} axis */
function markerList(markers, axis) {
    const field = /** @type {Field} */ (editor.schema.media.song.find(each => each.type === "markers"));
    const rows = markersOf(valueAt(markers)).map((_, number) =>
        el(
            ".row.close.marker",
            el("span.faint", "At"),
            spotControl({...field, key: "marker's_place"}, markerPlace(markers, number, 0), axis.isSong),
            markerMeaning(markerPlace(markers, number, 1)),
            deleteButton(markerPlace(markers, number, 1), "marker"),
        ),
    );
    return [
        rows,
        el(
            ".row.close",
            actionButton(`${markers.id}:add`, "Add marker", () =>
                addMarker(markers, axis.text(axis.snap(axis.length / 2, axis.length))),
            ),
            note(
                "Or double-click the timeline. Drag a flag, or move it with the arrow keys; hold Shift to keep off the beats.",
            ),
        ),
    ];
}
