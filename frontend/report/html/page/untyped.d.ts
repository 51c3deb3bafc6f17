// What typed code may use of chart.js, margins.js, raster.js, sound.js and summary.js, which have no types of
// their own.

/** The buckets from `first` up to `end`. */
interface Buckets {
    first: number;
    end: number;
}

interface ChartColumn extends Buckets {
    x: number;
    width: number;
}

/** A lane with a 1 for each bucket that has a mark. */
interface MarkedLane extends Lane {
    marked: Uint8Array;
}

declare const CHART: Record<
    "left" | "right" | "top" | "height" | "axis" | "lane" | "leastBuckets" | "dragPixels",
    number
>;
declare function chartColumns(view: Buckets, width: number): ChartColumn[];
declare function peakIn(values: number[], range: Buckets): number;
declare function framesIn(run: Run, range: Buckets): {first: number; last: number};
declare function drawChartStacks(
    pen: Pen,
    run: Run,
    columns: ChartColumn[],
    yOf: (cycles: number) => number,
): void;
declare function drawSkipped(pen: Pen, run: Run, columns: ChartColumn[]): void;
declare function drawBudgets(pen: Pen, width: number, run: Run, yOf: (cycles: number) => number): void;
declare function drawLane(
    pen: Pen,
    width: number,
    lane: MarkedLane,
    index: number,
    columns: ChartColumn[],
): void;
declare function chartTip(run: Run, range: Buckets, lanes: MarkedLane[]): Part;

/** What to point out in a frame. */
interface Focus {
    moment?: Moment | false | null;
    tone?: Tone;
    culprit?: string;
    /** The lines of the picture to mark. */
    lines?: [first: number, last: number];
}

interface BusSpan {
    start: number;
    end: number;
    owner: string;
    call: number;
}

/** `lit` has the calls that are picked out. */
interface MappedFrame extends Focus {
    bus: Bus;
    spans: BusSpan[];
    lit?: Set<number> | null;
}

declare const OWNER_TITLES: Record<string, string>;
declare function callNames(bus: Bus, call: number): string[];
declare function isIdle(span: BusSpan): boolean;
declare function rasterView(
    bus: Bus,
    number: number,
    focus: Focus,
    list: (frame: MappedFrame, redraw: () => void) => Part,
    screen: Part,
): Part;

declare function soundView(name: string, sound: Excerpt, focus: Focus): Part;
declare function soundSection(run: Run): Part;
declare function marginsSection(run: Run): Part;
declare function headlineTiles(run: Run): Part;
declare function checkBar(check: Check): Part;
declare function measuredText(check: Check): string;
