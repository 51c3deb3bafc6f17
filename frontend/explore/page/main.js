// The page that `gbascope explore` leaves in its folder.

/**
 * @typedef {object} Discovery
 * @property {"load" | "mixer" | "finding" | "crash"} what
 * @property {string} kind
 * @property {string} title
 * @property {string} message
 * @property {string | null} fix
 * @property {number} frames
 * @property {string} command
 * @property {number[]} pictures The screen, or a damaged frame as shown, as meant and as their difference.
 * @property {string | null} clip The name of a WAV file beside its script.
 */

/** @typedef {{frames: number, command: string, picture: number}} Place */
/** @typedef {{name: string, size: number, source: {file: string, line: number} | null}} UnrunFunction */

/**
 * @typedef {object} Exploration
 * @property {string} rom
 * @property {number} frames
 * @property {boolean} interrupted
 * @property {number} instructions
 * @property {number} functions
 * @property {Discovery[]} discoveries
 * @property {Place[]} places
 * @property {UnrunFunction[]} never_ran
 * @property {string[]} items
 */

const EXPLORATION = /** @type {Exploration} */ (pageData());
const PICTURES = new Store(EXPLORATION.items);

/**
 * @param {number} width The least that a column may have, in pixels.
 * @param {Part} content
 */
const grid = (width, content) =>
    el("div", {style: {display: "grid", gap: "12px", gridTemplateColumns: `repeat(auto-fill, minmax(${width}px, 1fr))`}}, content);

/**
 * @param {number} item
 * @param {string} caption
 */
function captioned(item, caption) {
    return el(".stack.close", PICTURES.picture(item, caption), el("span.note", caption));
}

/**
 * @param {Discovery} discovery
 * @param {number} index
 */
function discoveryCard({what, kind, title, message, fix, frames, command, pictures, clip}, index) {
    const tone = what === "finding" || what === "crash" ? "error" : "plain";
    const captions = pictures.length > 1 ? ["As shown", "As meant", "The difference"] : ["The screen at that moment"];
    const heading = [badge(tone, kind), el("b", title), el("span.faint", `${duration(frames)} from power-on`)];
    return foldingCard({id: `discovery-${index + 1}`, tone, open: true}, heading, () => [
        el("p.sentence", message),
        fix !== null && el("p.hint", el("b", "What to do. "), fix),
        grid(240, pictures.map((item, view) => captioned(item, captions[view]))),
        clip !== null && el("a.link", {href: `discoveries/${encodeURIComponent(clip)}`}, "Hear it"),
        commandLine(command),
    ]);
}

/** @param {Place[]} places */
function contactSheet(places) {
    /** @type {(place: Place, index: number) => Part} */
    const thumbnail = ({picture, frames}, index) => routeLink({place: index + 1}, captioned(picture, `${index + 1}. Frame ${whole(frames)}`));
    function chosenCommand() {
        const place = places[Number(routeValue("place")) - 1];
        return place ? commandLine(place.command) : note("Choose a place to get the command that plays up to it.");
    }
    return [grid(160, places.map(thumbnail)), routed(["place"], chosenCommand)];
}

/** @param {UnrunFunction[]} rows */
function unrunTable(rows) {
    /** @param {UnrunFunction} row */
    const place = ({source}) => (source ? `${source.file}:${source.line}` : "");
    /** @type {Column<UnrunFunction>[]} */
    const columns = [
        {title: "Function", style: ".code", cell: row => row.name, by: row => row.name},
        {title: "Bytes", style: ".number", cell: row => whole(row.size), by: row => row.size},
        {title: "Source", style: ".code.faint", cell: place, by: place},
    ];
    const list = sortableTable({name: "unrun", columns, rows, sort: "Bytes", searched: row => `${row.name} ${place(row)}`, empty: "Every function ran."});
    return card(
        note("No discovery or budget covers these. To reach one, give the search a start with --input, --save or --from."),
        searchBox("unrun-find", "Find a function or file"),
        scrollBox("Functions that never ran", list),
    );
}

function showExploration() {
    const {rom, frames, interrupted, instructions, functions, discoveries, places, never_ran: unrun} = EXPLORATION;
    const scope = [
        `${counted(frames, "frame")} (${duration(frames)}) played${interrupted ? ", until it was interrupted" : ""}`,
        `${counted(instructions, "different instruction")} run`,
        functions && `${whole(functions - unrun.length)} of ${counted(functions, "function")} run`,
    ];
    /** @type {(id: string, title: string, content: Part) => Part} */
    const section = (id, title, content) => el("section.stack", {id}, el("h2", title), content);
    showPage(`${baseName(rom)} · gbascope explore`, [
        el("header", el("p.brand", "gbascope explore"), el("h1", baseName(rom)), note(scope.filter(Boolean).join(" · "))),
        section("discoveries", "Discoveries", discoveries.length ? discoveries.map(discoveryCard) : note("There are none.")),
        places.length > 0 && section("places", "Places reached", contactSheet(places)),
        functions > 0 && section("unrun", "Functions that never ran", unrunTable(unrun)),
    ]);
}

showExploration();
