// The report's data, as html.c and its neighbours write it. Fields that the JSON report has too are described
// in docs/commands.md. A plain number that names a picture or bytes is an item of the Store.

interface Report {
    version: string;
    gate: boolean;
    budget: string | null;
    phases: number;
    most_shots: number;
    no_source: boolean;
    kind_titles: Record<string, string>;
    runs: StoredRun[];
    items: string[];
}

interface SourceLine {
    file: string;
    line: number;
}

interface Call {
    function: string;
    address?: number;
    source?: SourceLine | null;
}

interface Statistics {
    mean: number;
    max: number;
    worst_frame: number;
}

interface StoredRun {
    name: string;
    rom: string;
    keys: string;
    notes: string[];
    frames: number;
    skip: number;
    passed?: boolean;
    checks?: Check[];
    debug_command: string;
    busiest_frame: number;
    typical_frame: number;
    sound_frame: number;
    statistics: Record<"mixer" | "busy" | "irq" | "dma" | "load", Statistics>;
    mixer: {found_by: string};
    hblank: {least_slack: number | null; least_slack_at: Moment | null} | null;
    vblank: {least_slack: number; least_slack_at: Moment; least_slack_target: string} | null;
    sprites: {max: number; max_at: Moment; limit: number} | null;
    levels: Record<
        "peak_db" | "peak_frame" | "headroom_db" | "dc_offset_percent" | "clipped_samples",
        number
    > | null;
    stacks: Record<string, StackUse>;
    iwram: {
        free: number;
        bytes: number;
        cycles: number;
        moves: {name: string; bytes: number; cycles: number}[];
    } | null;
    findings: Omit<Finding, "number">[];
    crash: Crash | null;
    log: {
        lines: LogLine[];
        dropped: number;
        dropped_after: number;
        fatal: boolean;
        exit_status: number | null;
    };
    hints: {message: string}[];
    functions: FunctionCost[];
    function_count: number;
    traced_frames: number;
    flames: Stored<Record<"run" | "frame", FlameRow[]>>;
    frame_costs: Stored<FrameCosts>;
    series: Stored<Series>;
    shots: Record<number, Shot | undefined>;
    sounds: Record<number, Stored<Excerpt> | undefined>;
}

/** A run as the views get it: its series is unpacked, and its findings are numbered, with errors first. */
interface Run extends Omit<StoredRun, "series" | "findings"> {
    series: Series;
    findings: Finding[];
}

interface StackUse {
    top: number;
    lowest: number;
    function: string | null;
    free?: number | null;
    free_is_estimate?: boolean;
}

interface LogLine extends Moment {
    level: string;
    text: string;
}

interface Crash extends Moment {
    address: number;
    reason: string;
    stack: Call[];
    command: string;
}

interface Check {
    name: string;
    passed: boolean;
    measured: number | null;
    limit: number | null;
    at_least: boolean;
    cycles: boolean;
    at: Moment | null;
    message: string | null;
    cause: string | null;
    command: string | null;
    phase: number;
    in_result: boolean;
    /** It failed only because a condition did. */
    follows: boolean;
    series?: Stored<BudgetSeries>;
}

interface Finding extends Moment {
    number: number;
    kind: string;
    family: "picture" | "sound" | "program";
    severity: "error" | "warning";
    count: number;
    last_frame: number;
    worst: Moment;
    culprit: string;
    message: string;
    symptom: string;
    fix: string;
    stack: Call[];
    command: string;
    listed_under: number | null;
    damage: {
        pixels?: number;
        score?: number;
        frames?: number;
        lines?: number;
        samples?: number;
        peak_db?: number;
    } | null;
    pictures?: Pictures;
    clip?: Clip;
}

interface Pictures {
    shown: number;
    meant: number;
    difference: number;
    first_line: number;
    last_line: number;
}

/** `left` and `right` hold the steps from each sample to the next. */
interface Clip {
    start: number;
    rate: number;
    bad_from: number;
    bad_until: number;
    left: number;
    right: number;
}

type Mark = [finding: number, frame: number, line: number, cycle: number];

interface Lane {
    kind: string;
    severity: "error" | "warning";
    marks: Mark[];
}

/** Each list has the worst value in each bucket of frames. */
interface Series extends Record<
    "mixer" | "busy" | "irq" | "dma" | "load" | "load_offset" | "mean_load",
    number[]
> {
    bucket_frames: number;
    slack: (number | null)[];
    lanes: Lane[];
}

/** The worst value in each bucket, and where in the bucket its frame lies. */
interface BudgetSeries {
    values: number[];
    offsets: number[];
}

/** A frame is its number, then four numbers a function: its index, its own cycles, its callees' and its calls. */
interface FrameCosts {
    functions: [name: string, meanTotal: number][];
    frames: number[][];
}

interface FunctionCost extends Record<
    "self" | "total" | "executed" | "waited" | "stalled" | "dma" | "spun",
    number
> {
    name: string;
    address: number;
    calls: number;
    max: number;
    worst_frame: number;
    source: SourceLine | null;
    mixer: boolean;
    approximate: boolean;
    inlined?: boolean;
    listing: Listing | null;
}

interface Listing {
    cycles: number;
    lines: LineCost[];
    instructions: Stored<Instruction[]>;
}

interface LineCost {
    source: SourceLine | null;
    cycles: number;
    text: string | null;
}

interface Instruction extends Record<"address" | "size" | "count" | "cycles" | "waited" | "stalled", number> {
    text: string;
    target?: string;
    source: SourceLine | null;
}

/** Depth first. */
type FlameRow = [name: string, depth: number, total: number, self: number, calls: number, isMixer: boolean];

/** A drawn frame. */
interface Shot {
    picture: number;
    blank: boolean;
    bus: Stored<Bus>;
    video: Stored<VideoState>;
    pixels: Stored<PixelData>;
}

/** See bus_map.h. */
interface Bus {
    owners: string[];
    calls: [name: string, caller: number][];
    spans: number[];
}

/** See excerpt.h. */
interface Excerpt {
    start: number;
}

/** A grid of tiles. Each list has the steps from one cell's value to the next; an offset of -1 is no tile. */
interface Sheet extends Record<"offsets" | "numbers" | "colours" | "flips" | "entries", number[]> {
    columns: number;
    rows: number;
    cell_width: number;
    cell_height: number;
    bits: number;
}

interface Sprite extends Record<
    "number" | "x" | "y" | "width" | "height" | "tile" | "priority" | "cycles",
    number
> {
    first_line: number;
    end_line: number;
    details: string;
    sheet: Sheet;
}

interface VideoState {
    display: string;
    layers: {name: string; text: string; picture: number | null; map: Stored<Sheet> | null}[];
    sprites: Sprite[];
    sprite_lines: {count: number; cycles: number; limit: number}[];
    tiles: Record<"used" | "shallow" | "deep", Stored<Sheet>>[];
    /** In pieces. */
    vram: number[];
    palette: number[];
}

/** The write is an index into PixelData.writes, or null for a fact that is not in memory. */
type PixelFact = [title: string, text: string, write: number | null];

/** In each slot, `numbers` gives every pixel its index into `facts`. It is null if they all have the first. */
interface PixelData {
    slots: {facts: Stored<(PixelFact | null)[]>; numbers: number | null}[];
    writers: string[];
    writes: ([writer: number, frame: number, line: number] | null)[];
}
