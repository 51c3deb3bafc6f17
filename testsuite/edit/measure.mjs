// Times the cue editor in a browser, for docs/editor.md: `node testsuite/edit/measure.mjs`. It is no test.
import {readFileSync, writeFileSync} from "node:fs";
import {browserTests} from "../support/browser.mjs";
import {Session} from "./session.mjs";

/** Half a second of a stereo tone at 44.1 kHz. */
function tone(hertz) {
    const samples = Int16Array.from(
        {length: 44100},
        (_, index) => 12000 * Math.sin((Math.PI * hertz * (index & ~1)) / 44100),
    );
    const head = Buffer.from(
        "RIFF....WAVEfmt \x10\0\0\0\x01\0\x02\0\x44\xac\0\0\x10\xb1\x02\0\x04\0\x10\0data....",
        "latin1",
    );
    head.writeUInt32LE(36 + samples.byteLength, 4);
    head.writeUInt32LE(samples.byteLength, 40);
    return Buffer.concat([head, Buffer.from(samples.buffer)]);
}

/** Runs in the page. Gives the median and the worst of each, in milliseconds. */
async function measure() {
    const control = id => document.querySelector(`[data-id="0/cues/${id}"]`),
        pause = time => new Promise(done => setTimeout(done, time));
    async function repeat(task) {
        const times = [];
        for (let round = 0; round < 15; round++) times.push(Math.round(await task(round)));
        return [times.sort((a, b) => a - b)[7], times.at(-1)];
    }
    async function untilDrawn(act) {
        const began = performance.now();
        act();
        await pause(0);
        await viewsSettled();
        await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
        return performance.now() - began;
    }
    let heard;
    const start = AudioBufferSourceNode.prototype.start;
    AudioBufferSourceNode.prototype.start = function (when) {
        const first = this.buffer.getChannelData(0).findIndex(sample => Math.abs(sample) > 0.02);
        if (first >= 0)
            heard?.(
                performance.now() + 1000 * (when + first / this.buffer.sampleRate - this.context.currentTime),
            );
        start.call(this, when);
    };
    async function untilHeard() {
        await pause(900);
        const began = performance.now();
        control("Cue0:play").click();
        return (await new Promise(done => (heard = done))) - began;
    }
    const play = await repeat(untilHeard);
    control("Muted:play").click();
    const playOver = await repeat(untilHeard);
    control("Muted:stop").click();
    const choose = await repeat(round => untilDrawn(() => control(`Cue${round % 5}:choose`).click()));
    const change = await repeat(round =>
        untilDrawn(() =>
            Object.assign(control("Cue1/fader:row"), {value: 50 + round}).dispatchEvent(new Event("change")),
        ),
    );
    return {play, playOver, choose, change};
}

/** In milliseconds, on Linux. */
const processorTime = ({pid}) =>
    readFileSync(`/proc/${pid}/stat`, "utf8")
        .split(" ")
        .slice(13, 15)
        .reduce((total, ticks) => total + 10 * ticks, 0);

browserTests(({once}) => {
    for (const count of [5, 500])
        once(`${count} cues`, async reader => {
            const session = new Session(reader, String(count));
            for (let file = 0; file < 2 * count; file++)
                writeFileSync(session.path(`${file}.wav`), tone(200 + file));
            const cues = [...Array(count).keys()].map(
                cue => `  Cue${cue}:\n    media: [${2 * cue}.wav, ${2 * cue + 1}.wav]\n`,
            );
            writeFileSync(
                session.path("sheet.yml"),
                `cues:\n  Muted: {media: 0.wav, loop: true, fader: 0}\n${cues.join("")}`,
            );
            await session.run(["edit", "sheet.yml"], async () => {
                const opening = processorTime(session.program);
                await session.press("0/cues/Cue0:play");
                console.log(
                    JSON.stringify({
                        count,
                        opening,
                        ...(await session.page.evaluate(measure)),
                        server: processorTime(session.program) - opening,
                    }),
                );
            });
        });
});
