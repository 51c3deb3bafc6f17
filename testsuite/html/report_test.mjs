// The HTML report, read in a real browser.
import assert from "node:assert/strict";
import {copyFileSync, readFileSync, writeFileSync} from "node:fs";
import {createServer} from "node:http";
import {join} from "node:path";
import {SOURCE_DIR, assertHolds, browserTests, folder, gbascope, guest} from "../support/browser.mjs";

const read = name => readFileSync(join(folder, name));
const number = text => Number(text.replaceAll(",", ""));

// The built-in ROM, which misses H-blanks from frame 40, plays stale sound from 80 and lags from 130.
const FRAMES = 160,
    LAG_FRAME = 135;
const RUN = ["--frames", `${FRAMES}`, "--keys", "40:DOWN,80:L,130:START"];
const summary = gbascope([
    "profile",
    ...RUN,
    "--source",
    SOURCE_DIR,
    "--html",
    "faults.html",
    "--json",
    "faults.json",
    "--evidence",
    "evidence",
]);
const faults = JSON.parse(read("faults.json"));
const findingOf = kind => faults.findings.findIndex(each => each.kind === kind) + 1;

gbascope(["profile", guest("scene.elf"), "--frames", "8", "--source", SOURCE_DIR, "--html", "scene.html"]);

// subject.elf has a spike while A is held, overruns H-blank with B, crashes on SELECT and gives up on START.
copyFileSync(guest("subject.elf"), join(folder, "game.elf"));
const spike = JSON.parse(
    gbascope(["profile", "game.elf", "--frames", "40", "--skip", "5", "--keys", "20-20:A", "--json", "-"]),
);
const LIMIT = spike.statistics.busy.max - 100;
writeFileSync(
    join(folder, "budget.yml"),
    `rom: game.elf
scenarios:
- {name: '<u>calm</u>', frames: 20, skip: 5, budgets: {busy: {max: 25%}}}
- {name: spike, frames: 40, skip: 5, keys: '20-20:A,30:B', budgets: {busy: {max: ${LIMIT}}, functions: {absent: {max: 1}}}}
- {name: crash, frames: 20, keys: '9:SELECT'}
- {name: fatal, frames: 20, skip: 5, keys: '1:START'}
`,
);
gbascope(["check", "budget.yml", "--html", "gate.html"]);

/** The x of a frame's bar in the chart of frames `first` to `last`. */
const barAt = (frame, first, last) => box => ({
    x: 52 + ((frame + 0.5 - first) * (box.width - 60)) / (last + 1 - first),
    y: 100,
});

/** The PNG file that an image on the page holds. */
async function pictureIn(reader, selector) {
    return Buffer.from(
        (await (await reader.find(selector)).evaluate(image => image.src)).split(",")[1],
        "base64",
    );
}

/** Whether a canvas has the same pixels as a PNG file. */
async function matchesFile(canvas, name) {
    return canvas.evaluate(async (canvas, png) => {
        const image = Object.assign(new Image(), {src: `data:image/png;base64,${png}`});
        await image.decode();
        const copy = Object.assign(document.createElement("canvas"), {
            width: image.width,
            height: image.height,
        });
        copy.getContext("2d").drawImage(image, 0, 0);
        return copy.toDataURL() === canvas.toDataURL();
    }, read(name).toString("base64"));
}

/** Goes to a cell of a grid, and gives the tip there. The keyboard's cursor must be at `from`. */
async function visitCell(reader, selector, [columns, rows], [x, y], from = [0, 0]) {
    if (reader.byKeyboard) {
        const steps = (count, back, on) => {
            const key = count < 0 ? back : on,
                far = Math.abs(count);
            return [...Array(Math.floor(far / 10)).fill(`Shift+${key}`), ...Array(far % 10).fill(key)];
        };
        await reader.tabTo(selector);
        await reader.keys(
            ...steps(x - from[0], "ArrowLeft", "ArrowRight"),
            ...steps(y - from[1], "ArrowUp", "ArrowDown"),
        );
    } else {
        await reader.point(await reader.find(selector), box => ({
            x: ((x + 0.5) * box.width) / columns,
            y: ((y + 0.5) * box.height) / rows,
        }));
    }
    return reader.tip();
}

