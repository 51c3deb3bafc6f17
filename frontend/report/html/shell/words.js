// The console's time, and how figures and places are put into words.

const CYCLES_PER_SECOND = 1 << 24;
const LINE_CYCLES = 1232;
const HBLANK_CYCLE = 1007;
const LINES = 228;
const VISIBLE_LINES = 160;
const VBLANK_LINES = LINES - VISIBLE_LINES;
const FRAME_CYCLES = LINES * LINE_CYCLES;

// A frame's rows are its lines in the order in which they run: 160 to 227, and then 0 to 159.
const rowOfLine = line => (line + VBLANK_LINES) % LINES;
const lineOfRow = row => (row + VISIBLE_LINES) % LINES;
const frameStart = frame => frame * FRAME_CYCLES - VBLANK_LINES * LINE_CYCLES;
const timeOf = moment => frameStart(moment.frame) + rowOfLine(moment.line) * LINE_CYCLES + moment.cycle;
const hasMixer = run => run.mixer.found_by !== "none";
const measuredFrames = run => Math.max(run.frames - run.skip, 1);

function momentAt(time) {
    const since = time - frameStart(0),
        position = since % FRAME_CYCLES;
    return {
        frame: Math.floor(since / FRAME_CYCLES),
        line: lineOfRow(Math.floor(position / LINE_CYCLES)),
        cycle: position % LINE_CYCLES,
    };
}

const wholeFormat = new Intl.NumberFormat("en", {maximumFractionDigits: 0});
const exactFormat = new Intl.NumberFormat("en", {maximumFractionDigits: 3});
const whole = number => wholeFormat.format(number).replace("-", "−");
const exact = number => exactFormat.format(number).replace("-", "−");
const rough = number =>
    number >= 10 || Number.isInteger(number) ? whole(number) : number < 0.05 ? "<0.1" : number.toFixed(1);
const percent = (part, all) => `${(all ? (100 * part) / all : 0).toFixed(1)}%`;
const share = cycles => percent(cycles, FRAME_CYCLES);
const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
const cyclesAndShare = cycles => `${whole(cycles)} (${share(cycles)})`;
const digitsOf = address => address.toString(16).toUpperCase().padStart(8, "0");
const hex = address => `0x${digitsOf(address)}`;
const momentText = moment => `frame ${moment.frame}, line ${moment.line}, cycle ${moment.cycle}`;
const baseName = path => path.slice(path.lastIndexOf("/") + 1);
const frameLabel = (title, frame) => [title, el("span.faint", ` frame ${frame}`)];

function duration(frames) {
    const seconds = (frames * FRAME_CYCLES) / CYCLES_PER_SECOND;
    const rounded = Math.round(seconds);
    return seconds < 120 ? `${seconds.toFixed(1)} s` : `${Math.floor(rounded / 60)} min ${rounded % 60} s`;
}

function regionOf(address) {
    return ["BIOS", "", "EWRAM", "IWRAM", "I/O", "palette", "VRAM", "OAM"][address >>> 24] ?? "ROM";
}
