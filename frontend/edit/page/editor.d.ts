// What the server sends: see describe.c and preview.c.

/** A value in a sheet. Numbers and flags are text, as they are in YAML. */
type Value = string | Value[] | ValueMap;
interface ValueMap {
    [key: string]: Value;
}

type FieldType =
    | "nothing" | "text" | "name" | "flag" | "integer" | "real" | "level" | "time" | "choice" | "key" | "sound" | "file"
    | "cue" | "bus" | "mailbox" | "marker" | "place" | "spot" | "comparison" | "markers" | "points" | "steps" | "medium"
    | "map" | "section" | "mailboxes";

/** engine/pack/schema.h explains each. */
interface Field {
    key: string;
    type: FieldType;
    help: string;
    usual?: string;
    example?: string;
    min: number;
    max: number;
    words: string[];
    meanings: string[];
    fields: Field[];
    most: number;
    range: boolean;
    mailbox: boolean;
    required: boolean;
    alone: boolean;
    advanced: boolean;
    with?: string;
    being?: string;
    without?: string;
}

type MediumKind = "sample" | "song" | "score";

interface Mailbox {
    name: string;
    number: number;
    local: boolean;
}

interface Schema {
    sheet: Field[];
    steps: Field[][];
    media: Record<MediumKind, Field[]>;
    mailboxes: Mailbox[];
    globalMailboxes: number;
    localMailboxes: number;
    endings: string[];
    uploadLimit: number;
}

interface Sheet {
    path: string;
    /** Null if the file is not YAML. */
    value: ValueMap | null;
    shared: (string | number)[][];
    pool: string[];
}

interface PackedCue {
    name: string;
    action: string;
    size: number;
    kinds: MediumKind[];
    markers: string[];
}

interface EditorState {
    version: string;
    revision: number;
    sheets: Sheet[];
    bank: {version: number; size: number; hertz: number; cues: PackedCue[]; mailboxes: Mailbox[]};
    problem: string;
    canUndo: boolean;
    canRedo: boolean;
}

interface Timeline {
    kind: MediumKind;
    length: number;
    hertz: number;
    loopLength: number;
    rows: number[];
    marks: [position: number, kind: "beat" | "bar" | "marker", name: string][];
    peaks: number[];
}

interface Command {
    action: "play" | "stop" | "pause" | "fader" | "global" | "local" | "location" | "busFader" | "pauseBus" | "master";
    section?: string;
    name?: string;
    index?: number;
    value?: number;
}

interface Run {
    name: string;
    medium: number;
    position: number;
    bar: number;
    beat: number;
    awaits: string;
    paused: boolean;
    leaving: boolean;
    mailboxes: number[];
}

interface Engine {
    runs: Run[];
    voices: [use: string, level: number][];
    mailboxes: number[];
    load: number;
    sounding: boolean;
}

interface LogEntry {
    time: number;
    name: string;
    tag?: string;
    arguments?: number[];
    dropped?: string;
}

interface Played {
    sound: string;
    log: LogEntry[];
    engine: Engine | null;
}

// The page's own.

/** Each sheet's value. */
type Roots = (Value | undefined)[];

/** Somewhere in a sheet that can be read and written, whether or not anything is there yet. */
interface Place {
    id: string;
    sheet: number;
    read(roots: Roots): Value | undefined;
    /** Replaces the sheet's value in `roots` by a changed copy. Undefined removes what is here. */
    write(roots: Roots, value: Value | undefined): void;
}

/** A cue, an event, a state or a bus. */
interface Entry {
    sheet: number;
    section: string;
    key: string;
    /** As the game knows it, with its namespace. */
    name: string;
    place: Place;
}

/** What a control may need to know beyond its field. */
interface Scope {
    entry?: Entry;
    /** Makes a level heard while it is being dragged. */
    hear?: (percent: number) => void;
}
