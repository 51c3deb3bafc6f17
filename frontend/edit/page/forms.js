// Forms, built from the packer's tables. Nothing here knows which keys a sheet has, only what types they may be.

const COMPARISONS = ["<", "<=", "==", "!=", ">=", ">"];

const isAdvanced = () => routeValue("advanced") === "1";

/** What a field may be set to, if it is chosen from a list. @param {Field} field @param {number} sheet @param {Scope} scope */
function choicesFor(field, sheet, {entry}) {
    const {pool} = editor.state.sheets[sheet];
    switch (field.type) {
        case "choice":
            return field.words;
        case "flag":
            return ["true", "false"];
        case "file":
        case "medium":
            return pool;
        case "sound":
            return pool.filter(file => kindOfFile(file) === "sample");
        case "bus":
            return [...new Set(entriesOf("buses").map(bus => bus.key))].filter(
                bus => entry?.section !== "buses" || bus !== entry.key,
            );
        case "mailbox":
            return [...mailboxNames(), ...field.words];
        case "cue":
            return [
                ...entriesOf("cues")
                    .filter(cue => cue.name !== entry?.name)
                    .map(cue => referenceTo(sheet, cue)),
                ...asList(valueAt(topPlace(sheet, "external"))).map(asText),
            ];
        default:
            return undefined;
    }
}

/** A value with which a field can begin. @param {Field} field @param {number} sheet @param {Scope} scope @returns {Value} */
function firstValue(field, sheet, scope) {
    if (field.example) return field.example;
    if (choicesFor(field, sheet, scope)?.length === 0)
        throw new Refusal(`there is no ${field.type} to choose yet`);
    const required = field.fields.filter(each => each.required);
    switch (field.type) {
        case "map":
            return Object.fromEntries(required.map(each => [each.key, firstValue(each, sheet, scope)]));
        case "steps":
            return [];
        case "points":
            return [
                ["0", "0"],
                ["100", "100"],
            ];
        case "comparison":
            return `$${mailboxNames()[0]} > 0`;
        case "level":
            return "100%";
        case "name":
            return "Name";
        default:
            return choicesFor(field, sheet, scope)?.at(0) ?? String(Math.max(field.min, 0));
    }
}

/** @param {Field} field @param {Place} place @param {string} label */
function numberControl(field, place, label) {
    const text = asText(valueAt(place)),
        timed = field.type === "time" || field.type === "place";
    const limits =
        field.min < field.max ? {min: String(field.min), max: String(field.max)} : timed ? {min: "0"} : {};
    const usual =
        timed && /^\d/.test(field.usual ?? "")
            ? String(millisecondsOf(field.usual ?? ""))
            : (field.usual ?? "");
    const input = textBox(
        place.id,
        label,
        text &&
            String(
                /s$/.test(text) ? millisecondsOf(text) : /%|db/i.test(text) ? percentOf(text) : Number(text),
            ),
        typed =>
            setValue(place, typed ? (timed ? timeText(Number(typed)) : String(Number(typed))) : undefined),
        {type: "number", step: field.type === "integer" ? "1" : "any", placeholder: usual, ...limits},
    );
    return el("span.amount", input, timed && el("span.faint", "ms"));
}

/** @param {Field} field @param {Place} place @param {string} label */
function flagControl(field, place, label) {
    const usual = field.usual === "true",
        box = el("input", {
            type: "checkbox",
            ariaLabel: label,
            checked: isTrue(valueAt(place) ?? field.usual),
        });
    box.onchange = () => setValue(place, box.checked === usual ? undefined : String(box.checked));
    return identified(box, place.id);
}

/** The names of the markers that a field could mean. @param {Field} field @param {Scope} scope */
function markerNames(field, {entry}) {
    const own = field.type === "place" || field.key === "entry_marker";
    return [
        ...new Set(
            own ? entry && packedCue(entry)?.markers : editor.state.bank.cues.flatMap(cue => cue.markers),
        ),
    ];
}

