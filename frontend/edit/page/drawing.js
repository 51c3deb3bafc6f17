// Drawing the page anew from the state. The focus, any half-typed text and the scrolling all carry over.

const drawing = {
    root: el(".editor"),
    /** These stay in place, since a long table takes a while to lay out again. */
    view: el(".view"),
    list: el(".list"),
    listPane: el(".pane.stack"),
    entries: el(".entries", {role: "list"}),
    status: el("span.status", {role: "status"}),
    message: el(".message", {role: "alert"}),
    busy: false,
    /** Settles when the pointer is let go. What is being pressed or dragged must not be replaced under it. @type {Promise<unknown> | undefined} */
    pressed: undefined,
    /** The id of a control to focus in place of the one that has the focus. */
    nextFocus: "",
    renamed: ["", ""],
    /** @type {Map<string, number>} */
    scrolls: new Map(),
};

/** @param {string} id */
function focusNext(id) {
    drawing.nextFocus = id;
}

/** Controls whose ids began with `from` will begin with `to`. @param {string} from @param {string} to */
function followRename(from, to) {
    drawing.renamed = [from, to];
}

/** As fill(), but children that stay are not touched. @param {HTMLElement} parent @param {Part[]} parts */
function refill(parent, ...parts) {
    const wanted = new Set(
        /** @type {unknown[]} */ (parts).flat(Infinity).filter(part => part instanceof Node),
    );
    for (const child of [...parent.childNodes]) if (!wanted.has(child)) child.remove();
    let next = parent.firstChild;
    for (const node of wanted) {
        if (node === next) next = next.nextSibling;
        else parent.insertBefore(node, next);
    }
    return parent;
}

/** The column on the left. @param {string} name @param {Part} tools @param {HTMLElement} entries */
function listColumn(name, tools, entries) {
    drawing.listPane.dataset.pane = name;
    return refill(
        drawing.list,
        el(".row.close", findBox("Find by name or comment"), tools),
        refill(drawing.listPane, entries),
    );
}

/** A part of the page that scrolls by itself. @param {string} name @param {Part[]} parts */
function pane(name, ...parts) {
    const node = el(".pane.stack", parts);
    node.dataset.pane = name;
    return node;
}

/** @param {string} title @param {Part} beside @param {Part[]} parts */
const titledCard = (title, beside, ...parts) => card(el(".row.apart", el("h3", title), beside), parts);

/** @param {RouteChanges} changes */
function go(changes, replace = false) {
    navigate(changes, {replace});
    return redraw();
}

/** @param {string} label */
function findBox(label) {
    const input = el("input", {
        type: "search",
        placeholder: label,
        ariaLabel: label,
        value: routeValue("find") ?? "",
    });
    input.oninput = () => go({find: input.value || null}, true);
    return identified(input, "find");
}

function showStatus() {
    const {connected, waiting, message, state} = editor;
    fill(
        drawing.status,
        !connected
            ? badge("error", "Not connected")
            : waiting
              ? badge("plain", "Saving…")
              : badge("good", "Saved"),
    );
    const lines = [
        !connected &&
            el(
                "p.error",
                "gbascope has stopped. All that was saved is in the sheet; start it again to go on.",
            ),
        state.problem &&
            el(
                "p.error",
                el("strong", "The sheet does not pack: "),
                state.problem,
                state.bank.version ? ". The last good version is what plays." : "",
            ),
        message.text && el("p", {className: message.tone}, message.text),
    ];
    fill(
        drawing.message,
        lines.map(line => line || null),
    );
}

/** @param {string} id */
const controlWithId = id =>
    /** @type {HTMLElement | null} */ (
        drawing.root.querySelector(`[data-id="${CSS.escape(id)}"]:not(:disabled)`)
    );

/** A deleted item's focus goes to the nearest control that is left. @param {string} id */
function nearestControl(id) {
    for (let stem = id; stem; stem = stem.replace(/[/:]?[^/:]*$/, "")) {
        const found =
            controlWithId(stem) ??
            drawing.root.querySelector(`[data-id^="${CSS.escape(stem)}"]:not(:disabled)`);
        if (found instanceof HTMLElement) return found;
    }
    return undefined;
}

/** Gives a function that puts the focus back as it now is. */
function holdFocus() {
    const old = document.activeElement,
        [from, to] = drawing.renamed,
        next = drawing.nextFocus;
    const own = (old instanceof HTMLElement && old.dataset.id) || "",
        id = from && own.startsWith(from) ? to + own.slice(from.length) : own;
    const typed =
        old instanceof HTMLInputElement && ["text", "number", "search"].includes(old.type) ? old : undefined;
    const selection = [typed?.selectionStart ?? null, typed?.selectionEnd ?? null];
    Object.assign(drawing, {nextFocus: "", renamed: ["", ""]});
    return () => {
        const control = (next && controlWithId(next)) || nearestControl(id);
        control?.focus({preventScroll: !next});
        if (!(control instanceof HTMLInputElement)) return;
        if (next) control.select();
        if (next || !typed || control.dataset.id !== id) return;
        if (typed.value !== typed.defaultValue) control.value = typed.value;
        if (selection[0] !== null) control.setSelectionRange(selection[0], selection[1]);
    };
}

const scrollingPanes = () =>
    /** @type {NodeListOf<HTMLElement>} */ (drawing.root.querySelectorAll("[data-pane]"));

async function redraw() {
    await drawing.pressed;
    if (editor.waiting) return;
    const restoreFocus = holdFocus();
    for (const node of scrollingPanes()) drawing.scrolls.set(node.dataset.pane ?? "", node.scrollTop);
    if (editor.message.tone === "error") keptRows.clear();
    drawing.busy = true;
    live.watchers = [];
    try {
        refill(drawing.root, pageContent());
    } finally {
        drawing.busy = false;
    }
    showStatus();
    for (const node of scrollingPanes()) node.scrollTop = drawing.scrolls.get(node.dataset.pane ?? "") ?? 0;
    for (const canvas of drawing.root.querySelectorAll("canvas")) /** @type {Plot} */ (canvas).redraw();
    restoreFocus();
    updateWatchers();
}

/** A list's own menu swallows the pointer's release, so pressing one holds nothing up. @param {PointerEvent} event */
function holdDrawing(event) {
    if (event.button || (event.target instanceof Element && event.target.closest("select"))) return;
    const ended = new AbortController();
    drawing.pressed = new Promise(done => {
        for (const type of ["pointerup", "pointercancel", "blur"])
            addEventListener(type, () => setTimeout(done), {signal: ended.signal});
    }).then(() => ended.abort());
}
