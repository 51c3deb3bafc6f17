// Plain controls. Each has an id that names its place in the sheet, by which it keeps the focus when the page is
// drawn again.

/** A list with more choices than this gets them only when it is about to be used. */
const LONG_LIST = 100;

/** @template {HTMLElement} E @param {E} node @param {string} id */
function identified(node, id) {
    node.dataset.id = id;
    return node;
}

/** "if_playing" becomes "If playing". @param {string} word */
const titleOf = word => word.charAt(0).toUpperCase() + word.slice(1).replaceAll("_", " ");

/** @param {string} id @param {Part} text @param {() => unknown} act @param {Properties<HTMLButtonElement>} [properties] */
function actionButton(id, text, act, properties = {}) {
    return identified(el("button.button", {onclick: () => void act(), ...properties}, text), id);
}

/** A button with a sign in place of words. @param {string} id @param {string} sign @param {string} label @param {() => unknown} act */
function signButton(id, sign, label, act, disabled = false) {
    return actionButton(id, sign, act, {ariaLabel: label, title: label, disabled, className: "button sign"});
}

/**
 * A box whose text counts once Enter is pressed or the focus leaves. Escape takes the typing back.
 * @param {string} id @param {string} label @param {string} value @param {(text: string) => void} commit
 * @param {Properties<HTMLInputElement>} [properties]
 */
function textBox(id, label, value, commit, properties = {}) {
    const input = el("input", {
        type: "text",
        ariaLabel: label,
        defaultValue: value,
        autocomplete: "off",
        spellcheck: false,
        ...properties,
    });
    input.onchange = input.onblur = () => {
        if (drawing.busy || input.value === input.defaultValue || input.validity.badInput) return;
        input.defaultValue = input.value;
        commit(input.value.trim());
    };
    input.onkeydown = event => {
        if (event.key === "Enter") input.dispatchEvent(new Event("change"));
        if (event.key === "Escape") input.value = input.defaultValue;
    };
    return identified(input, id);
}

/**
 * A value that is not among the choices is shown too.
 * @param {string} id @param {string} label @param {string} value
 * @param {(string | [value: string, text: string])[]} choices @param {(value: string) => void} commit
 */
function choiceBox(id, label, value, choices, commit) {
    const pairs = choices.map(choice => (typeof choice === "string" ? [choice, choice] : choice));
    if (!pairs.some(([each]) => each === value)) pairs.push([value, value]);
    /** @param {string[][]} shown */
    const options = shown =>
        shown.map(([each, text]) => el("option", {value: each, selected: each === value}, text));
    const isLong = pairs.length > LONG_LIST;
    const select = el(
        "select",
        {ariaLabel: label},
        options(isLong ? pairs.filter(([each]) => each === value) : pairs),
    );
    if (isLong)
        select.onfocus = select.onpointerenter = () =>
            select.length < pairs.length && fill(select, options(pairs));
    select.onchange = () => commit(select.value);
    return identified(select, id);
}

/**
 * A list and a button that adds what is chosen in it. The list alone does nothing, so the arrow keys can go through it.
 * @param {string} id @param {string} label @param {(string | [value: string, text: string])[]} choices
 * @param {(value: string) => void} add
 */
function adder(id, label, choices, add) {
    const button = actionButton(
        `${id}:add`,
        label,
        () => (select.value ? add(select.value) : select.focus()),
        {disabled: !choices.length},
    );
    const select = choiceBox(`${id}:choice`, label, "", [["", "choose…"], ...choices], () => {});
    select.classList.add("adder");
    return el(".row.close", select, button);
}

/**
 * @param {string} id @param {string} label @param {number} value @param {[least: number, most: number]} range
 * @param {(value: number) => void} move Called while it is dragged.
 * @param {(value: number) => void} [commit] Called when it is let go.
 */
function slider(id, label, value, [least, most], move, commit) {
    const input = el("input", {
        type: "range",
        ariaLabel: label,
        min: String(least),
        max: String(most),
        value: String(value),
    });
    input.oninput = () => move(input.valueAsNumber);
    input.onchange = () => commit?.(input.valueAsNumber);
    return identified(input, id);
}

/** @param {string} text Such as "50%" or "-6dB". */
const percentOf = text =>
    Math.round(/db$/i.test(text) ? 100 * 10 ** (parseFloat(text) / 20) : parseFloat(text)) || 0;
/** @param {string} text Such as "250ms" or "1.5s". */
const millisecondsOf = text => Number((parseFloat(text) * (/\d\s*s$/.test(text) ? 1000 : 1)).toFixed(3)) || 0;
/** @param {number} milliseconds */
const timeText = milliseconds =>
    milliseconds && milliseconds % 100 === 0 && milliseconds >= 1000
        ? `${milliseconds / 1000}s`
        : `${milliseconds}ms`;
/** @param {number} bytes */
const sizeText = bytes =>
    bytes < 1024
        ? `${bytes} B`
        : bytes < 1 << 20
          ? `${(bytes / 1024).toFixed(1)} KB`
          : `${(bytes / (1 << 20)).toFixed(2)} MB`;

/** @param {Place} place @param {string} label @param {string} usual @param {Scope["hear"]} [hear] */
function faderControl(place, label, usual, hear) {
    const text = asText(valueAt(place)) || usual,
        figure = el("output.figure", text);
    const input = slider(
        place.id,
        label,
        percentOf(text),
        [0, 100],
        level => {
            figure.value = `${level}%`;
            if (speaker.running) hear?.(level);
        },
        level => setValue(place, `${level}%`, !!hear && speaker.running),
    );
    return el("span.fader", input, figure);
}

/** Buttons that move an item of a list, and delete it. @param {Place} list @param {number} index @param {string} what */
function itemButtons(list, index, what) {
    const item = itemPlace(list, index);
    /** @param {number} by @param {string} way */
    function mover(by, way) {
        const blocked = index + by < 0 || index + by >= asList(valueAt(list)).length;
        return signButton(
            `${item.id}:${way}`,
            by < 0 ? "↑" : "↓",
            `Move ${what} ${way}`,
            () => {
                updateValue(list, old =>
                    asList(old)
                        .toSpliced(index, 1)
                        .toSpliced(index + by, 0, asList(old)[index]),
                );
                focusNext(`${list.id}/${index + by}:${way}`);
            },
            blocked,
        );
    }
    return el("span.buttons", mover(-1, "up"), mover(1, "down"), deleteButton(item, what));
}

/** @param {Place} place @param {string} what */
const deleteButton = (place, what) =>
    signButton(`${place.id}:delete`, "✕", `Delete ${what}`, () => setValue(place, undefined));

/** @param {string} id @param {string} text @param {(files: File[]) => void} take */
function fileButton(id, text, take) {
    const input = el("input", {
        type: "file",
        multiple: true,
        hidden: true,
        accept: editor.schema.endings.join(),
    });
    input.onchange = () => take([...(input.files ?? [])]);
    return [actionButton(id, text, () => input.click()), input];
}

/** @template {HTMLElement} E @param {E} node @param {(files: File[]) => void} take */
function takingDrops(node, take) {
    node.ondragover = event => {
        event.preventDefault();
        event.stopPropagation();
        node.classList.add("dropping");
    };
    node.ondragleave = () => node.classList.remove("dropping");
    node.ondrop = event => {
        event.preventDefault();
        event.stopPropagation();
        node.classList.remove("dropping");
        take([...(event.dataTransfer?.files ?? [])]);
    };
    return node;
}
