// A drawn frame's video state: its layers, sprites, tiles, maps and palettes. emu/probe/video has worked out where
// every tile lies and which colours it has; this only copies them to the screen.

const VIDEO = {
    palette: 0x05000000,
    vram: 0x06000000,
    bank: 16,
    spriteColours: 256,
    tileBlock: 0x4000,
    firstSpriteBlock: 4,
};
const AT_FRAME_END =
    "This is the state as the frame ends, so a raster effect shows as it was on the last line.";

/**
 * @typedef {{vram: Uint8Array, palette: number[]}} VideoMemory
 * @typedef {{offset: number, number: number, colour: number, flips: number, entry: number}} Cell
 */

/** @param {number} colour */
const colourChannels = colour => [colour & 31, (colour >> 5) & 31, (colour >> 10) & 31];

/** @param {number} colour */
function colourText(colour) {
    const [red, green, blue] = colourChannels(colour);
    return `0x${digitsOf(colour).slice(4)} (red ${red}, green ${green}, blue ${blue})`;
}

/**
 * @param {VideoState} state
 * @returns {Promise<VideoMemory>}
 */
async function videoMemory({vram, palette}) {
    const pieces = await Promise.all(vram.map(item => STORE.bytes(item)));
    return {vram: new Uint8Array(await new Blob(pieces).arrayBuffer()), palette};
}

/**
 * @param {Sheet} sheet
 * @returns {Cell[]}
 */
function sheetCells(sheet) {
    let cell = {offset: 0, number: 0, colour: 0, flips: 0, entry: 0};
    return sheet.offsets.map(
        (step, i) =>
            (cell = {
                offset: cell.offset + step,
                number: cell.number + sheet.numbers[i],
                colour: cell.colour + sheet.colours[i],
                flips: cell.flips + sheet.flips[i],
                entry: cell.entry + sheet.entries[i],
            }),
    );
}

/**
 * @param {string} label
 * @param {number} width
 * @param {number} height
 * @param {(x: number, y: number) => number | null} colourAt Null is transparent.
 */
function pixelCanvas(label, width, height, colourAt) {
    const canvas = el("canvas.pixels.clear", {width, height, role: "img", ariaLabel: label});
    const image = new ImageData(width, height),
        pixels = new Uint32Array(image.data.buffer);
    for (let at = 0; at < pixels.length; at++) {
        const colour = colourAt(at % width, Math.floor(at / width));
        if (colour !== null)
            pixels[at] =
                0xff000000 | ((colour & 0x7c00) << 9) | ((colour & 0x03e0) << 6) | ((colour & 31) << 3);
    }
    canvas.getContext("2d")?.putImageData(image, 0, 0);
    return canvas;
}

/**
 * @param {string} label
 * @param {VideoMemory} memory
 * @param {Sheet} sheet
 * @param {Cell[]} cells
 */
function sheetCanvas(
    label,
    {vram, palette},
    {columns, rows, cell_width: width, cell_height: height, bits},
    cells,
) {
    return pixelCanvas(label, columns * width, rows * height, (x, y) => {
        const {offset, colour, flips} = cells[Math.floor(y / height) * columns + Math.floor(x / width)];
        const pixel = ((y % height) ^ (flips & 2 ? 7 : 0)) * width + ((x % width) ^ (flips & 1 ? 7 : 0));
        const at = offset + ((pixel * bits) >> 3);
        if (bits === 16) return vram[at] | (vram[at + 1] << 8);
        const value = bits === 8 ? vram[at] : (vram[at] >> (4 * (pixel & 1))) & 15;
        return value && offset >= 0 ? palette[colour + value] : null;
    });
}

/**
 * @param {Cell} cell
 * @param {number} bits
 */
const tileFacts = ({offset, number, colour}, bits) => [
    ["Tile", `${number}, ${offset < 0 ? "beyond the backgrounds' VRAM" : `at ${hex(VIDEO.vram + offset)}`}`],
    ["Colours", bits === 4 ? `palette bank ${(colour % VIDEO.spriteColours) / VIDEO.bank}` : "all 256"],
];

/**
 * @param {Part} title
 * @param {Part} content
 * @param {Part} [text]
 */
const figure = (title, content, text) =>
    el("figure.stack.close", el("figcaption", el("b", title), " ", el("span.note", text)), content);

/** @param {VideoState} state */
function layersView({display, layers}) {
    const [drawn, empty] = [true, false].map(wanted =>
        layers.filter(layer => (layer.picture !== null) === wanted),
    );
    return [
        el("p", display),
        el(
            ".figures",
            drawn.map(({name, text, picture}) =>
                figure(name, el(".clear", STORE.picture(picture ?? 0, `${name} alone`)), text),
            ),
        ),
        empty.length > 0 &&
            note("Nothing is drawn by ", empty.map(({name, text}) => `${name} (${text})`).join("; "), "."),
        note(
            "Each layer is shown alone as the beam drew it, before windows and effects. The chequer is transparent.",
        ),
    ];
}

