// A gate's checks: each failure with a chart of its figure, and then the table of them all.

/** The room above the greater of the limit and the worst frame. */
const BUDGET_HEADROOM = 1.03;
/** The axis goes at most this many times as far to the good side of the limit as the worst frame is past it. */
const BUDGET_REACH = 8;

/**
 * A small excess would not be seen on an axis from zero, so the axis keeps near the limit.
 * @param {number[]} values Those in view.
 * @param {number} limit
 * @param {number} sign -1 if the limit is a floor.
 * @returns {ChartScale}
 */
function budgetScale(values, limit, sign) {
    const low = Math.min(limit, ...values),
        most = Math.max(limit, ...values);
    const excess = sign > 0 ? most - limit : limit - low,
        reach = excess ? BUDGET_REACH * excess : Infinity;
    const high = Math.min(most, limit + reach),
        floor = Math.max(low - (high - low) / 4, limit - reach, 0);
    const step = roundStep(((high - floor) * BUDGET_HEADROOM) / 8),
        bottom = Math.floor(floor / step) * step;
    const top = Math.max(
        Math.ceil((bottom + (high - bottom) * BUDGET_HEADROOM) / step) * step,
        bottom + step,
    );
    return {bottom, top, step, label: whole};
}

/**
 * @param {Run} run
 * @param {Check} check
 * @param {BudgetSeries} series
 */
function budgetChart(run, check, {values, offsets}) {
    const limit = check.limit ?? 0,
        sign = check.at_least ? -1 : 1,
        side = check.at_least ? "Under" : "Over";
    const badness = values.map(value => sign * value);
    /** @param {Buckets} range */
    const worstIn = range => sign * peakIn(badness, range);
    /** @param {Buckets} range */
    const breaks = range => sign * (worstIn(range) - limit) > 0 && framesIn(run, range).last >= run.skip;
    /** @type {Chart} */
    const chart = {
        name: `${checkId(run, check)}-`,
        label: `${check.name} in each frame`,
        badness,
        offsets,
        lanes: [],
        firstChoice: check.at?.frame,
        scale(view) {
            const {first, end} = measuredBuckets(run, view),
                shown = values.slice(first, end);
            return budgetScale(shown, limit, sign);
        },
        draw(pen, width, columns, yOf) {
            const bottom = CHART.top + CHART.height;
            for (const each of columns) {
                const y = Math.min(yOf(worstIn(each)), bottom - 1),
                    bad = breaks(each);
                const thickness = Math.max(each.width - Number(each.width > 5), bad ? 2 : 1);
                drawBox(pen, bad ? "error" : "program", each.x, y, thickness, bottom - y);
                if (bad) drawBox(pen, "error", each.x - 1, 0, Math.max(each.width + 1, 4), CHART.top - 3);
            }
            drawLevel(pen, "ink", yOf(limit), CHART.left, width - CHART.right, {dash: [5, 4]});
        },
        tip: (range, frame) =>
            el(
                ".stack.close",
                el("b", `Frame ${frame}`),
                facts([
                    [check.name.replace(/\.\w+$/, ""), whole(worstIn(range))],
                    ["Limit", whole(limit)],
                    breaks(range) && [side, el("span.toned.error", whole(Math.abs(worstIn(range) - limit)))],
                ]),
            ),
    };
    return [
        el(
            ".row",
            key("program", "Within the limit"),
            key("error", `${side} it`),
            key("ink", `The limit, ${whole(limit)}`, true),
        ),
        frameChart(run, chart),
    ];
}

/**
 * @param {Run} run
 * @param {Check} check
 * @param {boolean} open
 */
function failureCard(run, check, open) {
    const {at, series} = check,
        startsFrame = at?.line === VISIBLE_LINES && !at.cycle;
    const title = [badge("error", "failed"), el("b.code", check.name), el("span", check.message)];
    return foldingCard({id: checkId(run, check), tone: "error", open}, title, () => [
        check.cause && el("p.sentence", check.cause),
        el(".row", findingsOfCheck(run.findings, check).map(findingLink)),
        series === undefined
            ? check.command && commandLine(check.command)
            : later(async () => budgetChart(run, check, await STORE.json(series))),
        at &&
            !check.phase &&
            !check.in_result &&
            frameView(run, at.frame, {moment: !startsFrame && at, tone: "error"}),
        check.phase > 0 && note("This page shows the usual boot phase, and this failure is from another."),
        !check.cause && !check.command && note("There is no more to show about this failure."),
    ]);
}

/** @param {Check[]} checks */
function checkTable(checks) {
    /** @param {Check} check */
    const remark = check => (check.passed && check.message) || (check.at && `frame ${check.at.frame}`);
    return sortableTable({
        name: "checks",
        rows: checks,
        sort: "Result",
        columns: [
            {
                title: "Result",
                style: ".tight",
                cell: check => (check.passed ? badge("good", "ok") : badge("error", "failed")),
                by: check => Number(!check.passed),
            },
            {title: "Check", style: ".code.name", cell: check => check.name, by: check => check.name},
            {
                title: "Measured",
                style: ".number",
                cell: check => check.measured !== null && measuredText(check),
            },
            {
                title: "Limit",
                style: ".number",
                cell: check => check.limit !== null && `${check.at_least ? "≥ " : ""}${whole(check.limit)}`,
            },
            {title: "", style: ".wide.spare", cell: checkBar},
            {title: "", style: ".faint.text.spare", cell: remark},
        ],
    });
}

/** @param {Run} run */
function checksSection(run) {
    const failed = failedChecks(run),
        first = failed.find(check => check.at && !check.in_result);
    return (
        run.checks && [
            failed.map(check => failureCard(run, check, check === first)),
            card(scrollBox("All checks", checkTable(run.checks))),
        ]
    );
}