/** @param {Field} field @param {string} choice @param {number} index */
function choiceText(field, choice, index) {
    if (field.type === "flag") return choice === "true" ? "yes" : "no";
    return field.type === "choice"
        ? [choice.replaceAll("_", " "), field.meanings[index]].filter(Boolean).join(": ")
        : choice;
}

/** The control for a value that is neither a word nor a mailbox. @param {Field} field @param {Place} place @param {Scope} scope @param {string} label */
function constantControl(field, place, scope, label) {
    const text = asText(valueAt(place)),
        choices = field.type === "marker" ? markerNames(field, scope) : choicesFor(field, place.sheet, scope);
    if (field.type === "flag" && /^(true|false)$/.test(field.usual ?? ""))
        return flagControl(field, place, label);
    if (field.type === "level") return faderControl(place, label, field.usual ?? "100%", scope.hear);
    if (["integer", "real", "time", "place"].includes(field.type)) return numberControl(field, place, label);
    if (!choices)
        return textBox(
            place.id,
            label,
            text,
            typed => setValue(place, typed || undefined, field.type === "text"),
            {placeholder: field.usual ?? ""},
        );
    /** @type {[string, string][]} */
    const pairs = choices.map((choice, index) => [choice, choiceText(field, choice, index)]);
    if (!field.required && !field.most)
        pairs.unshift(["", `default: ${field.usual?.replaceAll("_", " ") ?? "none"}`]);
    const sign = field.type === "mailbox" && text.startsWith("$") ? "$" : "";
    return choiceBox(place.id, label, text.slice(sign.length), pairs, choice =>
        setValue(place, choice || undefined),
    );
}

/** One value. Where a word, a marker or a mailbox may stand in for it, a list offers those. @param {Field} field @param {Place} place @param {Scope} scope */
function valueControl(field, place, scope, label = titleOf(field.key)) {
    const text = asText(valueAt(place));
    const words =
        field.type === "place"
            ? markerNames(field, scope)
            : field.type === "choice" || field.type === "mailbox"
              ? []
              : field.words;
    const mailboxes =
        field.mailbox && (isAdvanced() || text.startsWith("$")) ? mailboxNames().map(name => `$${name}`) : [];
    if (!words.length && !mailboxes.length) return constantControl(field, place, scope, label);
    const stands = text.startsWith("$") || words.includes(text);
    const source = choiceBox(
        `${place.id}:source`,
        `${label}: a value, or where it comes from`,
        stands ? text : "",
        [["", "value"], ...words, ...mailboxes],
        choice =>
            setValue(
                place,
                choice ||
                    (field.required || field.most ? firstValue(field, place.sheet, scope) : field.example),
            ),
    );
    source.classList.toggle("source", !stands);
    return el("span.amount", !stands && constantControl(field, place, scope, label), source);
}

/** @param {Field} field @param {Place} place @param {Scope} scope */
function comparisonControl(field, place, scope) {
    /** @param {Value | undefined} value */
    const partsOf = value =>
        (asText(value).match(/^\s*(.*?)\s*([<>=!]+)\s*(.*?)\s*$/) ?? ["", asText(value), "!=", "0"]).slice(1);
    /** @param {number} index */
    const part = index =>
        innerPlace(
            place,
            index,
            whole => partsOf(whole)[index],
            (whole, value) =>
                partsOf(whole)
                    .with(index, asText(value) || "0")
                    .join(" "),
        );
    /** @type {Field} */
    const side = {...field, type: "integer", mailbox: true, required: true};
    return el(
        "span.amount",
        valueControl(side, part(0), scope, "Left side"),
        choiceBox(part(1).id, "Comparison", asText(valueAt(part(1))), COMPARISONS, choice =>
            setValue(part(1), choice),
        ),
        valueControl(side, part(2), scope, "Right side"),
    );
}