/** Clicks, or presses Enter, where visitCell() has gone. */
async function chooseHere(reader) {
    if (reader.byKeyboard) return reader.keys("Enter");
    await reader.page.mouse.down();
    await reader.page.mouse.up();
    return reader.settle();
}

function chartTests({bothWays}) {
    bothWays("a spike in the zoomed chart gives its functions and its command", async reader => {
        await reader.open("faults.html#frame=133");
        if (reader.byKeyboard) {
            await reader.tabTo("#chart canvas");
            await reader.keys("+", "ArrowRight", "ArrowRight");
        } else {
            const chart = await reader.find("#chart canvas");
            await reader.point(chart, barAt(120, 0, FRAMES - 1));
            await reader.page.mouse.down();
            await reader.point(chart, barAt(FRAMES - 1, 0, FRAMES - 1));
            await reader.page.mouse.up();
            await reader.point(chart, barAt(LAG_FRAME, 120, FRAMES - 1));
        }
        assert.match(await reader.route("zoom"), /^1\d\d-15\d$/);
        assertHolds(await reader.tip(), `Frame ${LAG_FRAME} `, "Lag frame");
        await chooseHere(reader);
        assertHolds(
            await reader.text("#chart .panel"),
            `Frame ${LAG_FRAME} `,
            `--at ${LAG_FRAME}:160:0`,
            "Lag frame",
        );
        assertHolds((await reader.texts("#chart tbody tr"))[0], /^hw_spin 2\d\d,\d\d\d /);
        const command = (await reader.text("#chart .command code")).split(" ").slice(1);
        assertHolds(gbascope(command), `frame ${LAG_FRAME}, line 160`);
    });

    bothWays("a mark gives that occurrence and not the finding's first", async reader => {
        await reader.open("faults.html#frame=45");
        const lane = (
            await reader.page.evaluate(async () => (await STORE.json(REPORT.runs[0].series)).lanes)
        ).findIndex(each => each.kind === "hblank_missed");
        if (reader.byKeyboard) {
            await reader.tabTo("#chart canvas");
            await reader.keys(...Array(lane + 1).fill("ArrowDown"), "ArrowRight", "Enter");
        } else {
            await reader.click(await reader.find("#chart canvas"), box => ({
                ...barAt(46, 0, FRAMES - 1)(box),
                y: 240 + 18 * lane,
            }));
        }
        assertHolds(
            await reader.text("#chart .panel"),
            "Frame 46 line 8",
            "Missed H-blank",
            /--at 46:8\d:1007/,
        );
    });

    bothWays("a failed budget has a chart on which a small excess is plain", async reader => {
        await reader.open("gate.html");
        await reader.press(".verdict a", "busy.max");
        const card = `#${await reader.route("at")}`,
            chart = await reader.find(`${card} canvas`);
        assert.ok(await reader.sees(card));
        const {red, limit} = await chart.evaluate(canvas => {
            const {data, width} = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
            const rowsWith = (name, x) =>
                [...Array(208).keys()].filter(y => {
                    const pixel = [...data.subarray(4 * (y * width + x), 4 * (y * width + x) + 3)];
                    return (
                        y > 6 &&
                        `#${pixel.map(part => part.toString(16).padStart(2, "0")).join("")}` === colour(name)
                    );
                });
            const xOf = frame => Math.round(52 + ((frame + 0.5) * (width - 60)) / 40);
            return {
                red: [19, 20].map(frame => rowsWith("error", xOf(frame))),
                limit: [0, 3, 6].flatMap(x => rowsWith("ink", xOf(25) + x)),
            };
        });
        assert.deepEqual(red[0], []);
        assert.ok(limit[0] - red[1][0] >= 10, `the excess is ${limit[0] - red[1][0]} pixels high`);
        await (reader.byKeyboard ? reader.tabTo(`${card} canvas`) : reader.point(chart, barAt(20, 0, 39)));
        assertHolds(await reader.tip(), "Frame 20", "Over 100");
        assertHolds(await reader.text(`${card} .panel`), "update_enemies", "--at 20:160:0");
    });
}

