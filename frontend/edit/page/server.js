// The page's side of the server. Every change goes there to be packed and saved, and the page shows what comes back.

const POLL_MILLISECONDS = 400;
/** A request that is no larger than this is completed even if the tab is closed. */
const KEEPALIVE_BYTES = 20000;

const editor = {
    /** These two are filled in before anything is drawn. */
    schema: /** @type {Schema} */ ({}),
    state: /** @type {EditorState} */ ({}),
    /** What was last refused or done. */
    message: {tone: /** @type {Tone} */ ("plain"), text: ""},
    connected: true,
    /** Changes that are on their way, which are sent one at a time. */
    waiting: 0,
    queue: Promise.resolve(),
    lastSaveSeconds: 0.05,
};

/** The server's reason for not doing something. */
class Refusal extends Error {}

/**
 * @param {string} verb @param {object | File} body @param {Record<string, string>} [query]
 * @returns {Promise<any>}
 */
async function ask(verb, body, query) {
    const token = new URLSearchParams(location.search).get("token") ?? "";
    const content = body instanceof File ? body : JSON.stringify(body);
    const keepalive = verb === "edit" && typeof content === "string" && content.length < KEEPALIVE_BYTES;
    const response = await fetch(`api/${verb}?${new URLSearchParams({token, ...query})}`, {
        method: "POST",
        body: content,
        keepalive,
    });
    if (!response.ok) throw new Refusal(await response.text());
    return response.json();
}

/** @param {Tone} tone @param {string} text */
function say(tone, text) {
    editor.message = {tone, text};
}

/** The file and line in front of a packer's message mean nothing for a change that was not made. @param {unknown} error */
function sayRefused(error) {
    say(
        "error",
        error instanceof Refusal
            ? `Not done: ${error.message.replace(/^.*?\.ya?ml:\d+: /, "")}`
            : "Not done: gbascope does not answer.",
    );
}

async function refreshState() {
    /** @type {EditorState | null} */
    const state = await ask("state", {version: editor.state.version});
    editor.state = state ?? editor.state;
    return !!state;
}

/** Runs a task after those before it, and draws the page when all are done. @param {() => Promise<unknown>} task */
function enqueue(task) {
    if (!editor.waiting++) say("plain", "");
    showStatus();
    const done = editor.queue.then(async () => {
        try {
            await task();
        } catch (error) {
            sayRefused(error);
            await refreshState().catch(() => (editor.connected = false));
        }
        if (!--editor.waiting) await redraw();
        pendingViews.delete(done);
    });
    pendingViews.add(done);
    editor.queue = done;
}

/** @returns {Roots} */
const currentRoots = () => editor.state.sheets.map(sheet => sheet.value ?? undefined);
/** @param {Place} place */
const valueAt = place => place.read(currentRoots());

/**
 * @param {(roots: Roots) => void} change
 * @param {boolean} [heard] The console has been told of it already, or it cannot be heard.
 */
async function saveChange(change, heard) {
    const before = currentRoots(),
        roots = [...before];
    change(roots);
    await stockSound(editor.lastSaveSeconds);
    const sheets = roots.map((root, index) => (root === before[index] ? null : root)),
        began = performance.now();
    editor.state = await ask("edit", {revision: editor.state.revision, sheets, heard});
    editor.lastSaveSeconds = (performance.now() - began) / 1000;
}

/** @param {Place} place @param {(old: Value | undefined) => Value | undefined} update @param {boolean} [heard] */
function updateValue(place, update, heard) {
    enqueue(() => saveChange(roots => place.write(roots, update(place.read(roots))), heard));
}

/** @param {Place} place @param {Value | undefined} value @param {boolean} [heard] */
const setValue = (place, value, heard) => updateValue(place, () => value, heard);
/** @param {Place} list @param {() => Value} makeItem It may refuse. */
const appendValue = (list, makeItem) => updateValue(list, old => [...asList(old), makeItem()]);

/** @param {boolean} forwards */
function travel(forwards) {
    enqueue(async () => (editor.state = await ask("travel", {revision: editor.state.revision, forwards})));
}

function exportBank() {
    enqueue(async () => say("good", `Wrote ${(await ask("export", {})).join(", ")}`));
}

/**
 * Copies files into a sheet's media folder.
 * @param {number} sheet @param {File[]} files @param {Place} [list] A list of media to add them to.
 */
function uploadFiles(sheet, files, list) {
    for (const file of files)
        enqueue(async () => {
            const limit = editor.schema.uploadLimit;
            if (file.size > limit) throw new Refusal(`${file.name} is over the limit of ${limit >> 20} MB`);
            /** @type {string} */
            const name = await ask("upload", file, {sheet: String(sheet), name: file.name});
            await refreshState();
            if (list) await saveChange(roots => list.write(roots, [...asList(list.read(roots)), name]));
            if (editor.message.tone !== "error")
                say("good", files.length > 1 ? `Added ${files.length} files` : `Added ${name}`);
        });
}

/** Takes up what other programs do to the sheets and their media. */
async function watchServer() {
    for (;;) {
        await new Promise(done => setTimeout(done, POLL_MILLISECONDS));
        if (editor.waiting) continue;
        editor.queue = editor.queue.then(async () => {
            const was = editor.connected,
                changed = await refreshState().catch(() => null);
            editor.connected = changed !== null;
            if (changed || was !== editor.connected) await redraw();
        });
        await editor.queue;
    }
}
