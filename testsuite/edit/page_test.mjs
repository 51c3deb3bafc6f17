// The cue editor, used in a real browser.
import assert from "node:assert/strict";
import {readFileSync, readdirSync, writeFileSync} from "node:fs";
import {join} from "node:path";
import {assertHolds, browserTests, gbascope} from "../support/browser.mjs";
import {DEMO, Session} from "./session.mjs";

const media = (...names) =>
    Object.fromEntries(names.map(name => [name, readFileSync(join(DEMO, "media", name))]));

/** The lines of `after` that `before` lacks, and the other way round. */
function difference(before, after) {
    const [old, lines] = [before.split("\n"), after.split("\n")];
    let front = 0,
        back = 0;
    while (front < Math.min(old.length, lines.length) && old[front] === lines[front]) front++;
    while (front + back < Math.min(old.length, lines.length) && old.at(-1 - back) === lines.at(-1 - back))
        back++;
    return [
        ...old.slice(front, old.length - back).map(line => `-${line}`),
        ...lines.slice(front, lines.length - back).map(line => `+${line}`),
    ];
}

async function makeCue(session, file, made, name) {
    await session.press("view:pool");
    await session.press(`0/pool/media/${file}`);
    await session.type(`0/cues/${made}:name`, name);
}

async function makeBuses(session) {
    await session.press("view:buses");
    for (const name of ["music", "dialogue"]) {
        await session.press("buses:new");
        await session.type("0/buses/bus:name", name);
    }
    await session.press("0/buses/dialogue/ducks:add");
    await session.type("0/buses/dialogue/ducks/0/release", "300");
    await session.look("buses");
}

async function makeMusic(session) {
    await makeCue(session, "tune.mod", "Tune", "Level");
    await session.choose("0/cues/Level/bus", "music");
    await makeCue(session, "jingle.mod", "Jingle", "Boss");
    await session.choose("0/cues/Boss/bus", "music");
    await session.press("transition:edit");
    await session.choose("0/cues/Boss/transition/start", "bar");
    await session.type("0/cues/Boss/transition/crossfade", "500");
    await session.look("transitions");
}

async function makeFootsteps(session) {
    await session.press("view:cues");
    await session.press("cues:new");
    await session.type("0/cues/Cue:name", "Footstep");
    await session.drop(".view > .pane .card", media("step1.wav", "step2.wav", "step3.wav"));
    await session.choose("0/cues/Footstep/shuffle", "true");
    await session.press("0/cues/Footstep/random_pitch:add");
    await session.type("0/cues/Footstep/cooldown", "1500");
    await session.look("cue");
}

async function makeEngine(session) {
    await session.press("view:sheet");
    await session.press("0/mailboxes:global");
    await session.type("0/mailboxes/0:name", "speed");
    await session.look("sheet");
    await makeCue(session, "hum1.wav", "Hum1", "Engine");
    await session.press("advanced");
    const steps = "0/cues/Engine/steps";
    await session.press(`${steps}:begin`);
    for (const kind of ["while", "start", "callback"]) await session.add(steps, kind);
    await session.press(`${steps}/0:delete`);
    await session.press(`${steps}/1:up`);
    await session.tick(`${steps}/0/loop`);
    await session.choose(`${steps}/1/while/1`, "<");
    await session.type(`${steps}/1/while/2`, "1000");
    for (const kind of ["set_mailbox", "wait"]) await session.add(`${steps}/1/steps`, kind);
    await session.choose(`${steps}/1/steps/0/to:source`, "$speed");
    await session.type(`${steps}/2/callback`, "Stalled");
    await session.look("steps");
    await session.press("0/cues/Engine/curves:add");
    await session.type("0/cues/Engine/curves/0/points/0/1", "40");
    await session.press("0/cues/Engine/position:add");
    await session.look("curves");
}

