// What the ROM printed.

/** @type {Record<string, Tone | undefined>} */
const LOG_TONES = {fatal: "error", error: "error", warning: "warning"};

/** @param {LogLine[]} lines */
function logTable(lines) {
    /** @param {LogLine} line */
    const level = line =>
        el(LOG_TONES[line.level] ? `span.toned.${LOG_TONES[line.level]}` : "span.faint", line.level);
    return sortableTable({
        name: "log",
        rows: lines,
        sort: "Frame",
        searched: line => `${line.level} ${line.text}`,
        columns: [
            {title: "Frame", style: ".number.tight", cell: line => line.frame, by: timeOf, ascending: true},
            {title: "Line", style: ".number.tight.faint", cell: line => line.line},
            {title: "Level", style: ".tight", cell: level, by: line => line.level},
            {title: "Text", style: ".code.printed", cell: line => line.text, by: line => line.text},
        ],
    });
}

/** @param {Run} run */
function logSection({log}) {
    return (
        (log.lines.length > 0 || log.exit_status !== null) &&
        card(
            log.lines.length > 0 && [
                el("div", searchBox("log-find", "Filter the log")),
                scrollBox("The log", logTable(log.lines)),
            ],
            log.dropped > 0 &&
                note(
                    `${counted(log.dropped, "line")} left out after the first ${log.dropped_after}; --log writes more.`,
                ),
            log.exit_status !== null && note(`The ROM ended the run with status ${log.exit_status}.`),
        )
    );
}
