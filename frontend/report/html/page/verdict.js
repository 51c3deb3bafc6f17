// What comes first on the page: every fault and every failed check, each with its cause.

/**
 * Errors first. Each gets the number that the debugger knows it by.
 * @param {StoredRun} run
 * @returns {Finding[]}
 */
function rankedFindings(run) {
    const numbered = run.findings.map((finding, index) => ({...finding, number: index + 1}));
    return ["error", "warning"].flatMap(severity =>
        numbered.filter(finding => finding.severity === severity),
    );
}

/** @param {{checks?: Check[]}} run */
const failedChecks = run => (run.checks ?? []).filter(check => !check.passed && !check.follows);

/**
 * @param {{checks?: Check[]}} run
 * @param {Check} check
 */
const checkId = (run, check) => `check-${(run.checks ?? []).indexOf(check) + 1}`;

/** @param {string} kind */
const kindTitle = kind => REPORT.kind_titles[kind];

/** @param {Finding} finding */
const findingTitle = finding => `#${finding.number} ${kindTitle(finding.kind)}`;

/** @param {Finding} finding */
function findingExtent({count, frame, last_frame: last}) {
    const frames = frame === last ? `frame ${frame}` : `frames ${frame} to ${last}`;
    return count > 1 ? `${whole(count)} times, ${frames}` : frames;
}

/**
 * A link from the verdict, which may lead to another scenario.
 * @param {StoredRun} run
 * @param {string} at
 * @param {Part} label
 */
const verdictLink = (run, at, label) =>
    routeLink({scenario: REPORT.runs.length > 1 ? REPORT.runs.indexOf(run) + 1 : null, at}, label, {
        alone: true,
    });

/**
 * One item for each cause, which names the other findings that the cause led to.
 * @param {StoredRun} run
 * @param {Finding[]} findings
 */
function causeItems(run, findings) {
    /** @param {Finding} finding */
    const linkTo = finding => verdictLink(run, `finding-${finding.number}`, findingTitle(finding));
    return findings
        .filter(finding => !findings.some(other => other.number === finding.listed_under))
        .map(finding => {
            const effects = findings.filter(other => other.listed_under === finding.number);
            return el(
                "li",
                el(
                    ".row.close",
                    badge(finding.severity, finding.severity),
                    el("b", linkTo(finding)),
                    el("code", finding.culprit),
                    el("span.faint", findingExtent(finding)),
                    effects.length > 0 && el("span.faint", "· same cause as"),
                    effects.map(linkTo),
                ),
                el("p", finding.message),
            );
        });
}

/** @param {StoredRun} run */
const crashItem = run =>
    run.crash &&
    el(
        "li",
        el(
            ".row.close",
            badge("error", "crash"),
            el("b", verdictLink(run, "crash", `In frame ${run.crash.frame}`)),
        ),
        el("p", run.crash.reason),
    );

/**
 * @param {Tone} tone
 * @param {string} title
 * @param {Part[]} items
 */
const verdictCard = (tone, title, items) =>
    el(`.card.verdict.stack.close.${tone}`, el("h2", title), items.some(Boolean) && el("ul.causes", items));

/** @param {StoredRun} run */
function runVerdict(run) {
    const findings = rankedFindings(run),
        errors = findings.filter(each => each.severity === "error").length;
    const warnings = findings.length - errors;
    const fatal = run.log.fatal && el("li", el("p", run.log.lines.at(-1)?.text));
    const items = [crashItem(run), fatal, ...causeItems(run, findings)];
    if (run.crash) return verdictCard("error", "The ROM crashed", items);
    if (fatal) return verdictCard("error", "The ROM ended the run with a fatal message", items);
    if (!findings.length)
        return verdictCard("good", "No findings", [
            el("li", "No fault in the picture, the sound or the program."),
        ]);
    const counts = [errors && counted(errors, "error"), warnings && counted(warnings, "warning")];
    return verdictCard(findings[0].severity, counts.filter(Boolean).join(", "), items);
}

/**
 * The findings that a check counted: those of the kind that it is named after, or else the errors.
 * @param {Finding[]} findings
 * @param {Check} check
 */
function findingsOfCheck(findings, check) {
    if (!check.in_result || check.phase || check.name === "run") return [];
    const named = findings.filter(finding => check.name.split(".").includes(finding.kind));
    return named.length ? named : findings.filter(finding => finding.severity === "error");
}

/**
 * @param {StoredRun} run
 * @param {Check} check
 */
function failureItem(run, check) {
    const causes = causeItems(run, findingsOfCheck(rankedFindings(run), check));
    return el(
        "li",
        el(
            ".row.close",
            badge("error", "failed"),
            REPORT.budget && el("span", `${run.name}:`),
            el("b.code", verdictLink(run, checkId(run, check), check.name)),
            el("span", causes.length ? check.message?.split(";")[0] : check.message),
        ),
        causes.length ? el("ul.causes", causes) : check.cause && el("p", check.cause),
    );
}

/** @param {Report} report */
function gateVerdict({runs, budget, phases}) {
    const checks = counted(
        sum(runs, run => run.checks?.length ?? 0),
        "check",
    );
    const items = runs.flatMap(run => failedChecks(run).map(check => failureItem(run, check)));
    const scope =
        (budget ? ` in ${counted(runs.length, "scenario")}` : "") +
        (phases ? `, over ${phases + 1} boot phases` : "");
    const failed = sum(runs, run => run.checks?.filter(check => !check.passed).length ?? 0);
    return failed
        ? verdictCard("error", `Failed: ${failed} of ${checks}${scope}`, items)
        : verdictCard("good", `Passed: ${checks}${scope}`, []);
}
