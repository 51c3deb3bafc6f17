// Flame graphs: callers above their callees, each as wide as its share of the cycles.

const FLAME = {row: 21, leastPixels: 2, leastLabelledPixels: 16, mostWidth: 1170};

/**
 * @typedef {object} FlameNode
 * @property {number} index
 * @property {string} name
 * @property {number} depth
 * @property {number} start In cycles, as are the next three.
 * @property {number} next Where its next callee starts.
 * @property {number} total
 * @property {number} self
 * @property {number} calls
 * @property {string} owner The name of its colour.
 * @property {FlameNode | null} parent
 */

/** @param {number} pixels */
const flameShare = pixels => pixels / Math.min(innerWidth, FLAME.mostWidth);

/** @param {FlameRow[]} rows */
function flameNodes(rows) {
    /** @type {FlameNode} */
    const root = {
        index: 0,
        name: "All CPU work",
        depth: 0,
        start: 0,
        next: 0,
        total: 0,
        self: 0,
        calls: 0,
        owner: "program",
        parent: null,
    };
    const path = [root];
    const nodes = rows.map(([name, depth, total, self, calls, isMixer], row) => {
        const parent = path[depth],
            start = parent.next;
        const owner = isMixer ? "mixer" : !depth && name === "BIOS IRQ" ? "irq" : parent.owner;
        parent.next += total;
        return (path[depth + 1] = {
            index: row + 1,
            name,
            depth: depth + 1,
            start,
            next: start,
            total,
            self,
            calls,
            owner,
            parent,
        });
    });
    root.total = root.next;
    return [root, ...nodes];
}

/**
 * @param {FlameNode} node
 * @param {number} frames
 */
function flameTip(node, frames) {
    const unit = frames > 1 ? " a frame" : "";
    return el(
        ".stack.close",
        el("b.code", node.name),
        facts([
            [`With callees${unit}`, cyclesAndShare(node.total / frames)],
            node.parent && [`Self${unit}`, cyclesAndShare(node.self / frames)],
            node.parent && [`Calls${unit}`, rough(node.calls / frames)],
        ]),
    );
}

/**
 * @param {FlameNode} node
 * @param {FlameNode} zoomed
 * @param {boolean} found It matches the search.
 */
function flameBox(node, zoomed, found) {
    const cycles = Math.min(node.total, zoomed.total),
        isAbove = !node.parent || node.depth < zoomed.depth;
    const style = {
        left: cssShare(Math.max(node.start - zoomed.start, 0), zoomed.total),
        width: cssShare(cycles, zoomed.total),
        top: `${node.depth * FLAME.row}px`,
        background: `var(--${found ? "found" : isAbove ? "polling" : node.owner})`,
        color: isAbove && !found ? "var(--ink)" : "",
    };
    const label = cycles >= zoomed.total * flameShare(FLAME.leastLabelledPixels) && node.name;
    return el(
        found ? "button.found" : "button",
        {style, ariaLabel: node.name, tabIndex: node === zoomed ? 0 : -1},
        label,
    );
}

/**
 * The call that an arrow key leads to: the caller, the first callee, or a neighbour in the row.
 * @param {FlameNode[]} shown
 * @param {FlameNode} node
 * @param {string} pressed
 */
function flameNeighbour(shown, node, pressed) {
    const row = shown.filter(each => each.depth === node.depth),
        place = row.indexOf(node);
    const callee = shown.find(each => each.parent === node);
    return {ArrowUp: node.parent, ArrowDown: callee, ArrowLeft: row[place - 1], ArrowRight: row[place + 1]}[
        pressed
    ];
}

/**
 * A call inside another that matches is not counted again.
 * @param {FlameNode[]} nodes
 * @param {(node: FlameNode) => boolean} isFound
 * @param {number} frames
 */
function flameSearchResult(nodes, isFound, frames) {
    /** @type {(node: FlameNode | null) => boolean} */
    const isInside = node => !!node && (isFound(node) || isInside(node.parent));
    const found = nodes.filter(isFound),
        cycles = sum(found, node => (isInside(node.parent) ? 0 : node.total));
    return found.length
        ? `Found in ${counted(found.length, "place")}, for ${cyclesAndShare(cycles / frames)} cycles a frame with callees.`
        : `Nothing matches “${routeValue("flame-find")}”.`;
}

/**
 * @param {Run} run
 * @param {string} name The key of the call that is zoomed to.
 * @param {FlameRow[]} rows
 * @param {number} frames
 */
function flameGraph(run, name, rows, frames) {
    const nodes = flameNodes(rows),
        graph = el(".flame"),
        status = el(".row.note", {role: "status"});
    onRoute(graph, [name, "flame-find"], () => {
        const zoomed = nodes[routeNumbers(name)[0]] ?? nodes[0],
            hadFocus = graph.contains(document.activeElement);
        const matches = searchTest("flame-find"),
            searching = !matches("");
        /** @param {FlameNode} node */
        const isFound = node => searching && !!node.parent && matches(node.name);
        const shown = nodes.filter(
            node =>
                node.start < zoomed.start + zoomed.total &&
                zoomed.start < node.start + node.total &&
                (node.total >= zoomed.total * flameShare(FLAME.leastPixels) || isFound(node)),
        );
        const boxes = shown.map(node => {
            const box = withTip(flameBox(node, zoomed, isFound(node)), () => flameTip(node, frames));
            box.onclick = () => navigate({[name]: node.index || null}, {from: graph});
            box.onkeydown = event => {
                if (!ARROW_STEPS[event.key] || event.altKey) return;
                event.preventDefault();
                boxes[shown.indexOf(flameNeighbour(shown, node, event.key) ?? node)].focus();
            };
            return box;
        });
        fill(graph, boxes).style.height = `${(greatest(shown, node => node.depth) + 1) * FLAME.row}px`;
        fill(
            status,
            searching && el("span", flameSearchResult(nodes, isFound, frames)),
            zoomed.parent && el("span", "Zoomed to ", el("code", functionLink(run, zoomed.name))),
        );
        if (hadFocus) boxes[shown.indexOf(zoomed)]?.focus();
    });
    return [el(".scroll.tall", graph), status];
}

/** @param {Run} run */
async function flameGraphs(run) {
    const flames = await STORE.json(run.flames);
    const choices = [
        {
            id: "run",
            label: "Whole run",
            build: () => flameGraph(run, "flame-call", flames.run, measuredFrames(run)),
        },
        flames.frame.length > 0 && {
            id: "frame",
            label: frameLabel("Busiest", run.busiest_frame),
            build: () => flameGraph(run, "flame-frame-call", flames.frame, 1),
        },
    ];
    return [
        el(
            ".row.apart",
            el(
                ".row",
                ["program", "irq", "mixer"].map(owner => key(owner, OWNER_TITLES[owner])),
                key("found", "Found"),
            ),
            searchBox("flame-find", "Search the graph"),
        ),
        tabs("flame", choices),
        note("Click a call to zoom in, or one above it to zoom out. Polling is included; halts are not."),
    ];
}

/** @param {Run} run */
const flameSection = run => run.functions.length > 0 && card(later(() => flameGraphs(run)));