const SOUNDTRACK = `# A cue sheet. Change it with \`gbascope edit\`, or in any text editor.

cues:
  Level:
    media: media/tune.mod
    music: true
    bus: music
  Boss:
    media: media/jingle.mod
    music: true
    bus: music
    transition: {start: bar, crossfade: 500ms}
  Hello:
    media: media/boom.wav
    bus: dialogue
  Footstep:
    media: [media/step1.wav, media/step2.wav, media/step3.wav]
    shuffle: true
    random_pitch: [-100, 100]
    cooldown: 1.5s
  Engine:
    media: media/hum1.wav
    steps:
      - start: {loop: true}
      - while: $speed < 1000
        steps:
          - {set_mailbox: pitch, to: $speed}
          - wait: 100ms
      - callback: Stalled
    curves:
      - {from: speed, to: volume, points: [[0, 40], [100, 100]]}
    position: {far: 240}

buses:
  music: {}
  dialogue:
    ducks:
      - bus: music
        release: 300ms

mailboxes:
  speed: global 3
`;

async function hearSoundtrack(session) {
    await session.page.$eval(".runs", runs => {
        window.shownRuns = "";
        new MutationObserver(() => (window.shownRuns += runs.textContent)).observe(runs, {childList: true});
    });
    await session.press("0/cues/Level:play");
    await session.waitFor(() => {
        const isEarlyInBar = /Level\s*bar \d+, beat [12]/.test(
            document.querySelector(".runs").textContent,
        );
        for (const name of isEarlyInBar ? ["Boss", "Footstep", "Footstep", "Engine"] : [])
            document.querySelector(`[data-id="0/cues/${name}:play"]`).click();
        return isEarlyInBar;
    });
    await session.waitFor(() => /Boss\s*waiting for the bar/.test(window.shownRuns));
    await session.sees(".log", /Footstep dropped: .*cooldown/);
    await session.sees(".cost", /[1-9]\d* of 16 voices · CPU \d/);
    await session.look("playing");
    await session.sees(".runs", /Boss\s*bar/);
    await session.type("live/speed:figure", "1000");
    await session.sees(".log", /Stalled from Engine/);
    await session.press("stop");
    await session.sees(".runs", /No cue/);
}

/** The left side of what a ROM plays with these keys. */
function record(rom, keys) {
    gbascope(["run", rom, "--headless", "--frames", "150", "--keys", keys, "--wav", `${rom}.wav`]);
    const wav = readFileSync(`${rom}.wav`),
        samples = wav.subarray(wav.indexOf("data") + 8);
    return Array.from({length: samples.length / 4}, (_, index) => samples.readInt16LE(4 * index));
}

function checkRom(session) {
    const rom = session.path("game.gba");
    gbascope(["pack", session.path("game.yml"), "--rom", session.path("packed.gba"), "-q"]);
    assert.ok(readFileSync(rom).equals(readFileSync(session.path("packed.gba"))));
    assertHolds(session.read("game.h"), "GAME_CUE_FOOTSTEP", "GAME_BUS_DIALOGUE", "GAME_GLOBAL_SPEED 3");
    const heard = [0, 1, 2, 3, 4].map(cue =>
        record(
            rom,
            [...Array(cue).keys()]
                .map(down => `${20 + 4 * down}-${21 + 4 * down}:DOWN`)
                .concat("50-51:A")
                .join(),
        ),
    );
    for (const sound of heard) assert.ok(sound.some(sample => Math.abs(sample) > 500));
    assert.equal(new Set(heard.map(String)).size, heard.length);
}

/** Runs in the page. Works controls at random, and gives the reasons for which changes were refused. */
async function fiddle(seed, count) {
    const pick = list => list[(seed = (seed * 48271) % 2147483647) % list.length],
        refusals = new Set();
    for (let action = 0; action < count; action++) {
        const where = action % 25 ? (action % 5 ? ".view > .pane" : ".view") : "header .tabs:not(.last)";
        const controls = [...document.querySelectorAll(`${where} [data-id]:not(:disabled)`)];
        const control = pick(controls.filter(each => !/:(upload|play|stop|go|pause)/.test(each.dataset.id)));
        if (control?.matches("button, [type=checkbox]")) {
            const choice = control.previousElementSibling;
            if (choice?.matches("select.adder")) choice.value = pick([...choice.options]).value;
            control.click();
        } else if (control) {
            control.value = control.options
                ? pick([...control.options].slice(0, 12)).value
                : pick(["", "0", "3", "250", "-7", "1:4", "a: [b", "__proto__"]);
            control.dispatchEvent(new Event("change"));
        }
        await new Promise(done => setTimeout(done));
        await viewsSettled();
        if (editor.state.problem) throw new Error(editor.state.problem);
        refusals.add(editor.message.text);
    }
    return [...refusals];
}