/**
 * The cycles that each line's sprites need, level with the picture beside it.
 * @param {VideoState} state
 */
function spriteLoadPlot({sprite_lines: lines}) {
    const HEIGHT = 320,
        most = greatest(lines, line => Math.max(line.cycles, line.limit)) * 1.04,
        row = HEIGHT / lines.length;
    const canvas = plot("Sprite cycles on each line", HEIGHT, (pen, width) => {
        drawBox(pen, "sunk", 0, 0, width, HEIGHT);
        lines.forEach(({cycles, limit}, y) =>
            drawBox(pen, cycles >= limit ? "error" : "program", 0, y * row, (cycles * width) / most, row),
        );
        drawPaths(pen, "ink", [lines.map(({limit}, y) => [(limit * width) / most, y * row])], {dash: [4, 3]});
        drawText(
            pen,
            `limit ${whole(lines[0].limit)}`,
            (lines[0].limit * width) / most - 5,
            10,
            "right",
            "ink",
        );
    });
    return withGridTips(
        canvas,
        {columns: 1, rows: lines.length, start: () => ({x: 0, y: fullestLine(lines)})},
        ({y}) => [
            el("b", `Line ${y}`),
            el(
                "p",
                `${counted(lines[y].count, "sprite")}, for ${whole(lines[y].cycles)} of its ${whole(lines[y].limit)} cycles`,
            ),
        ],
    );
}

/** @param {VideoState["sprite_lines"]} lines */
function fullestLine(lines) {
    const most = greatest(lines, line => line.cycles);
    return lines.findIndex(line => line.cycles === most);
}

/**
 * @param {VideoMemory} memory
 * @param {Sprite[]} sprites
 */
function spriteTable(memory, sprites) {
    /** @type {(title: string, field: "x" | "y" | "tile" | "priority") => Column<Sprite>} */
    const fieldColumn = (title, field) => ({
        ...figureColumn(title, ".number.spare", sprite => sprite[field]),
        ascending: true,
    });
    /** @param {Sprite} sprite */
    const thumbnail = ({number, sheet}) =>
        el(".thumbnail", sheetCanvas(`Sprite ${number}`, memory, sheet, sheetCells(sheet)));
    return sortableTable({
        name: "sprites",
        rows: sprites,
        sort: "Sprite",
        empty: "No sprite is on the screen.",
        columns: [
            {
                title: "Sprite",
                style: ".number.tight",
                cell: ({number}) => routeLink({sprite: number}, number),
                by: sprite => sprite.number,
                ascending: true,
            },
            {title: "", style: ".tight", cell: thumbnail},
            fieldColumn("X", "x"),
            fieldColumn("Y", "y"),
            {
                title: "Size",
                style: ".number",
                cell: ({sheet}) => `${8 * sheet.columns}×${8 * sheet.rows}`,
                by: ({sheet}) => sheet.columns * sheet.rows,
            },
            {
                title: "Lines",
                style: ".number",
                cell: sprite => `${sprite.first_line} to ${sprite.end_line - 1}`,
            },
            figureColumn("Cycles a line", ".number", sprite => sprite.cycles, String),
            fieldColumn("Tile", "tile"),
            fieldColumn("Priority", "priority"),
            {title: "", style: ".text.faint.spare", cell: sprite => sprite.details},
        ],
    });
}

/** @param {VideoState} state */
async function spritesView(state) {
    const {sprites, sprite_lines: lines} = state,
        layer = state.layers[state.layers.length - 1];
    const fullest = fullestLine(lines),
        outline = el("i.outline");
    if (!sprites.length && !lines[fullest].count) return note("No sprite is on the screen in this frame.");
    onRoute(outline, ["sprite"], () => {
        const sprite = sprites.find(each => each.number === routeNumbers("sprite")[0]);
        outline.hidden = !sprite;
        if (!sprite) return;
        const [left, width] = [sprite.x, sprite.width].map(pixels => cssShare(pixels, SCREEN.columns));
        const [top, height] = [sprite.y, sprite.height].map(pixels => cssShare(pixels, SCREEN.rows));
        Object.assign(outline.style, {left, top, width, height});
    });
    return [
        el(
            ".sprites",
            el(
                ".overlaid.clear",
                layer.picture !== null && STORE.picture(layer.picture, "The sprites alone"),
                outline,
            ),
            spriteLoadPlot(state),
        ),
        note(
            `The fullest line is ${fullest}, whose sprites need ${whole(lines[fullest].cycles)} of its `,
            `${whole(lines[fullest].limit)} cycles. Past the limit, the sprites with the highest numbers are lost. `,
            "The picture and the bars are as the beam drew them, and the list is OAM as the frame ends. ",
            "Click a sprite's number to outline it.",
        ),
        el(".short", scrollBox("Sprites", spriteTable(await videoMemory(state), sprites))),
    ];
}

