// A cue's script: steps that are added, moved and deleted by buttons.

/** @param {Field[]} fields @param {number} sheet @param {Scope} scope @returns {Value} */
function newStep([kind, ...options], sheet, scope) {
    if (kind.type === "nothing") return kind.key;
    return Object.fromEntries(
        [kind, ...options.filter(field => field.required || field.example)].map(field => [
            field.key,
            firstValue(field, sheet, scope),
        ]),
    );
}

/** @param {Place} list @param {number} index @param {Scope} scope */
function stepView(list, index, scope) {
    const step = itemPlace(list, index),
        fields = stepFields(valueAt(step)),
        buttons = itemButtons(list, index, "step");
    if (!fields) return el("li.step", el(".head", el("span.toned.error", "An unknown step"), buttons));
    const [kind, ...others] = fields,
        options = optionsPlace(step, kind),
        shown = shownFields(others, options, true);
    const value =
        kind.type !== "nothing" &&
        fieldControl({...kind, required: true}, keyPlace(step, kind.key, fields), scope);
    const settings = shown
        .filter(field => field.type !== "steps")
        .map(field =>
            el(
                "span.amount",
                {title: field.help},
                el("span.faint", field.key),
                fieldControl(field, keyPlace(options, field.key, fields), scope),
            ),
        );
    const bodies = shown
        .filter(field => field.type === "steps")
        .map(field => {
            const body = keyPlace(step, field.key);
            return el(
                ".body",
                field.key !== "steps" && el("span.faint", field.key),
                stepsView(field.required ? body : optionalPlace(body), scope),
            );
        });
    return el(
        "li.step",
        el(
            ".head",
            el(".row.close", el("strong", {title: kind.help}, titleOf(kind.key)), value, settings),
            buttons,
        ),
        bodies,
    );
}

/** @param {Place} list @param {Scope} scope @returns {HTMLElement} */
function stepsView(list, scope) {
    const kinds = editor.schema.steps;
    return el(
        ".stack.close",
        el(
            "ol.steps",
            asList(valueAt(list)).map((_, index) => stepView(list, index, scope)),
        ),
        adder(
            list.id,
            "Add step",
            kinds.map(([kind]) => [kind.key, `${titleOf(kind.key)}: ${kind.help.toLowerCase()}`]),
            name =>
                appendValue(list, () =>
                    newStep(kinds.find(([kind]) => kind.key === name) ?? [], list.sheet, scope),
                ),
        ),
    );
}

/** @param {Entry} entry */
function scriptCard(entry) {
    const steps = entryPlace(entry, "steps"),
        hasMedia = asList(valueAt(entryPlace(entry, "media"))).length > 0;
    if (valueAt(steps) === undefined)
        return (
            isAdvanced() &&
            titledCard(
                "Steps",
                actionButton(`${steps.id}:begin`, "Use steps in place of the preset", () =>
                    setValue(steps, hasMedia ? ["play"] : []),
                ),
            )
        );
    const back = actionButton(`${steps.id}:end`, "Use a preset", () =>
        updateValue(entry.place, cue => ({media: [], ...withKey(asMap(cue, []), "steps", undefined)})),
    );
    return titledCard("Steps", back, stepsView(steps, {entry}));
}
