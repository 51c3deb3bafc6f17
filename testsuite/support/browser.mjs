// Running gbascope and reading its pages in a real browser, for tests written with node:test.
//
// GBASCOPE_BROWSER is chromium or firefox, and CHROMIUM or FIREFOX gives that program's path if it is not the usual
// one. GBASCOPE_BUILD is the build folder. Chromium has the light theme and Firefox the dark one, unless
// GBASCOPE_THEME says otherwise, so the two runs of a test cover both.
import assert from "node:assert/strict";
import {spawnSync} from "node:child_process";
import {mkdtempSync, rmSync} from "node:fs";
import {tmpdir} from "node:os";
import {join, resolve} from "node:path";
import {test} from "node:test";
import {fileURLToPath, pathToFileURL} from "node:url";
import puppeteer from "puppeteer-core";

const isFirefox = process.env.GBASCOPE_BROWSER === "firefox";
export const isDark = (process.env.GBASCOPE_THEME ?? (isFirefox ? "dark" : "light")) === "dark";
export const SOURCE_DIR = fileURLToPath(new URL("../..", import.meta.url));
const BUILD_DIR = resolve(process.env.GBASCOPE_BUILD ?? join(SOURCE_DIR, "build/test"));
export const PROGRAM = process.env.GBASCOPE_PROGRAM ?? join(BUILD_DIR, "gbascope");
export const guest = name => join(BUILD_DIR, "guest", name);

/** The temporary folder in which gbascope runs. */
export const folder = mkdtempSync(join(tmpdir(), "gbascope-browser-"));
process.on("exit", () => rmSync(folder, {recursive: true, force: true}));

/** Gives the standard output. Status 2 fails the test; a failed check or a crashed ROM does not. */
export function gbascope(words, input = "") {
    const run = spawnSync(PROGRAM, words, {cwd: folder, input, encoding: "utf8"});
    assert.ok([0, 1, 3].includes(run.status), `gbascope ${words.join(" ")}: ${run.error ?? run.stderr}`);
    return run.stdout;
}

function launch() {
    const options = isFirefox
        ? {
              browser: "firefox",
              executablePath: process.env.FIREFOX ?? "/usr/bin/firefox-esr",
              extraPrefsFirefox: {"layout.css.prefers-color-scheme.content-override": isDark ? 0 : 1},
          }
        : {
              executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
              pipe: true,
              args: [
                  "--disable-gpu",
                  "--disable-component-update",
                  `--blink-settings=preferredColorScheme=${isDark ? 0 : 1}`,
                  ...(process.getuid() ? [] : ["--no-sandbox"]),
              ],
          };
    return puppeteer.launch({...options, timeout: 120000});
}

/** Someone who reads a page with either the pointer or the keyboard. */
class Reader {
    errors = [];
    byKeyboard = false;

    constructor(page) {
        this.page = page;
        page.on("pageerror", error => this.errors.push(error.stack ?? String(error)));
    }

    /** `place` is a file in the folder, perhaps with a "#" part, or a whole URL. */
    async open(place, {width = 1280, height = 900} = {}) {
        await this.page.goto("about:blank");
        // The page's own setViewport() also sets the screen's orientation, which Firefox 140 cannot do.
        if (isFirefox) await this.page.mainFrame().browsingContext.setViewport({viewport: {width, height}});
        else await this.page.setViewport({width, height});
        await this.page.goto(new URL(place, pathToFileURL(`${folder}/`)).href);
        await this.settle();
    }

    /** Waits until all that is being unpacked has been drawn. */
    async settle() {
        await this.page.evaluate(async () => {
            await viewsSettled();
            await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
        });
    }

    /** The first element that is shown, matches the selector, and holds the text if one is given. */
    async find(selector, text = "") {
        const handle = await this.page.evaluateHandle(
            (selector, text) =>
                [...document.querySelectorAll(selector)].find(
                    node => node.checkVisibility() && node.textContent.includes(text),
                ),
            selector,
            text,
        );
        assert.ok(handle.asElement(), `the page shows no ${selector} with "${text}"`);
        return handle;
    }

    /** The text that each match shows, with its white space evened out. */
    texts(selector) {
        return this.page.$$eval(selector, nodes =>
            nodes.map(node => node.innerText.replace(/\s+/g, " ").trim()),
        );
    }

    async text(selector) {
        return (await this.texts(selector)).join("\n");
    }

    /** The text of the tip, which is empty if none is shown. */
    tip() {
        return this.text("#tip:not([hidden])");
    }

    /** The value of a key in the page's address. */
    route(name) {
        return this.page.evaluate(name => routeValue(name), name);
    }

    /** Presses keys in turn. One may be such as "Shift+ArrowRight". */
    async keys(...keys) {
        for (const key of keys) {
            const [, held, name] = key.match(/^(?:(\w+)\+)?(.+)$/);
            if (held) await this.page.keyboard.down(held);
            await this.page.keyboard.press(name);
            if (held) await this.page.keyboard.up(held);
        }
        await this.settle();
    }