browserTests(({once, bothWays}) => {
    bothWays("a soundtrack is made from an empty folder", async reader => {
        const session = new Session(reader, reader.byKeyboard ? "by keyboard" : "by pointer");
        await session.run(["edit", "game.yml"], async () => {
            await session.look("empty");
            await session.drop(".editor", media("tune.mod", "jingle.mod", "boom.wav", "hum1.wav"));
            await makeBuses(session);
            await makeMusic(session);
            await makeCue(session, "boom.wav", "Boom", "Hello");
            await session.choose("0/cues/Hello/bus", "dialogue");
            await makeFootsteps(session);
            await makeEngine(session);
            assert.equal(session.read("game.yml"), SOUNDTRACK);
            await hearSoundtrack(session);
            await session.press("export");
            // The new files make the page redraw at its next poll, which would replace a control in mid-press.
            await reader.page.evaluate(() => enqueue(refreshState));
            await session.settle();
            await session.press("view:pool");
            await session.look("pool");
        });
        if (!reader.byKeyboard) checkRom(session);
    });

    once("every part of the demo can be shown, and that changes no byte", async reader => {
        const session = Session.ofDemo(reader, "looking");
        const before = session.read("demo.yml");
        await session.run(["audition", "demo.yml"], async () => {
            await session.press("advanced");
            for (const name of await session.page.$$eval(".choose", all =>
                all.map(each => each.textContent),
            )) {
                await session.page.$eval(session.selector(`0/cues/${name}:choose`), node => node.click());
                await session.settle();
                await (["Tune", "Swell", "Chimes"].includes(name)
                    ? session.look(`demo-${name}`)
                    : reader.checkView());
            }
            for (const view of ["transitions", "buses", "pool", "sheet", "events", "states"]) {
                await session.press(`view:${view}`);
                await session.look(`demo-${view}`);
            }
            await session.press("0/states/hum:play");
            await session.sees(".cost", /2 of 16 voices/);
            await session.page.evaluate(() =>
                enqueue(() => saveChange(roots => (roots[0] = structuredClone(roots[0])))),
            );
            await session.settle();
            await reader.open(session.address, {width: 420, height: 900});
            await session.look("narrow");
        });
        assert.equal(session.read("demo.yml"), before);
    });

    once("one change is one line, and can be undone and redone", async reader => {
        const session = Session.ofDemo(reader, "changing");
        const drafts = [session.read("demo.yml")];
        function expectChange(...lines) {
            drafts.push(session.read("demo.yml"));
            assert.deepEqual(difference(...drafts.slice(-2)), lines);
        }
        await session.run(["edit", "demo.yml"], async () => {
            await (await reader.tabTo(session.selector("0/cues/Pipe/fader:row"))).press("ArrowRight");
            await session.settle();
            expectChange("-    fader: 15%", "+    fader: 16%");
            await session.drag("0/cues/Tune/media/0/markers/0:handle", 1 / 12);
            const markers =
                '        markers: {"1:0": "Callback:Verse", "3:0": [refrain, "Mailbox:intensity=2"]}';
            expectChange(`-${markers}`, `+${markers.replace("1:0", "1:32")}`);
            await (
                await reader.tabTo(session.selector("0/cues/Tune/media/0/loop_from:handle"))
            ).press("ArrowRight");
            await session.settle();
            expectChange('+        loop_from: "0:1"');
            await session.press("0/cues/Pipe:choose");
            await session.press("0/cues/Pipe:delete", /Pipe is still used by Organ/);
            await session.type("0/cues/Pipe/limit", "99", /from 1 to 24/);
            await session.type("0/cues/Pipe:name", "<b>Flute</b>");
            drafts.push(session.read("demo.yml"));
            assert.equal(drafts.at(-1), drafts.at(-2).replaceAll("Pipe", '"<b>Flute</b>"'));
            assertHolds(await reader.text(".entry[aria-current]"), "<b>Flute</b>");
            for (const draft of drafts.slice(0, -1).reverse()) {
                await reader.keys("Control+z");
                assert.equal(session.read("demo.yml"), draft);
            }
            await session.press("redo");
            assert.equal(session.read("demo.yml"), drafts[1]);
        });
    });

    once("changes from outside are taken up, and a closed tab or a kill loses nothing", async reader => {
        const session = Session.ofDemo(reader, "outside");
        const sheet = session.path("a.yml");
        writeFileSync(sheet, "cues:\n  One: media/coin.wav\n");
        writeFileSync(
            session.path("b.yml"),
            "namespace: cave\ncues:\n  One: {media: media/hum1.wav, loop: true}\n",
        );
        await session.run(["edit", "a.yml", "b.yml"], async () => {
            await session.press("1/cues/One:play");
            await session.sees(".runs", /cave\.One/);
            writeFileSync(sheet, "cues:\n  One: [media/coin.wav\n");
            await session.sees(".message", /does not pack.*a\.yml:3/);
            await session.look("broken");
            writeFileSync(sheet, "cues:\n  Two: media/gone.wav # mine\n");
            await session.sees(".message", /gone\.wav/);
            await session.choose("0/cues/Two/media/0/file", "media/boom.wav");
            await session.sees(".runs", /cave\.One/);
            await session.drop(".editor", {"notes.wav": "This is no sound."}, /notes\.wav/);
            await session.drop(".editor", {"coin.wav": media("boom.wav")["boom.wav"]});
            assert.deepEqual(
                readdirSync(session.path("media"))
                    .filter(name => /coin|notes/.test(name))
                    .sort(),
                ["coin-2.wav", "coin.wav"],
            );
            await session.look("several");
            await (await reader.find(session.selector("0/cues/Two/comment"))).type("half typed");
            await session.page.evaluate(() => dispatchEvent(new Event("visibilitychange")));
            await session.settle();
            session.program.kill("SIGKILL");
            await session.sees(".status", /Not connected/);
        });
        assert.equal(
            session.read("a.yml"),
            "cues:\n  Two: {media: media/boom.wav, comment: half typed} # mine\n",
        );
    });

    once("no run of actions breaks the sheet, and all can be undone", async reader => {
        const session = Session.ofDemo(reader, "fiddling");
        const before = session.read("demo.yml");
        await session.run(["edit", "demo.yml"], async () => {
            await session.press("advanced");
            const refusals = await session.page.evaluate(fiddle, Number(process.env.GBASCOPE_SEED ?? 1), 150);
            if (process.env.GBASCOPE_SEED) console.log(refusals);
            assert.doesNotMatch(refusals.join(), /cannot change safely|does not answer/);
            assert.notEqual(session.read("demo.yml"), before);
            gbascope(["pack", session.path("demo.yml"), "-q"]);
            await session.page.evaluate(async () => {
                while (editor.state.canUndo) await (travel(false), viewsSettled());
            });
        });
        assert.equal(session.read("demo.yml"), before);
    });

    once("a sheet of 500 cues is searched, changed and played", async reader => {
        const session = Session.ofDemo(reader, "large");
        const cues = [...Array(500).keys()].map(
            number =>
                `  Cue${number}:\n    comment: Number ${number}\n    media: [media/step1.wav, media/hum1.wav]\n    loop: true\n`,
        );
        writeFileSync(session.path("large.yml"), `cues:\n${cues.join("")}`);
        await session.run(["edit", "large.yml"], async () => {
            await session.page.$eval(".entry", row => (row.wasHere = true));
            await session.press("0/cues/Cue499:choose");
            await session.type("0/cues/Cue499/limit", "2");
            assert.ok(
                await session.page.$eval(".entry", row => row.wasHere),
                "rows that have not changed are kept",
            );
            assert.ok(await reader.sees(session.selector("0/cues/Cue499:choose")));
            await session.look("large");
            await (await reader.find(session.selector("find"))).type("ber 49");
            await session.settle();
            assert.equal((await reader.texts(".entry")).length, 11);
            await session.press("0/cues/Cue499:play");
            await session.sees(".runs", /Cue499/);
        });
    });
});