/**
 * @param {VideoMemory} memory
 * @param {VideoState["tiles"][number]} sheets
 * @param {number} block
 */
async function tileBlock(memory, sheets, block) {
    const start = block * VIDEO.tileBlock;
    if (!memory.vram.subarray(start, start + VIDEO.tileBlock).some(Boolean)) return null;
    const [bank] = routeNumbers("colours"),
        hasBank = bank < VIDEO.bank,
        ofSprites = block >= VIDEO.firstSpriteBlock;
    const sheet = await STORE.json(
        sheets[hasBank ? "shallow" : routeValue("colours") === "deep" ? "deep" : "used"],
    );
    const colour = (ofSprites ? VIDEO.spriteColours : 0) + bank * VIDEO.bank;
    const cells = sheetCells(sheet).map(cell => (hasBank ? {...cell, colour} : cell));
    const canvas = withGridTips(sheetCanvas(`Tile block ${block}`, memory, sheet, cells), sheet, ({x, y}) =>
        facts(tileFacts(cells[y * sheet.columns + x], sheet.bits)),
    );
    canvas.style.width = cssShare(4, sheet.bits);
    const text = `${ofSprites ? "sprites" : "backgrounds"}, at ${hex(VIDEO.vram + start)}, ${sheet.bits} bits a pixel`;
    return figure(`Block ${block}`, canvas, text);
}

/** @param {VideoState} state */
async function tilesView(state) {
    const memory = await videoMemory(state);
    const choice = el(
        "select",
        el("option", {value: "used"}, "As the frame uses them"),
        el("option", {value: "deep"}, "256 colours"),
        Array.from({length: VIDEO.bank}, (_, bank) =>
            el("option", {value: String(bank)}, `Palette bank ${bank}`),
        ),
    );
    choice.onchange = () => navigate({colours: choice.value}, {from: choice});
    onRoute(choice, ["colours"], () => (choice.value = routeValue("colours") ?? "used"));
    const blocks = async () =>
        el(
            ".figures.large",
            await Promise.all(state.tiles.map((sheets, block) => tileBlock(memory, sheets, block))),
        );
    return [
        el("label", "Colours ", choice),
        routed(["colours"], () => later(blocks)),
        note("Empty blocks are left out. ", AT_FRAME_END),
    ];
}

/**
 * @param {VideoMemory} memory
 * @param {string} name
 * @param {Sheet} sheet
 */
function mapCanvas(memory, name, sheet) {
    const cells = sheetCells(sheet),
        canvas = sheetCanvas(`The map of ${name}`, memory, sheet, cells);
    canvas.style.maxWidth = `${canvas.width * (canvas.width > 512 ? 1 : 2)}px`;
    if (cells.length === 1)
        return withGridTips(canvas, {columns: canvas.width, rows: canvas.height}, ({x, y}) =>
            facts([
                [
                    "Pixel",
                    `${x}, ${y}, at ${hex(VIDEO.vram + cells[0].offset + ((y * canvas.width + x) * sheet.bits) / 8)}`,
                ],
            ]),
        );
    return withGridTips(canvas, sheet, ({x, y}) => {
        const cell = cells[y * sheet.columns + x];
        return facts([
            ["Map entry", `column ${x}, row ${y}, at ${hex(VIDEO.vram + cell.entry)}`],
            ...tileFacts(cell, sheet.bits),
            cell.flips > 0 && ["Flipped", ["horizontally", "vertically", "both ways"][cell.flips - 1]],
        ]);
    });
}

/** @param {VideoState} state */
async function mapsView(state) {
    const memory = await videoMemory(state);
    const choices = state.layers.map(
        ({name, text, map}) =>
            map !== null && {
                id: name,
                label: name,
                build: () =>
                    later(async () => figure(name, mapCanvas(memory, name, await STORE.json(map)), text)),
            },
    );
    return choices.some(Boolean) ? [tabs("map", choices), note(AT_FRAME_END)] : note("No background is on.");
}

/** @param {VideoState} state */
function palettesView({palette}) {
    const figures = ["Backgrounds", "Sprites"].map((title, half) => {
        /** @type {(x: number, y: number) => number} */
        const entryAt = (x, y) => half * VIDEO.spriteColours + y * VIDEO.bank + x;
        const canvas = pixelCanvas(
            `The palette of the ${title.toLowerCase()}`,
            VIDEO.bank,
            VIDEO.bank,
            (x, y) => palette[entryAt(x, y)],
        );
        withGridTips(canvas, {columns: VIDEO.bank, rows: VIDEO.bank}, ({x, y}) =>
            facts([
                ["Entry", `${y * VIDEO.bank + x}, at ${hex(VIDEO.palette + 2 * entryAt(x, y))}`],
                ["Bank", `${y}, colour ${x}`],
                ["Colour", colourText(palette[entryAt(x, y)])],
            ]),
        );
        return figure(title, el(".swatches", canvas), "a bank to a row");
    });
    return [el(".figures", figures), note(AT_FRAME_END)];
}
