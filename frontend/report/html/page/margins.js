// How close the run came to going wrong.

const FEED_TITLES = {buffer: "by DMA", rom: "by DMA from ROM", cpu: "by the CPU"};
const MIXER_WAYS = {
    option: "as named",
    symbol: "by symbol",
    dataflow: "by following stores to the sound buffer",
};

const figureAt = (text, moment) => [text, moment && el(".faint", momentText(moment))];

function streamCard(stream) {
    const jumps = `${whole(stream.seam_jumps)} of ${counted(stream.seams, "restart")}`;
    return card(
        el("h3", `FIFO ${stream.fifo}: ${whole(stream.rate)} Hz ${FEED_TITLES[stream.feed]}`),
        facts([
            ["Played", `frames ${stream.first_frame} to ${stream.last_frame}, on timer ${stream.timer}`],
            stream.buffer_size > 0 && [
                "Buffer",
                `${counted(stream.buffer_size, "byte")} at ${hex(stream.buffer)}`,
            ],
            stream.least_level !== null && [
                "Least level",
                figureAt(counted(stream.least_level, "sample"), stream.least_level_at),
            ],
            stream.least_lead !== null && [
                "Least mixer lead",
                figureAt(counted(stream.least_lead, "cycle"), stream.least_lead_at),
            ],
            stream.least_restart_gap !== null && [
                "Least restart gap",
                counted(stream.least_restart_gap, "cycle"),
            ],
            stream.seams > 0 && [
                "Waveform jumps at",
                stream.seams >= 8 && stream.seam_jumps > stream.seams / 2
                    ? el(
                          "span.toned.warning",
                          `${jumps}: the mixer may skip or repeat samples between buffers`,
                      )
                    : jumps,
            ],
        ]),
    );
}

function mixerCard({found_by: way, functions, cycles}) {
    return card(
        el("h3", "Mixer"),
        facts([
            ["Found", MIXER_WAYS[way]],
            ["Functions", el("code", functions.map(entry => entry.name).join(", "))],
            ...["mean", "p50", "p99", "max"].map(figure => [
                `Cycles, ${figure}`,
                cyclesAndShare(cycles[figure]),
            ]),
        ]),
    );
}

function soundSection(run) {
    const sound = run.sounds[run.sound_frame];
    const closest = run.streams
        .filter(stream => stream.least_lead_at?.frame === run.sound_frame)
        .sort((a, b) => a.least_lead - b.least_lead)[0];
    return (
        (hasMixer(run) || run.streams.length > 0 || run.levels) && [
            el(".columns", hasMixer(run) && mixerCard(run.mixer), levelsCard(run), run.streams.map(streamCard)),
            sound !== undefined &&
                card(
                    el(
                        "h3",
                        closest ? "Where the mixer's lead was least" : `Around frame ${run.sound_frame}`,
                    ),
                    excerptView("sound", sound, {moment: closest?.least_lead_at}),
                ),
        ]
    );
}

function hblankCard(hblank) {
    const room = LINE_CYCLES - HBLANK_CYCLE;
    return card(
        el("h3", "H-blank"),
        facts([
            [
                "Work",
                [
                    hblank.handlers && counted(hblank.handlers, "handler run"),
                    hblank.transfers && counted(hblank.transfers, "DMA transfer"),
                ]
                    .filter(Boolean)
                    .join(", "),
            ],
            [
                "Longest",
                figureAt(`${counted(hblank.longest, "cycle")}; H-blank has ${room}`, hblank.longest_at),
            ],
            hblank.least_slack !== null && [
                "Least slack",
                figureAt(
                    `${counted(hblank.least_slack, "cycle")}, for ${hblank.least_slack_target}`,
                    hblank.least_slack_at,
                ),
            ],
        ]),
        bar(
            [[hblank.longest > room ? "warning" : "good", hblank.longest]],
            Math.max(hblank.longest, room) * 1.02,
            room,
        ),
    );
}

function interruptsCard(irqs) {
    const sources = Object.entries(irqs).map(([name, irq]) => ({name, ...irq}));
    const worst = (cycles, moment) => hinted(whole(cycles), momentText(moment));
    const figures = (title, of) => [
        column(`${title}, p50`, ".number.spare", irq => of(irq) && whole(of(irq).p50)),
        column(`${title}, max`, ".number", irq => of(irq) && worst(of(irq).max, of(irq).max_at)),
    ];
    return (
        sources.length > 0 &&
        card(
            el("h3", "Interrupts, with times in cycles"),
            el(
                ".scroll",
                table(
                    [
                        column("Source", ".tight", irq => irq.name),
                        column("Served", ".number", irq => whole(irq.served)),
                        column("Lost", ".number", irq =>
                            el(irq.lost ? "span.toned.warning" : "span", whole(irq.lost)),
                        ),
                        ...figures("Latency", irq => irq.latency),
                        ...figures("Handler", irq => irq.handler),
                        column("in", ".code.text", irq => irq.handler_function),
                        column(
                            "Longest masked",
                            ".number",
                            irq =>
                                irq.longest_masked && worst(irq.longest_masked.cycles, irq.longest_masked.at),
                        ),
                        column("by", ".code.text", irq => irq.longest_masked?.function),
                    ],
                    sources,
                ),
            ),
        )
    );
}

function marginsSection(run) {
    const small = [run.hblank && hblankCard(run.hblank), vblankCard(run), spritesCard(run), stacksCard(run)].filter(Boolean);
    const interrupts = interruptsCard(run.irqs);
    return (interrupts || small.length > 0) && [small.length > 0 && el(".columns", small), interrupts];
}
