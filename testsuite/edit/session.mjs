// Running `gbascope edit` for a browser test, and working its controls by their ids.
import assert from "node:assert/strict";
import {spawn} from "node:child_process";
import {once} from "node:events";
import {cpSync, mkdirSync, readFileSync} from "node:fs";
import {join} from "node:path";
import {createInterface} from "node:readline";
import {PROGRAM, SOURCE_DIR, folder} from "../support/browser.mjs";

export const DEMO = join(SOURCE_DIR, "engine/demo");

export class Session {
    constructor(reader, name) {
        Object.assign(this, {reader, page: reader.page, home: join(folder, name)});
        mkdirSync(this.home, {recursive: true});
    }

    /** A session in a copy of the demo's sheet and media. */
    static ofDemo(reader, name) {
        const session = new Session(reader, name);
        for (const part of ["demo.yml", "media"]) cpSync(join(DEMO, part), session.path(part), {recursive: true});
        return session;
    }

    path = name => join(this.home, name);
    read = name => readFileSync(this.path(name), "utf8");

    /** Starts the program with these words, opens its page, and ends it after `body`. */
    async run(words, body) {
        this.program = spawn(PROGRAM, [...words, "--port", "0", "--no-browser"], {
            cwd: this.home,
            stdio: ["ignore", "pipe", "pipe"],
        });
        let errors = "";
        this.program.stderr.on("data", text => (errors += text));
        const ended = once(this.program, "exit");
        try {
            [this.address] = await Promise.race([
                once(createInterface(this.program.stdout), "line"),
                ended.then(() => assert.fail(errors)),
            ]);
            if (this.page) await this.reader.open(this.address);
            await body();
        } finally {
            this.program.kill("SIGINT");
        }
        const [status, signal] = await ended;
        assert.ok(status === 0 || signal === "SIGKILL", errors);
    }

    selector = id => `[data-id="${id}"]`;

    /** Waits for the page to be drawn after the last action, which must not have been refused unless that is expected. */
    async settle(refusal) {
        await this.reader.settle();
        await this.reader.settle();
        const shown = await this.reader.text(".message .error");
        if (refusal) assert.match(shown, refusal);
        else assert.equal(shown, "");
    }

    async press(id, refusal) {
        await this.reader.press(this.selector(id));
        await this.settle(refusal);
    }

    async tick(id) {
        if (this.reader.byKeyboard) await (await this.reader.tabTo(this.selector(id))).press(" ");
        else await this.reader.press(this.selector(id));
        await this.settle();
    }

    async type(id, text, refusal) {
        await (await this.reader.find(this.selector(id))).focus();
        await this.reader.keys("Control+a");
        await this.page.keyboard.type(text);
        await this.reader.keys("Enter");
        await this.settle(refusal);
    }

    async choose(id, value) {
        assert.deepEqual(
            await this.page.select(this.selector(id), value),
            [value],
            `${id} does not offer ${value}`,
        );
        await this.settle();
    }

    /** Adds to a list what is chosen beside its button. */
    async add(id, value) {
        await this.choose(`${id}:choice`, value);
        await this.press(`${id}:add`);
    }

    /** Drops files, given as their names and contents. */
    async drop(selector, files, refusal) {
        await this.page.$eval(
            selector,
            (node, files) => {
                const dataTransfer = new DataTransfer();
                for (const [name, base64] of files)
                    dataTransfer.items.add(
                        new File([Uint8Array.from(atob(base64), letter => letter.charCodeAt(0))], name),
                    );
                node.dispatchEvent(
                    Object.defineProperty(
                        new Event("drop", {bubbles: true, cancelable: true}),
                        "dataTransfer",
                        {value: dataTransfer},
                    ),
                );
            },
            Object.entries(files).map(([name, bytes]) => [name, Buffer.from(bytes).toString("base64")]),
        );
        await this.settle(refusal);
    }

    /** Drags a control sideways by a share of its parent's width. */
    async drag(id, share) {
        const node = await this.reader.find(this.selector(id));
        await this.reader.point(node, box => ({x: box.width / 2, y: box.height / 2}));
        const {x, y, width} = await node.evaluate(node => {
            const box = node.getBoundingClientRect();
            return {
                x: box.x + box.width / 2,
                y: box.y + box.height / 2,
                width: node.parentElement.clientWidth,
            };
        });
        await this.page.mouse.down();
        await this.page.mouse.move(Math.round(x + share * width), Math.round(y), {steps: 3});
        await this.page.mouse.up();
        await this.settle();
    }

    /** Calls a function in the page until it gives true. Puppeteer's waitForFunction() fails there in Firefox 140. */
    async waitFor(holds, ...values) {
        const deadline = Date.now() + 60000;
        while (!(await this.page.evaluate(holds, ...values))) {
            assert.ok(Date.now() < deadline, `this never holds: ${holds}`);
            await new Promise(done => setTimeout(done, 10));
        }
    }

    /** Waits until some part of the page shows a text. */
    async sees(selector, pattern) {
        await this.waitFor(
            (selector, source) =>
                [...document.querySelectorAll(selector)].some(node =>
                    new RegExp(source).test(node.textContent),
                ),
            selector,
            pattern.source,
        ).catch(async () =>
            assert.fail(`${selector} never shows ${pattern}, but: ${await this.reader.text(selector)}`),
        );
    }

    /** With GBASCOPE_PICTURES, a folder, it leaves a picture there to look at. */
    async look(name) {
        await this.reader.settle();
        await this.reader.checkView();
        if (process.env.GBASCOPE_PICTURES)
            await this.page.screenshot({path: join(process.env.GBASCOPE_PICTURES, `${name}.png`)});
    }
}
