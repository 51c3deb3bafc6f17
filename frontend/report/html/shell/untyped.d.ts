// What typed code may use of dom.js, words.js and plot.js, which have no types of their own.

/** What may go inside an element. Strings become text nodes, and false and null add nothing. */
type Part = Node | string | number | false | null | undefined | Part[];
type Tone = "good" | "warning" | "error" | "plain";

type ElementOfTag<Tag> = Tag extends keyof HTMLElementTagNameMap
    ? HTMLElementTagNameMap[Tag]
    : HTMLDivElement;
type ElementOf<Selector> = ElementOfTag<Selector extends `${infer Tag}.${string}` ? Tag : Selector>;
type Properties<E> = Partial<Omit<E, "style">> & {style?: Partial<CSSStyleDeclaration>};

declare function el<S extends string>(selector: S, ...parts: Part[]): ElementOf<S>;
declare function el<S extends string>(
    selector: S,
    properties: Properties<ElementOf<S>>,
    ...parts: Part[]
): ElementOf<S>;
declare function fill<E extends Element>(node: E, ...parts: Part[]): E;
declare function sum<T>(list: T[], of: (item: T) => number): number;
declare function greatest<T>(list: T[], of: (item: T) => number): number;
declare function clamp(value: number, low: number, high: number): number;
declare function cssShare(part: number, whole: number): string;
declare function note(...parts: Part[]): HTMLElement;
declare function card(...parts: Part[]): HTMLElement;
declare function badge(tone: Tone, text: string): HTMLElement;
declare function key(colourName: string, text: string, isLine?: boolean): HTMLElement;
declare function bar(
    parts: [colourName: string, amount: number][],
    whole: number,
    limit?: number,
): HTMLElement;
declare function facts(pairs: (Part[] | false | null | undefined)[]): HTMLElement;

interface Moment {
    frame: number;
    line: number;
    cycle: number;
}

declare const CYCLES_PER_SECOND: number;
declare const LINE_CYCLES: number;
declare const LINES: number;
declare const VISIBLE_LINES: number;
declare const FRAME_CYCLES: number;
declare function timeOf(moment: Moment): number;
declare function momentAt(time: number): Moment;
declare function hasMixer(run: {mixer: {found_by: string}}): boolean;
declare function measuredFrames(run: {frames: number; skip: number}): number;
declare function whole(number: number): string;
declare function exact(number: number): string;
declare function rough(number: number): string;
declare function percent(part: number, all: number): string;
declare function share(cycles: number): string;
declare function counted(count: number, noun: string): string;
declare function cyclesAndShare(cycles: number): string;
declare function digitsOf(address: number): string;
declare function hex(address: number): string;
declare function momentText(moment: Moment): string;
declare function baseName(path: string): string;
declare function frameLabel(title: string, frame: number): Part;
declare function duration(frames: number): string;
declare function regionOf(address: number): string;

type Pen = CanvasRenderingContext2D;
type Plot = HTMLCanvasElement & {redraw(): void};

interface Point {
    x: number;
    y: number;
}

interface LineStyle {
    width?: number;
    dash?: number[];
}

declare function plot(label: string, height: number, draw: (pen: Pen, width: number) => void): Plot;
declare function pointerIn(node: Element, event: {clientX: number; clientY: number}): Point & {width: number};
declare function drawText(
    pen: Pen,
    text: string | number,
    x: number,
    y: number,
    align: CanvasTextAlign,
    colourName?: string,
): void;
declare function drawBox(
    pen: Pen,
    colourName: string,
    x: number,
    y: number,
    width: number,
    height: number,
    opacity?: number,
): void;
declare function drawPaths(pen: Pen, colourName: string, paths: number[][][], style?: LineStyle): void;
declare function drawLevel(
    pen: Pen,
    colourName: string,
    y: number,
    left: number,
    right: number,
    style?: LineStyle,
): void;
declare function drawUpright(
    pen: Pen,
    colourName: string,
    x: number,
    top: number,
    bottom: number,
    style?: LineStyle,
): void;
declare function roundStep(least: number): number;