function findingTests({once, bothWays}) {
    once("the first screen has every fault with its cause, and the summary's figures", async reader => {
        await reader.open("faults.html", {height: 720});
        const verdict = await reader.text(".verdict");
        faults.findings.forEach((finding, index) =>
            assertHolds(verdict, `#${index + 1} `, finding.listed_under ? "" : finding.message),
        );
        assert.ok(await reader.sees(".tiles"));
        for (const [title, figure] of [
            ["Mixer", "mixer"],
            ["CPU busy", "busy"],
            ["DMA", "dma"],
        ])
            assertHolds(
                await reader.text(".tile"),
                new RegExp(`${title} .* mean ${summary.match(`\n  ${figure} +([\\d,]+)`)[1]} cycles`),
            );
        assertHolds(
            await reader.text("#margins"),
            "V-blank Least slack",
            `${faults.sprites.max.toLocaleString("en")} of its 1,232 cycles`,
        );
        assertHolds(
            await reader.text("#sound"),
            `Headroom ${faults.levels.headroom_db} dB`.replace("-", "−"),
        );
        const [busiest] = await reader.texts("#frames .tabs button");
        const play = faults.per_frame.busy.slice(20);
        assert.ok(
            faults.statistics.busy.worst_frame < 20,
            "start-up must be the busiest for this to prove anything",
        );
        assertHolds(busiest, new RegExp(`^Busiest.* frame ${20 + play.indexOf(Math.max(...play))}$`));
    });

    once("the first screen of a gate has every failure of every scenario", async reader => {
        await reader.open("gate.html", {height: 720});
        assertHolds(
            await reader.text(".verdict"),
            "Failed: 5 of",
            "in 4 scenarios",
            "busy.max",
            "update_enemies +",
            "H-blank overrun",
            "cannot be measured",
            "jumped to unmapped address",
            "out of lives",
        );
        assert.ok(await reader.sees(".tabs"));
    });

    bothWays("a picture finding says what to do, and flips between shown and meant", async reader => {
        const id = findingOf("hblank_missed"),
            card = `#finding-${id}`;
        await reader.open("faults.html");
        await reader.press(".verdict a", "Missed H-blank");
        assertHolds(
            await reader.text(card),
            `What to do. ${faults.findings[id - 1].fix}`,
            "How to read it.",
            "A gap in it",
            "The bracket marks lines 8",
        );
        assert.deepEqual(
            await pictureIn(reader, `${card} .evidence > :last-child img`),
            read(`evidence/${id}-diff.png`),
        );
        for (const view of ["shown", "meant", "shown"]) {
            assert.deepEqual(
                await pictureIn(reader, `${card} .evidence img`),
                read(`evidence/${id}-${view}.png`),
            );
            await reader.press(`${card} button`, "Flip");
        }
    });

    bothWays("a sound finding plays its clip, with the bad samples shaded", async reader => {
        const id = findingOf("audio_stale"),
            card = `#finding-${id}`;
        await reader.open(`faults.html#at=finding-${id}`);
        await reader.press(`${card} .tabs button`, "The bad samples");
        await (reader.byKeyboard
            ? reader.tabTo(`${card} canvas`)
            : reader.point(await reader.find(`${card} canvas`), box => ({x: 27 + box.width / 2, y: 60})));
        assertHolds(await reader.tip(), "A bad sample", `frame ${faults.findings[id - 1].worst.frame}`);
        const player = await reader.find(`${card} audio`);
        await player.evaluate(async audio => {
            audio.addEventListener("play", () => (audio.dataset.played = "yes"));
            if (!audio.readyState) await new Promise(done => audio.addEventListener("loadedmetadata", done));
        });
        await chooseHere(reader);
        const heard = await player.evaluate(async (audio, id) => {
            const {left, right} = REPORT.runs[0].findings[id - 1].clip;
            const file = wavFile(await Promise.all([left, right].map(clipSamples)), 32768);
            const bytes = new Uint8Array(await file.arrayBuffer());
            return {
                played: audio.dataset.played,
                seconds: audio.duration,
                file: btoa(bytes.reduce((text, byte) => text + String.fromCharCode(byte), "")),
            };
        }, id);
        const wav = read(`evidence/${id}.wav`);
        assert.equal(heard.played, "yes");
        assert.ok(Math.abs(heard.seconds - wav.length / 4 / 32768) < 0.01);
        assert.ok(
            Buffer.from(heard.file, "base64").equals(wav),
            "the page's clip differs from the evidence file",
        );
        await reader.press(`${card} .tabs button`, "The frame before");
        assertHolds(await reader.text(card), "The mixer writes", "read twice with no stroke between");
    });

    bothWays("a raster map tells who had the bus, and its list labels self and total", async reader => {
        const card = `#finding-${findingOf("hblank_missed")}`,
            {line} = faults.findings[findingOf("hblank_missed") - 1].worst;
        await reader.open(`faults.html#at=${card.slice(1)}`);
        const list = await reader.text(`${card} .picker`),
            [, self, total] = list.match(/faults_update ([\d.]+)% ([\d.]+)%/);
        assertHolds(list, /^Function Self With callees faults_update/);
        assert.ok(Number(self) < Number(total));
        await reader.press(`${card} .picker button`, "hw_spin");
        assert.equal(await reader.text(`${card} .picker [aria-pressed=true]`), "hw_spin");
        if (reader.byKeyboard) {
            await reader.tabTo(`${card} .frame canvas`);
            await reader.keys("ArrowDown", "ArrowDown");
        } else {
            await reader.point(await reader.find(`${card} .frame canvas`), box => ({
                x: box.width / 2,
                y: 21 + 2 * (line + 70),
            }));
        }
        assertHolds(await reader.tip(), `Line ${line + 2},`, "in hw_spin from faults_update");
    });
}

