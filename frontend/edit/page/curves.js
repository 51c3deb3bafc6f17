// A curve's points, as figures and as a picture.

const CURVE_PLOT = {height: 90, margin: 14, left: 44};

/** @param {Value | undefined} points */
const numbersOfPoints = points =>
    asList(points).map(point =>
        asList(point).map(each =>
            /db$/i.test(asText(each)) ? percentOf(asText(each)) : parseFloat(asText(each)) || 0,
        ),
    );

/** @param {number[][]} points */
function curvePlot(points) {
    const {height, margin, left} = CURVE_PLOT,
        inputs = points.map(([x]) => x),
        outputs = points.map(([, y]) => y);
    /** @param {number[]} all @param {number} value */
    const shareOf = (all, value) => (value - Math.min(...all)) / (Math.max(...all) - Math.min(...all) || 1);
    return plot("The curve", height, (pen, width) => {
        /** @type {[number, number][]} */
        const path = points.map(([x, y]) => [
            left + shareOf(inputs, x) * (width - left - margin),
            margin / 2 + (1 - shareOf(outputs, y)) * (height - 2 * margin),
        ]);
        drawPaths(pen, "program", [path], {width: 2});
        path.forEach(([x, y], index) => {
            drawBox(pen, "link", x - 3, y - 3, 6, 6);
            drawText(pen, inputs[index], x, height - margin / 2, "center");
            drawText(pen, outputs[index], left - 8, y, "right");
        });
    });
}

/** A new point goes in the middle of the widest stretch, so the curve keeps its shape. @param {Value | undefined} points */
function withNewPoint(points) {
    const numbers = numbersOfPoints(points),
        widths = numbers.slice(1).map(([x], index) => x - numbers[index][0]);
    const widest = widths.indexOf(Math.max(...widths)),
        [last, level] = numbers[numbers.length - 1];
    if (widths[widest] < 2) return [...asList(points), [String(last + 1), String(level)]];
    return asList(points).toSpliced(
        widest + 1,
        0,
        [0, 1].map(axis => String(Math.round((numbers[widest][axis] + numbers[widest + 1][axis]) / 2))),
    );
}

/** @param {Field} field @param {Place} place */
function pointsControl(field, place) {
    const points = numbersOfPoints(valueAt(place));
    /** @type {Field} */
    const coordinate = {...field, type: "integer"};
    const rows = points.map((_, index) => {
        const point = itemPlace(place, index);
        return el(
            "span.amount",
            numberControl(coordinate, itemPlace(point, 0), `Input of point ${index + 1}`),
            "→",
            numberControl(coordinate, itemPlace(point, 1), `Output of point ${index + 1}`),
            points.length > 2 && deleteButton(point, "point"),
        );
    });
    const more =
        points.length < field.most &&
        el(
            "div",
            actionButton(`${place.id}:add`, "Add point", () => updateValue(place, withNewPoint)),
        );
    return el(".points", el(".stack.close", rows, more), curvePlot(points));
}
