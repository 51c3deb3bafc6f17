// Tips: the figures behind a place in a plot. They follow the pointer or, for the keyboard, a cursor that the
// arrow keys move. Enter then does what a click there would.

/**
 * @typedef {{clientX: number, clientY: number}} Spot
 * @typedef {object} CursorRules Places are in CSS pixels from the element's top left corner.
 * @property {() => Point} start
 * @property {(from: Point, across: number, down: number) => Point} move
 */

const TIP = {gap: 14, margin: 4, longStride: 10};
/** @type {Record<string, [across: number, down: number] | undefined>} */
const ARROW_STEPS = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]};

const tipNode = /** @type {HTMLElement} */ (document.getElementById("tip"));
const cursorNode = /** @type {HTMLElement} */ (document.getElementById("cursor"));
/** Shows the keyboard's tip again, after the page has scrolled under it. @type {(() => void) | null} */
let renewTip = null;

function hideTip() {
    tipNode.hidden = cursorNode.hidden = true;
    renewTip = null;
}

/**
 * @param {Part} content
 * @param {Spot} spot
 */
function showTip(content, {clientX, clientY}) {
    /** @type {(at: number, size: number, room: number) => string} */
    const place = (at, size, room) =>
        `${Math.max(TIP.margin, at + TIP.gap + size < room ? at + TIP.gap : at - TIP.gap - size)}px`;
    tipNode.hidden = !content;
    fill(tipNode, content).style.left = "0";
    tipNode.style.top = place(clientY, tipNode.offsetHeight, innerHeight);
    tipNode.style.left = place(clientX, tipNode.offsetWidth, document.documentElement.clientWidth);
}

addEventListener("scroll", () => (renewTip ?? hideTip)(), true);
addEventListener("keydown", event => event.key === "Escape" && hideTip());

/**
 * @param {Element} node
 * @param {Point} point
 * @returns {Spot}
 */
function spotIn(node, {x, y}) {
    const box = node.getBoundingClientRect();
    return {clientX: box.left + x, clientY: box.top + y};
}

/**
 * @param {HTMLElement} node
 * @param {(spot: Spot) => Part} describe
 * @param {CursorRules} rules
 */
function addCursor(node, describe, rules) {
    /** @type {Point | null} */
    let point = null;
    const here = () => (point ??= rules.start());
    function show() {
        const spot = spotIn(node, here());
        showTip(describe(spot), spot);
        Object.assign(cursorNode.style, {left: `${spot.clientX}px`, top: `${spot.clientY}px`});
        cursorNode.hidden = false;
        renewTip = show;
    }
    /** @type {(across: number, down: number) => void} */
    function move(across, down) {
        point = rules.move(here(), across, down);
        cursorNode.hidden = false;
        const {clientY} = spotIn(node, point);
        scrollBy(0, clientY - clamp(clientY, innerHeight / 8, (7 * innerHeight) / 8));
    }
    Object.assign(node, {tabIndex: 0, role: "application"});
    node.addEventListener("focus", () => node.matches(":focus-visible") && show());
    node.addEventListener("pointerdown", event => (point = rules.move(pointerIn(node, event), 0, 0)));
    node.addEventListener("keydown", event => {
        if (event.altKey || event.ctrlKey || event.metaKey) return;
        const step = ARROW_STEPS[event.key],
            stride = event.shiftKey ? TIP.longStride : 1;
        if (step) move(step[0] * stride, step[1] * stride);
        else if (event.key === "Home" || event.key === "End")
            move(event.key === "Home" ? -Infinity : Infinity, 0);
        else if (event.key === "Enter" || event.key === " ")
            node.dispatchEvent(new CustomEvent("choose", {detail: spotIn(node, here())}));
        else return;
        event.preventDefault();
        if (node === document.activeElement) show();
    });
    node.addEventListener("restart", () => {
        point = null;
        if (renewTip === show) show();
    });
}

/**
 * Gives an element a tip. With `rules` the keyboard can move about in it; without, the tip shows on focus.
 * @template {HTMLElement} E
 * @param {E} node
 * @param {(spot: Spot) => Part} describe Gives nothing for no tip.
 * @param {CursorRules} [rules]
 */
function withTip(node, describe, rules) {
    /** @param {PointerEvent} event */
    function follow(event) {
        hideTip();
        showTip(describe(event), event);
    }
    function showBelow() {
        const spot = spotIn(node, {x: 0, y: node.offsetHeight - TIP.gap / 2});
        showTip(describe(spot), spot);
        renewTip = showBelow;
    }
    node.addEventListener("pointermove", follow);
    node.addEventListener("pointerdown", follow);
    node.addEventListener("pointerleave", event => event.pointerType !== "touch" && !renewTip && hideTip());
    node.addEventListener("blur", hideTip);
    if (rules) addCursor(node, describe, rules);
    else node.addEventListener("focus", () => node.matches(":focus-visible") && showBelow());
    return node;
}

/**
 * Calls `choose` for a click on an element that has a cursor, and for Enter.
 * @template {HTMLElement} E
 * @param {E} node
 * @param {(spot: Spot) => void} choose
 */
function onChoose(node, choose) {
    node.addEventListener("click", choose);
    node.addEventListener("choose", event => choose(/** @type {CustomEvent<Spot>} */ (event).detail));
    return node;
}

/** Sends the cursor back to where its rules start it. @param {HTMLElement} node */
const restartCursor = node => node.dispatchEvent(new Event("restart"));

/**
 * Rules for a cursor that moves in equal steps, and stays `inset` away from the edges.
 * @param {HTMLElement} node
 * @param {Point} step
 * @param {() => Point} start
 * @param {{left: number, right: number, top: number, bottom: number}} inset
 * @returns {CursorRules}
 */
const steppingCursor = (node, step, start, inset) => ({
    start,
    move: ({x, y}, across, down) => ({
        x: clamp(x + across * step.x, inset.left + 1, node.clientWidth - inset.right - 1),
        y: clamp(y + down * step.y, inset.top + 1, node.clientHeight - inset.bottom - 1),
    }),
});

/**
 * Gives tips to an element that shows a grid, such as pixels or tiles. Cells are counted from 0.
 * @template {HTMLElement} E
 * @param {E} node
 * @param {{columns: number, rows: number, start?: () => Point, choose?: (cell: Point) => void}} grid
 * @param {(cell: Point) => Part} describe
 */
function withGridTips(node, {columns, rows, start, choose}, describe) {
    const size = () => node.getBoundingClientRect();
    /** @type {(point: Point, across?: number, down?: number) => Point} */
    const cellAt = ({x, y}, across = 0, down = 0) => ({
        x: clamp(Math.floor((x * columns) / size().width) + across, 0, columns - 1),
        y: clamp(Math.floor((y * rows) / size().height) + down, 0, rows - 1),
    });
    /** @param {Point} cell */
    const centreOf = ({x, y}) => ({
        x: ((x + 0.5) * size().width) / columns,
        y: ((y + 0.5) * size().height) / rows,
    });
    if (choose) onChoose(node, spot => choose(cellAt(pointerIn(node, spot))));
    return withTip(node, spot => describe(cellAt(pointerIn(node, spot))), {
        start: () => centreOf(start?.() ?? {x: 0, y: 0}),
        move: (from, across, down) => centreOf(cellAt(from, across, down)),
    });
}

/**
 * A short text with more to say, which the keyboard can reach.
 * @param {Part} text
 * @param {Part} more
 */
const hinted = (text, more) => withTip(el("span.hinted", {tabIndex: 0}, text), () => more);
