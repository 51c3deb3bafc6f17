// Plays the emulated console. The page asks the server for a frame or two at a time and queues their sound just
// ahead of the speaker, so that a cue is heard soon after its button is pressed.

const CONSOLE_HERTZ = 32768;
const FRAME_SECONDS = FRAME_CYCLES / CYCLES_PER_SECOND;
/** Seconds of sound to keep queued. It grows when the queue runs dry, and then shrinks again. */
const LEAD = {least: 0.03, most: 0.2, growth: 0.015, decay: 0.0002, start: 0.012};
/** The console runs on this long in silence, so that cooldowns pass. */
const IDLE_SECONDS = 60;
/** The engine mixes a frame before it is heard, and a command may just miss one. */
const ENGINE_FRAMES = 2;
const STOP_MILLISECONDS = 100;

const speaker = {
    id: 1 + Math.floor(Math.random() * 2 ** 30),
    /** @type {AudioContext | undefined} */
    context: undefined,
    /** @type {Command[]} */
    commands: [],
    /** What the user has set, by what it sets, to be sent again to a new console. @type {Map<string, Command>} */
    settings: new Map(),
    /** The cues that the user has fired. @type {Set<string>} */
    fired: new Set(),
    /** @type {Engine | null} */
    engine: null,
    peaks: [0, 0],
    running: false,
    audible: false,
    queuedUntil: 0,
    lead: LEAD.least,
    extraLead: 0,
    lastActive: 0,
};

/** Without a sound device the console keeps time by the page's clock. */
function speakerTime() {
    const audible = speaker.context?.state === "running";
    if (audible !== speaker.audible) Object.assign(speaker, {audible, queuedUntil: 0});
    return audible && speaker.context ? speaker.context.currentTime : performance.now() / 1000;
}

/** @param {string} base64 @param {number} skippable The most frames of silence to leave out at its start. */
function decodeSound(base64, skippable) {
    const samples = new Int16Array(Uint8Array.from(atob(base64), letter => letter.charCodeAt(0)).buffer);
    const most = Math.floor(skippable * FRAME_SECONDS * CONSOLE_HERTZ),
        first = samples.findIndex(Boolean);
    return samples.subarray(2 * (first < 0 ? most : Math.min(first >> 1, most)));
}

/** Each part starts on the very sample at which the last one ends. @param {Int16Array} samples */
function queueSound(samples) {
    const pairs = samples.length / 2;
    if (!pairs) return;
    const sides = [0, 1].map(side =>
        Float32Array.from({length: pairs}, (_, index) => samples[2 * index + side] / 32768),
    );
    speaker.peaks = sides.map((side, index) =>
        side.reduce((peak, sample) => Math.max(peak, Math.abs(sample)), speaker.peaks[index] * 0.85),
    );
    const now = speakerTime(),
        ranDry = speaker.queuedUntil < now;
    speaker.lead = clamp(
        speaker.lead +
            (ranDry && speaker.queuedUntil && speaker.engine?.sounding ? LEAD.growth : -LEAD.decay),
        LEAD.least,
        LEAD.most,
    );
    const start =
        Math.round((ranDry ? now + LEAD.start : speaker.queuedUntil) * CONSOLE_HERTZ) / CONSOLE_HERTZ;
    speaker.queuedUntil = start + pairs / CONSOLE_HERTZ;
    if (!speaker.audible || !speaker.context) return;
    const buffer = speaker.context.createBuffer(2, pairs, CONSOLE_HERTZ);
    sides.forEach((side, index) => buffer.copyToChannel(side, index));
    const source = new AudioBufferSourceNode(speaker.context, {buffer});
    source.connect(speaker.context.destination);
    source.start(start);
}

/** A call of a cue, with the mailboxes and location that the user has given it. @param {string} name @returns {Command[]} */
function cueCommands(name) {
    const own = [...speaker.settings.values()].filter(
        command => command.section === "cues" && command.name === name,
    );
    return [{action: "play", section: "cues", name}, ...own];
}

/** What brings a console that starts with a changed bank to where this one is. */
function restoringCommands() {
    const playing = (speaker.engine?.runs ?? []).filter(run => speaker.fired.has(run.name) && !run.leaving);
    return [
        ...[...speaker.settings.values()].filter(command => command.section !== "cues"),
        ...playing.flatMap(run => cueCommands(run.name)),
    ];
}

/** False once another tab has taken the console. */
async function fetchSound() {
    // A cue that breaks a silence need not wait behind the silence that is queued, or the engine's own.
    const breaksSilence =
        !speaker.engine?.sounding && speaker.commands.some(command => command.action === "play");
    if (breaksSilence) speaker.queuedUntil = 0;
    const skipped = breaksSilence ? ENGINE_FRAMES : 0;
    const now = speakerTime(),
        wanted = speaker.lead + speaker.extraLead - Math.max(speaker.queuedUntil - now, 0);
    const frames = Math.max(Math.ceil(wanted / FRAME_SECONDS), 0) + skipped;
    if (!frames && !speaker.commands.length) return new Promise(done => setTimeout(done, 3, true));
    /** @type {Played | null} */
    const played = await ask("play", {
        listener: speaker.id,
        frames,
        commands: speaker.commands.splice(0),
        restore: restoringCommands(),
    });
    if (!played) return false;
    queueSound(decodeSound(played.sound, skipped));
    if (frames) speaker.engine = played.engine;
    if (played.engine?.sounding) speaker.lastActive = performance.now();
    showPlayed(played.log);
    return true;
}

async function runConsole() {
    speaker.running = true;
    try {
        while (performance.now() - speaker.lastActive < IDLE_SECONDS * 1000 && (await fetchSound()));
    } catch (error) {
        sayRefused(error);
        showStatus();
    }
    Object.assign(speaker, {running: false, engine: null, queuedUntil: 0, peaks: [0, 0], commands: []});
    showPlayed([]);
}

/** @param {Command[]} commands */
function sendCommands(...commands) {
    speaker.context ??= new AudioContext({sampleRate: CONSOLE_HERTZ, latencyHint: "interactive"});
    if (speaker.context.state === "suspended") speaker.context.resume().catch(() => {});
    speaker.commands.push(...commands);
    speaker.lastActive = performance.now();
    if (!speaker.running) void runConsole();
}

/** The server makes no sound while it packs, so more is queued beforehand. @param {number} seconds */
async function stockSound(seconds) {
    if (!seconds || !speaker.engine?.sounding) return;
    speaker.extraLead = Math.min(2 * seconds, 0.5);
    await new Promise(done => setTimeout(done, 20));
    speaker.extraLead = 0;
}

/** @param {Command} command */
const settingKey = ({action, name, index}) => JSON.stringify([action, name, index]);

/** Sets something that is not in the sheet, and that lasts until the page is closed. @param {Command} command */
function sendSetting(command) {
    speaker.settings.set(settingKey(command), command);
    sendCommands(command);
}

/** A change that is on its way is heard too. @param {Entry} entry */
async function fireEntry({section, name}) {
    if (editor.waiting) await editor.queue;
    speaker.fired.add(name);
    if (section === "cues") sendCommands(...cueCommands(name));
    else sendCommands({action: "play", section, name});
}

/** @param {Entry} [entry] By default, all. */
function stopEntry(entry) {
    sendCommands({action: "stop", section: entry?.section, name: entry?.name, value: STOP_MILLISECONDS});
}