    /** Puts the focus on an element by tabbing off it and back, which proves that Tab reaches it. */
    async tabTo(selector, text) {
        const node = await this.find(selector, text);
        await node.focus();
        // Going back from the page's first control would take the focus into the browser's own.
        const isFirst = await node.evaluate(
            node => node === document.querySelector("a, button, input, [tabindex]"),
        );
        await this.keys(...(isFirst ? ["Tab", "Shift+Tab"] : ["Shift+Tab", "Tab"]));
        assert.ok(
            await node.evaluate(node => node === document.activeElement),
            `Tab does not reach ${selector}`,
        );
        return node;
    }

    /** Clicks a control, or reaches it with Tab and presses Enter. */
    async press(selector, text) {
        if (this.byKeyboard) {
            await this.tabTo(selector, text);
            await this.keys("Enter");
        } else {
            await this.click(await this.find(selector, text), box => ({
                x: Math.min(box.width / 2, 12),
                y: Math.min(box.height / 2, 8),
            }));
        }
    }

    /** Moves the pointer to a place in an element, which `where` gives from the element's size. */
    async point(node, where) {
        const box = await node.evaluate(async node => {
            node.scrollIntoView({block: "center", inline: "nearest"});
            await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
            return node.getClientRects()[0].toJSON();
        });
        const {x, y} = where(box);
        await this.page.mouse.move(Math.round(box.x + x), Math.round(box.y + y));
    }

    async click(node, where) {
        await this.point(node, where);
        await this.page.mouse.down();
        await this.page.mouse.up();
        await this.settle();
    }

    async type(selector, text) {
        await (this.byKeyboard ? this.tabTo(selector) : this.press(selector));
        await this.keys("Control+a", ...text);
    }

    async back() {
        await this.page.evaluate(() =>
            new Promise(done => {
                addEventListener("popstate", done, {once: true});
                history.back();
            }).then(() => {}),
        );
        await this.settle();
    }

    /** Whether the top of an element is in the window. */
    async sees(selector, text) {
        return (await this.find(selector, text)).evaluate(node => {
            const {top} = node.getBoundingClientRect();
            return top >= 0 && top < innerHeight;
        });
    }

    /** What must hold of every view: no slip in its text, no empty plot, and nothing wider than the window. */
    async checkView() {
        const seen = await this.page.evaluate(() => ({
            slip:
                document.body.innerText.match(
                    /.{0,40}(undefined|NaN|null(?! pointer)|\[object|Infinity|cannot be shown).{0,40}/,
                )?.[0] ?? "",
            overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
            blank: [...document.querySelectorAll("canvas:not(.pixels)")]
                .filter(canvas => canvas.checkVisibility())
                .filter(
                    canvas =>
                        !canvas
                            .getContext("2d")
                            .getImageData(0, 0, canvas.width, canvas.height)
                            .data.some(Boolean),
                )
                .map(canvas => canvas.ariaLabel),
            dark: matchMedia("(prefers-color-scheme: dark)").matches,
        }));
        assert.deepEqual(seen, {slip: "", overflow: 0, blank: [], dark: isDark});
    }
}

/** GBASCOPE_ONLY picks the tests whose names hold it. GBASCOPE_SKIP lists others, with _ between a name's words. */
function isWanted({name}) {
    const {GBASCOPE_ONLY = "", GBASCOPE_SKIP = ""} = process.env;
    return name.includes(GBASCOPE_ONLY) && !GBASCOPE_SKIP.split(" ").includes(name.replace(/\W+/g, "_"));
}

/**
 * Starts one browser, and runs the tests that `define` adds in it, one after another. `define` is given
 * `once(name, body)` and `bothWays(name, body)`, which runs it by pointer and again by keyboard. A body is given a
 * Reader.
 */
export function browserTests(define) {
    const tests = [];
    const once = (name, body) => tests.push({name, body, byKeyboard: false});
    function bothWays(name, body) {
        once(`${name}, by pointer`, body);
        tests.push({name: `${name}, by keyboard`, body, byKeyboard: true});
    }
    define({once, bothWays});
    test(isFirefox ? "Firefox" : "Chromium", async context => {
        const browser = await launch();
        try {
            const reader = new Reader(await browser.newPage());
            for (const {name, body, byKeyboard} of tests.filter(isWanted))
                await context.test(name, async () => {
                    Object.assign(reader, {byKeyboard, errors: []});
                    await body(reader);
                    await reader.checkView();
                    assert.deepEqual(reader.errors, []);
                });
        } finally {
            await browser.close();
        }
    });
}

/** Fails unless the text holds each of the parts, which may be regular expressions. */
export function assertHolds(text, ...parts) {
    for (const part of parts)
        assert.ok(
            part instanceof RegExp ? part.test(text) : text.includes(part),
            `no ${part} in: ${text.slice(0, 1500)}`,
        );
}
