// The cards about V-blank, sprite cycles, the stacks and the sound's levels. margins.js lays them out.

/** @type {Record<string, string | undefined>} */
const STACK_TITLES = {user: "User", irq: "IRQ"};

/**
 * A link to a moment in the chart, which has the frame's functions and its debugger command.
 * @param {Moment} moment
 */
const momentLink = moment =>
    el(
        "div",
        routeLink(
            {frame: `${moment.frame}:${moment.line}:${moment.cycle}`, zoom: null, at: "chart"},
            momentText(moment),
        ),
    );

/** @param {Run} run */
function vblankCard({vblank}) {
    if (!vblank) return null;
    const slack = vblank.least_slack,
        room = (LINES - VISIBLE_LINES) * LINE_CYCLES;
    return card(
        el("h3", "V-blank"),
        facts([
            [
                "Least slack",
                slack < 0
                    ? el("span.toned.warning", `Updates ran ${counted(-slack, "cycle")} into the picture`)
                    : `Updates ended ${counted(slack, "cycle")} before line 0`,
                momentLink(vblank.least_slack_at),
            ],
            ["Last write", vblank.least_slack_target],
        ]),
        bar([[slack < 0 ? "warning" : "good", room - slack]], Math.max(room - slack, room) * 1.02, room),
    );
}

/** @param {Run} run */
function spritesCard({sprites, shots}) {
    if (!sprites) return null;
    const {
            max,
            limit,
            max_at: {frame, line},
        } = sprites,
        place = `frame ${frame}, line ${line}`;
    return card(
        el("h3", "Sprites"),
        facts([
            [
                "Fullest line",
                `${whole(max)} of its ${counted(limit, "cycle")}`,
                el(
                    ".faint",
                    shots[frame] ? routeLink({drawn: frame, view: "sprites", at: "frames"}, place) : place,
                ),
            ],
        ]),
        bar([[max >= limit ? "warning" : "good", max]], Math.max(max, limit) * 1.02, limit),
    );
}

/** @param {StackUse} stack */
function stackRoom({free, free_is_estimate: isEstimate}) {
    if (free === null || free === undefined) return null;
    const text = `${isEstimate ? "about " : ""}${counted(Math.abs(free), "byte")} ${free < 0 ? "too many" : "free"}`;
    return ["; ", el(free < 0 ? "span.toned.error" : "span", text)];
}

/**
 * The supervisor stack holds only the BIOS's own few words, so it is shown only once it is full.
 * @param {Run} run
 */
function stacksCard(run) {
    const rows = Object.entries(run.stacks).flatMap(([kind, stack]) => {
        if (!stack.function || stack.top <= stack.lowest || (!STACK_TITLES[kind] && (stack.free ?? 1) > 0))
            return [];
        const place = el(
            ".faint",
            `down to ${hex(stack.lowest)}, in `,
            el("code", functionLink(run, stack.function)),
        );
        return [
            [
                STACK_TITLES[kind] ?? "Supervisor",
                counted(stack.top - stack.lowest, "byte"),
                stackRoom(stack),
                place,
            ],
        ];
    });
    return rows.length > 0 && card(el("h3", "Stacks at their deepest"), facts(rows));
}

/** @param {Run} run */
function levelsCard({levels}) {
    return (
        levels &&
        card(
            el("h3", "Levels"),
            facts([
                ["Peak", `${exact(levels.peak_db)} dBFS, in frame ${levels.peak_frame}`],
                ["Headroom", `${exact(levels.headroom_db)} dB`],
                ["DC offset", `${exact(levels.dc_offset_percent)}%`],
                [
                    "Clipped",
                    el(
                        levels.clipped_samples ? "span.toned.warning" : "span",
                        counted(levels.clipped_samples, "sample"),
                    ),
                ],
            ]),
        )
    );
}
