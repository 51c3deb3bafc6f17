// The headline figures, and how a check's figure is shown against its limit.

function tile(title, figure, unit, details, tone) {
    return el(
        `.card.tile${tone ? `.${tone}` : ""}`,
        note(title),
        el("strong", figure, el("small", ` ${unit}`)),
        details.map(detail => note(detail)),
    );
}

function figureTile(title, statistics) {
    return tile(title, share(statistics.mean), "of a frame", [
        `mean ${whole(statistics.mean)} cycles`,
        `max ${share(statistics.max)}, frame\u00A0${statistics.worst_frame}`,
    ]);
}

function slackTile({least_slack: slack, least_slack_target: target, least_slack_at: at}) {
    return tile(
        "Least H-blank slack",
        whole(slack),
        "cycles",
        [target, `frame ${at.frame}, line ${at.line}`],
        slack < 0 && "error",
    );
}

function leadTile(streams) {
    const closest = streams.reduce((a, b) => (b.least_lead < a.least_lead ? b : a));
    return tile(
        "Least mixer lead",
        whole(closest.least_lead),
        "cycles",
        [`FIFO ${closest.fifo} at ${whole(closest.rate)} Hz`, `frame ${closest.least_lead_at.frame}`],
        closest.least_lead < 0 && "error",
    );
}

function headlineTiles(run) {
    const led = run.streams.filter(stream => stream.least_lead !== null);
    return el(
        ".tiles",
        !hasMixer(run)
            ? tile("Mixer", "None", "ran", ["If the ROM has one, --mixer names it"])
            : figureTile("Mixer", run.statistics.mixer),
        figureTile("CPU busy", run.statistics.busy),
        figureTile("DMA", run.statistics.dma),
        run.hblank?.least_slack != null && slackTile(run.hblank),
        led.length > 0 && leadTile(led),
    );
}

function checkBar(check) {
    if (check.measured === null || check.limit === null || !check.cycles) return null;
    const measured = Math.max(check.measured, 0),
        limit = Math.max(check.limit, 0);
    return bar([[check.passed ? "good" : "error", measured]], Math.max(measured, limit) * 1.02, limit);
}

// Decimals are shown only where they tell the figure from its limit.
const measuredText = check =>
    Math.abs(check.measured - check.limit) < 1 ? exact(check.measured) : whole(check.measured);
