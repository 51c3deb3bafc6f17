// The cue editor's page. docs/editor.md describes it.

/** @type {Record<string, () => Part>} */
const VIEWS = {
    cues: () => sectionView("cues"),
    transitions: transitionsView,
    buses: busesView,
    events: () => sectionView("events"),
    states: () => sectionView("states"),
    pool: poolView,
    sheet: sheetView,
};

function chosenView() {
    const view = routeValue("view") ?? "";
    return Object.hasOwn(VIEWS, view) ? view : "cues";
}

function pageHeader() {
    const {sheets, canUndo, canRedo} = editor.state;
    const name =
        sheets.length === 1
            ? el("h1", baseName(sheets[0].path))
            : choiceBox(
                  "sheet",
                  "The sheet that new things go into",
                  String(chosenSheet()),
                  sheets.map((sheet, index) => [String(index), sheet.path]),
                  sheet => void go({sheet}),
              );
    const views = Object.keys(VIEWS).map(view =>
        actionButton(`view:${view}`, titleOf(view), () => go({view, find: null}), {
            ariaPressed: String(view === chosenView()),
        }),
    );
    return el(
        "header.row",
        name,
        el(".tabs", views),
        el(
            ".tabs.last",
            drawing.status,
            actionButton("advanced", "Advanced", () => go({advanced: isAdvanced() ? null : 1}), {
                ariaPressed: String(isAdvanced()),
                title: "Show steps, curves, mailboxes and priorities",
            }),
            actionButton("undo", "Undo", () => travel(false), {disabled: !canUndo, title: "Ctrl+Z"}),
            actionButton("redo", "Redo", () => travel(true), {disabled: !canRedo, title: "Ctrl+Shift+Z"}),
            actionButton("export", "Export", exportBank, {
                title: "Write the bank, its C header and a ROM beside the sheet",
            }),
        ),
    );
}

/** @returns {Part} */
function pageContent() {
    return [pageHeader(), refill(drawing.view, VIEWS[chosenView()]()), drawing.message, liveDock()];
}

/** Text that is being typed has an undo of its own. @param {KeyboardEvent} event */
function obeyShortcut(event) {
    const {target} = event,
        isTyping =
            target instanceof HTMLInputElement &&
            target.type !== "range" &&
            target.value !== target.defaultValue &&
            target.type !== "checkbox";
    const letter = event.ctrlKey || event.metaKey ? event.key.toLowerCase() : "",
        view = chosenView();
    const chosen = chosenEntry(entriesOf(view === "events" || view === "states" ? view : "cues"));
    if ((letter === "z" || letter === "y") && !isTyping) travel(letter === "y" || event.shiftKey);
    else if (letter === "s") saveTyping();
    else if (letter === "enter" && chosen) void fireEntry(chosen);
    else if (letter === ".") stopEntry();
    else return;
    event.preventDefault();
}

// The tab may be closing, so this change waits for no sound to be stocked.
function saveTyping() {
    editor.lastSaveSeconds = 0;
    if (document.activeElement instanceof HTMLInputElement && document.activeElement.onblur)
        document.activeElement.dispatchEvent(new Event("change"));
}

async function startEditor() {
    editor.schema = await ask("schema", {});
    await refreshState();
    showPage(
        `${baseName(editor.state.sheets[0].path)} - gbascope`,
        takingDrops(drawing.root, files => uploadFiles(chosenSheet(), files)),
    );
    addEventListener("popstate", redraw);
    addEventListener("pointerdown", holdDrawing, {capture: true});
    addEventListener("keydown", event => (event.ctrlKey || event.metaKey) && obeyShortcut(event));
    addEventListener("visibilitychange", saveTyping);
    addEventListener("beforeunload", event => {
        saveTyping();
        if (editor.waiting) event.preventDefault();
    });
    await redraw();
    void watchServer();
}

const started = startEditor();
pendingViews.add(started);
void started.finally(() => pendingViews.delete(started));
