// The cue editor's server without a browser: whom it answers, what it refuses, and what it plays.
import assert from "node:assert/strict";
import {existsSync, readFileSync, readdirSync, symlinkSync, writeFileSync} from "node:fs";
import {request} from "node:http";
import {test} from "node:test";
import {Session} from "./session.mjs";

/** Gives the status and the text of the answer to one request to the session's own server. */
function send(session, path, {method = "POST", headers = {}, body = "{}", token} = {}) {
    const address = new URL(session.address),
        url = new URL(path, address);
    url.searchParams.set("token", token ?? address.searchParams.get("token"));
    return new Promise((done, fail) => {
        const sent = request(url, {method, headers, agent: false}, async response => {
            done({status: response.statusCode, text: Buffer.concat(await response.toArray()).toString()});
        });
        sent.on("error", fail).end(method === "POST" ? body : undefined);
    });
}

async function ask(session, verb, body = {}) {
    const {status, text} = await send(session, `/api/${verb}`, {body: JSON.stringify(body)});
    if (status !== 200) throw new Error(text);
    return JSON.parse(text);
}

async function edit(session, change, heard = false) {
    const {revision, sheets} = await ask(session, "state");
    change(sheets[0].value);
    return ask(session, "edit", {revision, sheets: [sheets[0].value], heard});
}

/** Runs `body` on a copy of the demo, which is in a folder of its own below the session's. */
function serverTest(name, body) {
    test(name, () => {
        const session = Session.ofDemo({}, `${name}/game`);
        return session.run(["edit", "demo.yml"], () => body(session));
    });
}

serverTest("only the page that was opened is answered", async session => {
    const {host, origin} = new URL(session.address),
        status = async (...words) => (await send(session, ...words)).status;
    assert.match(session.address, /^http:\/\/127\.0\.0\.1:\d+\/\?token=[0-9a-f]{32}$/);
    assert.equal(await status("/api/state", {headers: {origin}}), 200);
    for (const how of [
        {token: ""},
        {token: "0".repeat(32)},
        {headers: {origin: "null"}},
        {headers: {origin: "http://127.0.0.1:1"}},
        {headers: {host: host.replace("127.0.0.1", "elsewhere.invalid")}},
    ]) {
        assert.equal(await status("/api/state", how), 403);
        assert.equal(await status("/", {method: "GET", ...how}), 403);
    }
    for (const path of ["/demo.yml", "/media/coin.wav", "/api/state"])
        assert.equal(await status(path, {method: "GET"}), 404);
    assert.equal(await status("/api/state", {body: "{"}), 409);
});

serverTest("no file outside the folder is reached unless the sheet named it", async session => {
    const coin = readFileSync(session.path("media/coin.wav"));
    writeFileSync(session.path("../private.wav"), coin);
    symlinkSync(session.path("../private.wav"), session.path("link.wav"));
    for (const file of ["../private.wav", session.path("../private.wav"), "link.wav"])
        await assert.rejects(
            edit(session, sheet => (sheet.cues.Leak = file)),
            /outside the sheet's folder/,
        );
    writeFileSync(session.path("demo.yml"), "cues: {Mine: ../private.wav}\n");
    assert.equal((await edit(session, sheet => (sheet.cues.Again = "../private.wav"))).bank.cues.length, 2);
    assert.equal(
        (await send(session, "/api/upload?sheet=0&name=../../up.wav", {body: coin})).text,
        '"media/_._.._up.wav"',
    );
    assert.equal((await send(session, "/api/upload?sheet=0&name=x.yml", {body: coin})).status, 409);
    assert.equal((await send(session, "/api/upload?sheet=1&name=x.wav", {body: coin})).status, 409);
    assert.deepEqual(
        await send(session, "/api/upload?sheet=0&name=x.wav", {
            headers: {"content-length": 200 << 20},
            body: "",
        }),
        {status: 413, text: "The upload: is over the limit of 128 MB"},
    );
    assert.deepEqual(readdirSync(session.path("..")).sort(), ["game", "private.wav"]);
});

serverTest("a change from outside is never overwritten", async session => {
    const {revision, sheets} = await edit(session, sheet => (sheet.master = "50%"));
    const outside = `${session.read("demo.yml")}# Mine.\n`;
    writeFileSync(session.path("demo.yml"), outside);
    await assert.rejects(
        ask(session, "edit", {revision, sheets: [{...sheets[0].value, master: "40%"}]}),
        /changed elsewhere/,
    );
    await assert.rejects(ask(session, "travel", {revision: revision + 1}), /nothing to undo/);
    await assert.rejects(
        edit(session, sheet => (sheet.master = 40)),
        /only maps, lists and text/,
    );
    await assert.rejects(
        edit(session, sheet => (sheet.cues.Coin.fader = "loud")),
        /must be a level/,
    );
    assert.equal(session.read("demo.yml"), outside);
});

serverTest("a sheet with CR line ends keeps them", async session => {
    writeFileSync(session.path("demo.yml"), "# Mine.\rcues:\r  A: media/coin.wav\r");
    await edit(session, sheet => (sheet.cues.B = "media/boom.wav"));
    assert.equal(session.read("demo.yml"), "# Mine.\rcues:\r  A: media/coin.wav\r  B: media/boom.wav\r");
});

serverTest("an export replaces no file of another kind", async session => {
    writeFileSync(session.path("demo.h"), "int mine;\n");
    await assert.rejects(ask(session, "export"), /demo\.h/);
    assert.ok(session.read("demo.h") === "int mine;\n" && !existsSync(session.path("demo.xmf")));
});

serverTest("a cue is heard within three frames, and a fader does not restart it", async session => {
    const tune = {action: "play", section: "cues", name: "Tune"};
    const play = (frames, commands = [], listener = 1) =>
        ask(session, "play", {listener, frames, commands, restore: []});
    await play(5, [{action: "stop"}]);
    const sound = Buffer.from((await play(3, [{...tune, name: "Coin"}, tune])).sound, "base64");
    assert.ok(new Int16Array(Uint8Array.from(sound).buffer).some(sample => Math.abs(sample) > 1000));
    await play(60);
    await edit(session, sheet => (sheet.cues.Tune.fader = "50%"), true);
    assert.ok((await play(1)).engine.runs[0].position > 4);
    await edit(session, sheet => (sheet.cues.Tune.limit = "1"));
    assert.deepEqual((await play(1)).engine.runs, []);
    await play(1, [tune], 2);
    assert.equal(await play(1), null, "the tab that spoke last has the console");
});

serverTest("a changed sound file is packed again", async session => {
    const size = async () => (await ask(session, "state")).bank.cues.find(cue => cue.name === "Coin").size;
    const before = await size();
    writeFileSync(session.path("media/coin.wav"), readFileSync(session.path("media/boom.wav")));
    while ((await size()) === before) await new Promise(done => setTimeout(done, 50));
    assert.ok((await size()) > before);
});