/** A lowest and a highest value. One that stands alone is filled out as the packer reads it. @param {Field} field @param {Place} place @param {Scope} scope */
function rangeControl(field, place, scope) {
    /** @param {Value | undefined} value */
    function endsOf(value) {
        const [first, second] = asList(value).map(asText),
            size = first.replace("-", "");
        return second
            ? [first, second]
            : field.type === "level"
              ? [first, "100%"]
              : field.min < 0
                ? [`-${size}`, size]
                : [first, first];
    }
    const name = titleOf(field.key);
    if (!asList(valueAt(place)).length)
        return actionButton(`${place.id}:add`, "Set a range", () => setValue(place, endsOf(field.example)), {
            ariaLabel: `${name}: set a range`,
        });
    /** @param {number} index @param {string} label */
    const end = (index, label) =>
        constantControl(
            field,
            innerPlace(
                place,
                index,
                whole => endsOf(whole)[index],
                (whole, value) => endsOf(whole).with(index, asText(value) || "0"),
            ),
            scope,
            `${name}, ${label}`,
        );
    return el(".row.close", end(0, "lowest"), "to", end(1, "highest"), deleteButton(place, name));
}

/** @param {Field} field @param {Place} place @param {Scope} scope */
function listControl(field, place, scope) {
    const items = asList(valueAt(place)),
        name = field.key.replace(/s$/, "").replaceAll("_", " "),
        list = field.required ? place : optionalPlace(place);
    const shown = items.map((_, index) => {
        const item = itemPlace(list, index);
        if (field.type !== "map")
            return el("span.amount", valueControl(field, item, scope), deleteButton(item, name));
        return el(".item", formOf(field.fields, item, {entry: scope.entry}), itemButtons(list, index, name));
    });
    const choices = choicesFor(field, place.sheet, scope);
    const more = choices
        ? adder(
              place.id,
              "Add",
              choices.filter(choice => !items.includes(choice)),
              choice => appendValue(list, () => choice),
          )
        : el(
              "div",
              actionButton(`${place.id}:add`, `Add ${name}`, () =>
                  appendValue(list, () => firstValue(field, place.sheet, scope)),
              ),
          );
    return el(field.type === "map" ? ".stack.close" : ".row.close", shown, items.length < field.most && more);
}

/** A map that has required keys is there or not as a whole. @param {Field} field @param {Place} place @param {Scope} scope */
function mapControl(field, place, scope) {
    if (!field.fields.some(each => each.required)) return formOf(field.fields, optionalPlace(place), scope);
    if (valueAt(place) !== undefined)
        return el(".item", formOf(field.fields, place, scope), deleteButton(place, field.key));
    return actionButton(`${place.id}:add`, `Add ${field.key}`, () =>
        setValue(place, firstValue(field, place.sheet, scope)),
    );
}

/** @param {Field} field @param {Place} place @param {Scope} scope @returns {Part} */
function fieldControl(field, place, scope) {
    if (field.type === "points") return pointsControl(field, place);
    if (field.type === "comparison") return comparisonControl(field, place, scope);
    if (field.range) return rangeControl(field, place, scope);
    if (field.most) return listControl(field, place, scope);
    return field.type === "map" ? mapControl(field, place, scope) : valueControl(field, place, scope);
}

/** The fields that a map shows: all that it has a value for, and those that it could have. @param {Field[]} fields @param {Place} place */
function shownFields(fields, place, all = isAdvanced()) {
    const map = asMap(valueAt(place), fields);
    return fields.filter(
        field => valueIn(map, field.key) !== undefined || (belongs(field, map) && (all || !field.advanced)),
    );
}

/**
 * @param {Field[]} fields @param {Place} place @param {Scope} scope
 * @param {(field: Field) => boolean} [wanted] Which of them, where others are shown elsewhere.
 * @returns {HTMLElement}
 */
function formOf(fields, place, scope, wanted = () => true) {
    return el(
        ".form",
        shownFields(fields, place)
            .filter(wanted)
            .map(field => {
                const control = fieldControl(
                    field,
                    keyPlace(place, field.key, fields),
                    field.key === "fader" || field.key === "master" ? scope : {entry: scope.entry},
                );
                const wide = field.type === "map" || field.type === "points",
                    help = el("span.note", field.help);
                return [
                    el("span.label", titleOf(field.key)),
                    el(
                        wide ? ".stack.close" : ".control",
                        wide ? [help, el("div", control)] : [control, help],
                    ),
                ];
            }),
    );
}
