// Canvases that stay sharp and follow the page's width and colours.

const colour = name => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

const plotResizer = new ResizeObserver(entries => entries.forEach(entry => entry.target.redraw()));
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () =>
    document.querySelectorAll("canvas").forEach(canvas => canvas.redraw?.()),
);

// `draw(pen, width)` works in CSS pixels, and is called again by the canvas's redraw().
function plot(label, height, draw) {
    const canvas = el("canvas", {role: "img", ariaLabel: label, style: {height: `${height}px`}});
    canvas.redraw = () => {
        const width = canvas.clientWidth;
        if (!width) return;
        canvas.width = Math.round(width * devicePixelRatio);
        canvas.height = Math.round(height * devicePixelRatio);
        const pen = canvas.getContext("2d");
        pen.scale(canvas.width / width, canvas.height / height);
        pen.font = "11px system-ui, sans-serif";
        pen.textBaseline = "middle";
        draw(pen, width);
    };
    plotResizer.observe(canvas);
    return canvas;
}

function pointerIn(canvas, event) {
    const box = canvas.getBoundingClientRect();
    return {x: event.clientX - box.left, y: event.clientY - box.top, width: box.width};
}

function drawText(pen, text, x, y, align, colourName = "faint") {
    pen.fillStyle = colour(colourName);
    pen.textAlign = align;
    pen.fillText(text, x, y);
}

function drawBox(pen, colourName, x, y, width, height, opacity = 1) {
    pen.fillStyle = colour(colourName);
    pen.globalAlpha = opacity;
    pen.fillRect(x, y, width, height);
    pen.globalAlpha = 1;
}

// `paths` are lists of [x, y].
function drawPaths(pen, colourName, paths, {width = 1, dash = []} = {}) {
    pen.strokeStyle = colour(colourName);
    pen.lineWidth = width;
    pen.lineJoin = "round";
    pen.setLineDash(dash);
    pen.beginPath();
    for (const path of paths) path.forEach(([x, y], index) => (index ? pen.lineTo(x, y) : pen.moveTo(x, y)));
    pen.stroke();
}

// These two fall on whole pixels.
function drawLevel(pen, colourName, y, left, right, style) {
    drawPaths(
        pen,
        colourName,
        [
            [
                [left, Math.floor(y) + 0.5],
                [right, Math.floor(y) + 0.5],
            ],
        ],
        style,
    );
}

function drawUpright(pen, colourName, x, top, bottom, style) {
    drawPaths(
        pen,
        colourName,
        [
            [
                [Math.floor(x) + 0.5, top],
                [Math.floor(x) + 0.5, bottom],
            ],
        ],
        style,
    );
}

// The least of 1, 2, 5, 10, 20... that is at least `least`.
function roundStep(least) {
    const power = 10 ** Math.floor(Math.log10(Math.max(least, 1)));
    return [1, 2, 5, 10].find(factor => factor * power >= least) * power;
}