function codeTests({once, bothWays}) {
    bothWays("a culprit leads to ranked source lines, which pick out their instructions", async reader => {
        await reader.open(`faults.html#at=finding-${findingOf("lag_frame")}`);
        await reader.press(`#finding-${findingOf("lag_frame")} dd a`, "faults_update");
        assert.ok(await reader.sees("#listing"));
        assert.equal(await reader.page.$eval("#listing select", choice => choice.value), "faults_update");
        const lines = "#listing [aria-label='Source lines'] tbody tr",
            rows = await reader.texts(lines);
        const shares = rows.map(parseFloat),
            source = readFileSync(join(SOURCE_DIR, "engine/demo/faults.c"), "utf8").split("\n");
        assert.deepEqual(
            shares,
            [...shares].sort((a, b) => b - a),
        );
        const [, place, line, text] = rows
            .findLast(row => row.includes("faults.c:"))
            .match(/(faults\.c:(\d+)) (.*)/);
        assert.equal(text, source[line - 1].trim().replace(/\s+/g, " "));
        await reader.press(`${lines} a`, place);
        const chosen = await reader.texts("#listing [aria-label=Instructions] tr.chosen");
        assert.ok(chosen.length > 0 && chosen.every(row => row.endsWith(place)), chosen.join("\n"));
    });

    bothWays("a table sorts both ways and by name, and says when nothing matches", async reader => {
        const cells = column => reader.texts(`[aria-label=Functions] tbody td:nth-child(${column})`);
        await reader.open("faults.html#at=functions");
        const [most] = await cells(2);
        await reader.press("[aria-label=Functions] th button", "Self");
        assert.equal((await cells(2)).at(-1), most);
        await reader.press("[aria-label=Functions] th button", "Function");
        const names = await reader.texts("[aria-label=Functions] tbody a");
        assert.deepEqual(names, [...names].sort(new Intl.Collator("en", {numeric: true}).compare));
        await reader.type("#functions input", "SKY_DRAW_L");
        assert.deepEqual(await cells(1), ["sky_draw_line"]);
        await reader.keys("z");
        assert.deepEqual(await cells(1), ["Nothing matches “SKY_DRAW_Lz”."]);
    });

    bothWays("the flame graph can be searched and zoomed, and its callers stay readable", async reader => {
        await reader.open("faults.html#at=flame");
        await reader.type("#flame input", "hw_spin");
        const [, cycles] = (await reader.text("#flame [role=status]")).match(/for ([\d,]+) /);
        assert.ok(
            Math.abs(number(cycles) - faults.functions.find(each => each.name === "hw_spin").total / FRAMES) <
                100,
        );
        assert.ok((await reader.texts(".flame .found")).length > 0);
        if (reader.byKeyboard) {
            await reader.tabTo(".flame button");
            await reader.keys("ArrowDown", "ArrowDown");
            assertHolds(await reader.tip(), "main With callees a frame");
            await reader.keys("Enter");
        } else {
            await reader.press(".flame [aria-label=main]");
        }
        assertHolds(await reader.text("#flame [role=status]"), "Zoomed to main");
        const contrast = await reader.page.$eval(".flame [aria-label=_start]", box => {
            const {color, backgroundColor, opacity} = getComputedStyle(box);
            const light = [color, backgroundColor].map(text =>
                text
                    .match(/\d+/g)
                    .reduce((sum, part, i) => sum + [0.2126, 0.7152, 0.0722][i] * (part / 255) ** 2.2, 0.05),
            );
            return (opacity * Math.max(...light)) / Math.min(...light);
        });
        assert.ok(contrast >= 4.5, `the contrast is ${contrast}`);
    });

    once("--no-source leaves the text out and says so", async reader => {
        const line = "while (VCOUNT != VISIBLE_LINES) {";
        gbascope([
            "profile",
            guest("scene.elf"),
            "--frames",
            "8",
            "--source",
            SOURCE_DIR,
            "--no-source",
            "--html",
            "bare.html",
        ]);
        assert.ok(read("scene.html").includes(line) && !read("bare.html").includes(line));
        assert.ok(!read("scene.html").includes("A still scene"));
        await reader.open("bare.html#function=wait_for_vblank");
        assertHolds(await reader.text("#listing"), "scene.c:", "left out by --no-source");
    });
}

function videoTests({bothWays}) {
    bothWays("a pixel tells what made it and who wrote each part", async reader => {
        await reader.open("scene.html#drawn=4&at=frames");
        assert.equal(
            await visitCell(reader, "#frames .screen img", [240, 160], [121, 81], [120, 80]),
            "Pixel 121, 81",
        );
        await chooseHere(reader);
        assertHolds(
            await reader.text(".history"),
            "Pixel 121, 81 0x7FFF",
            "BG0, text, priority 1",
            "by load_tiles",
            /BG0HOFS is 0 Written in frame \d, line 80, by DMA0 from scrolls/,
            "BG0VOFS is 0 Never written",
            /column 15, row 10, at 0x0600FA9E, is 0x2402.* by build_map/,
            /tile 2, at 0x06000040.* by DMA3 from tile_art/,
            /background palette entry 35.* by set_colours/,
        );
        await visitCell(reader, ".history img", [240, 160], [91, 41], [121, 81]);
        await chooseHere(reader);
        assertHolds(
            await reader.text(".history"),
            "Pixel 91, 41 0x01EF",
            "sprite 6, 16x16",
            "by place_sprites",
            "by draw_hero",
            "alpha blending of 8/16 and 8/16",
            "BG0, text",
        );
        await reader.back();
        assertHolds(await reader.text(".history"), "Pixel 121, 81");
    });

    bothWays("the video state is what the debugger draws", async reader => {
        const show = async title => {
            await reader.press("#frames .panel .tabs button", title);
            await reader.checkView();
        };
        gbascope(
            ["debug", guest("scene.elf"), "--at", "5:160:0"],
            "layers obj to obj.png\nsprites 5 to hero.png\ntiles 0 to tiles.png\nmap bg0 to map.png\n",
        );
        await reader.open("scene.html#at=frames");
        await show("Layers");
        assertHolds(await reader.text("#frames figure"), "BG0 text, priority 1", "OBJ sprites, 1D mapping");
        assert.deepEqual(await pictureIn(reader, "#frames img[alt='OBJ alone']"), read("obj.png"));
        await show("Sprites");
        assertHolds(
            await reader.text("[aria-label=Sprites]"),
            "5 40 30 16×16 30 to 45 16 8 0 palette bank 1",
            "30 to 45 42",
        );
        assert.ok(await matchesFile(await reader.find(".thumbnail canvas"), "hero.png"));
        assertHolds(
            await visitCell(reader, ".sprites canvas", [1, 160], [0, 40], [0, 30]),
            "Line 40 2 sprites, for 72 of its 1,232",
        );
        await reader.press("[aria-label=Sprites] a", "6");
        await reader.find(".outline");
        await show("Tiles");
        assert.ok(await matchesFile(await reader.find("#frames figure canvas"), "tiles.png"));
        assertHolds(
            await visitCell(reader, "#frames figure canvas", [32, 16], [2, 0]),
            "Tile 2, at 0x06000040",
            "palette bank 2",
        );
        await show("Maps");
        assert.ok(await matchesFile(await reader.find("#frames figure canvas"), "map.png"));
        assertHolds(
            await visitCell(reader, "#frames figure canvas", [32, 32], [15, 10]),
            "column 15, row 10, at 0x0600FA9E",
            "horizontally",
        );
        await show("Palettes");
        assertHolds(
            await visitCell(reader, "#frames figure canvas", [16, 16], [2, 2]),
            "34, at 0x05000044",
            "0x7C00 (red 0, green 0, blue 31)",
        );
    });
}

function pageTests({once, bothWays}) {
    bothWays("Back undoes each step, and an address opens the same view", async reader => {
        await reader.open("gate.html");
        await reader.press(".verdict > ul > li:last-child a", "run");
        assertHolds(await reader.text(".tabs [aria-pressed=true]"), "fatal");
        await reader.press("nav a", "Frames");
        await reader.press("#frames .panel .tabs button", "Palettes");
        const address = await reader.page.evaluate(() => location.href);
        await reader.back();
        assert.ok(await reader.sees("#frames .frame"));
        await reader.back();
        await reader.back();
        assertHolds(await reader.text(".tabs [aria-pressed=true]"), "spike");
        assert.ok(await reader.sees(".verdict"));
        await reader.open(address);
        assertHolds(await reader.text(".tabs [aria-pressed=true]"), "fatal", "Palettes");
        assert.ok(await reader.sees("#frames figure"));
    });

    bothWays("Copy works on a page that has no clipboard interface, as over plain HTTP", async reader => {
        await reader.open("scene.html#frame=3");
        await reader.page.evaluate(() => delete Navigator.prototype.clipboard);
        await reader.press("#chart .command button");
        assert.equal(await reader.text("#chart .command button"), "Copied");
        await reader.press("#functions input");
        await reader.keys("Control+v");
        assert.equal(await reader.route("functions-find"), await reader.text("#chart .command code"));
    });

    once("whatever has a tip can take the focus", async reader => {
        await reader.open("faults.html");
        const unreachable = await reader.page.$$eval("canvas:not(.thumbnail *), [title]", nodes =>
            nodes.filter(node => node.tabIndex < 0).map(node => node.ariaLabel ?? node.title),
        );
        assert.deepEqual(unreachable, []);
        await reader.tabTo("#margins .hinted");
        assertHolds(await reader.tip(), /^frame \d+, line \d+/);
        await reader.tabTo("#sound canvas:nth-child(2)");
        assertHolds(await reader.tip(), "DMA last read");
    });

    once("every view fits a telephone, and a check's limit shows", async reader => {
        await reader.open("gate.html#at=checks", {width: 390});
        assert.ok(
            await reader.page.$eval("[aria-label='All checks']", box => box.scrollWidth <= box.clientWidth),
        );
        assertHolds(await reader.text("[aria-label='All checks']"), LIMIT.toLocaleString("en"));
        for (const view of ["pixels", "layers", "sprites", "tiles", "maps", "palettes"]) {
            await reader.checkView();
            await reader.page.evaluate(view => navigate({view}), view);
            await reader.settle();
        }
    });

    once("each kind of finding and each scenario has a sound page", async reader => {
        const keys = "20:UP,50:DOWN,80:LEFT,110:RIGHT,140:L,170:R,200:START,230:SELECT";
        gbascope(["profile", "--frames", "320", "--keys", keys, "--html", "kinds.html"]);
        for (const place of ["gate.html#scenario=1", "gate.html#scenario=3", "kinds.html"]) {
            await reader.open(place, {width: 500});
            await reader.page.$$eval("details:not([open]) > summary", nodes =>
                nodes.forEach(node => node.click()),
            );
            await reader.settle();
            await reader.checkView();
        }
        const text = await reader.text("#findings");
        assertHolds(
            text,
            "H-blank overrun",
            "FIFO underrun",
            "FIFO overflow",
            "Stale sound",
            "over-read",
            "Lag frame",
        );
        assert.ok(!text.includes("is not drawn"));
    });

    once("an address with nonsense in it opens the usual views", async reader => {
        const keys = [
            "scenario",
            "at",
            "zoom",
            "frame",
            "drawn",
            "view",
            "function",
            "line",
            "flame-call",
            "functions-sort",
            "sprite",
        ];
        for (const value of ["<b>", "99999999-1"]) {
            await reader.open(
                `scene.html#${keys.map(key => `${key}=${encodeURIComponent(value)}`).join("&")}`,
            );
            await reader.checkView();
        }
    });

    once("other people's text stays text, and the page loads nothing", async reader => {
        const names = {
            update_enemies: '</script><!--"',
            'hello <b>&"*world*" ##[error]': "</script><script>bad=1<!--<b>",
        };
        const elf = Object.entries(names).reduce(
            (text, [old, bad]) => text.replaceAll(old, bad),
            read("game.elf").toString("latin1"),
        );
        const rom = "<img src=x onerror=bad=1>'\".elf";
        writeFileSync(join(folder, rom), elf, "latin1");
        gbascope(["profile", rom, "--frames", "1", "--html", "one-frame.html"]);
        await reader.open("one-frame.html");
        await reader.checkView();
        gbascope(["profile", rom, "--frames", "10", "--html", "names.html"]);
        let requests = 0;
        const server = createServer((_, response) => response.end(String(++requests))).unref();
        await new Promise(done => server.listen(0, "127.0.0.1", done));
        writeFileSync(
            join(folder, "names.html"),
            `${read("names.html")}<img src="http://127.0.0.1:${server.address().port}/">`,
        );
        await reader.open("names.html#frame=5");
        server.close();
        // Firefox reports the refusal as an error of the page.
        reader.errors = reader.errors.filter(error => !error.includes("Content-Security-Policy"));
        assertHolds(await reader.text("main"), rom, ...Object.values(names));
        const seen = await reader.page.evaluate(() => ({
            injected: "bad" in window,
            scripts: document.scripts.length,
        }));
        assert.deepEqual({...seen, requests}, {injected: false, scripts: 2, requests: 0});
    });
}

browserTests(add =>
    [chartTests, findingTests, codeTests, videoTests, pageTests].forEach(group => group(add)),
);
