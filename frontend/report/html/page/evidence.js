// A finding's evidence: its frame as shown and as meant, or its sound with the bad samples shaded.

const CLIP = {left: 58, right: 4, top: 18, side: 84, closeSamples: 400, fullScale: 32768};

/**
 * A picture of the screen, with a bracket beside some of its lines.
 * @param {Part} picture
 * @param {Focus} focus
 */
function markedScreen(picture, {lines, tone}) {
    const style = lines && {
        top: cssShare(lines[0], VISIBLE_LINES),
        height: cssShare(lines[1] + 1 - lines[0], VISIBLE_LINES),
    };
    return el(".screen", picture, style && el(`i.bracket.${tone ?? "plain"}`, {style}));
}

/**
 * @param {string} id
 * @param {Finding} finding
 * @param {Pictures} pictures
 */
function picturesView(id, {worst, severity: tone}, pictures) {
    const name = `${id}-picture`,
        {first_line: first, last_line: last} = pictures;
    /** @type {(id: "shown" | "meant" | "difference", label: string) => HTMLElement} */
    const screenOf = (which, label) =>
        markedScreen(STORE.picture(pictures[which], `Frame ${worst.frame}: ${label}`), {
            lines: [first, last],
            tone,
        });
    const flip = el("button.button", "Flip");
    flip.onclick = () =>
        navigate({[name]: routeValue(name) === "meant" ? "shown" : "meant"}, {from: flip, replace: true});
    const choices = [
        {id: "shown", label: "As shown", build: () => screenOf("shown", "as shown")},
        {id: "meant", label: "As meant", build: () => screenOf("meant", "as meant")},
    ];
    return [
        el(
            ".evidence",
            tabs(name, choices, {beside: flip}),
            el(".stack", el("p.caption", "The difference"), screenOf("difference", "the difference")),
        ),
        guide(
            `This is frame ${worst.frame}. “As meant” is the same frame with every write on time and every sprite ` +
                "drawn; flip between the two to see what moves. In the difference, each wrong pixel is red, and " +
                `brighter the more it is wrong. The bracket marks ${first === last ? `line ${first}` : `lines ${first} to ${last}`}.`,
        ),
    ];
}

/** @param {number} item */
async function clipSamples(item) {
    let level = 0;
    return Int16Array.from(await STORE.halfwords(item), step => (level = (level + step) & 0xffff));
}

/**
 * @param {Int16Array[]} sides
 * @param {number} rate
 */
function wavFile(sides, rate) {
    const samples = new Int16Array(sides.length * sides[0].length).map(
        (_, i) => sides[i % sides.length][Math.floor(i / sides.length)],
    );
    const frameBytes = 2 * sides.length,
        PCM = 1,
        BITS = 16,
        FORMAT_BYTES = 16,
        HEADER_REST = 36;
    const parts = [
        "RIFF",
        Uint32Array.of(HEADER_REST + samples.byteLength),
        "WAVEfmt ",
        Uint32Array.of(
            FORMAT_BYTES,
            PCM | (sides.length << 16),
            rate,
            rate * frameBytes,
            frameBytes | (BITS << 16),
        ),
        "data",
        Uint32Array.of(samples.byteLength),
        samples,
    ];
    return new Blob(parts, {type: "audio/wav"});
}

/**
 * Many samples may fall on one column of pixels, so each column goes from its least to its greatest.
 * @param {Int16Array} samples
 * @param {(index: number) => number} xOf
 * @param {(level: number) => number} yOf
 */
function wavePath(samples, xOf, yOf) {
    const stride = Math.max(Math.floor(1 / (xOf(1) - xOf(0))), 1),
        path = [];
    for (let at = 0; at < samples.length; at += stride) {
        const column = samples.subarray(at, at + stride);
        path.push([xOf(at), yOf(Math.min(...column))], [xOf(at), yOf(Math.max(...column))]);
    }
    return path;
}

/**
 * @param {Clip} clip
 * @param {Int16Array[]} sides
 * @param {HTMLAudioElement} player
 * @param {{from: number, until: number}} shown
 */
function clipPlot(clip, sides, player, {from, until}) {
    const height = CLIP.top + sides.length * CLIP.side,
        titles = sides.length > 1 ? ["Left", "Right"] : ["Output"];
    const peak = Math.max(
        greatest(sides, side => side.reduce((most, level) => Math.max(most, Math.abs(level)), 0)),
        256,
    );
    const room = () => canvas.clientWidth - CLIP.left - CLIP.right;
    /** @param {number} index */
    const xOf = index => CLIP.left + ((index - from) * room()) / (until - from);
    /** @param {Spot} spot */
    const indexAt = spot =>
        clamp(
            from + Math.round(((pointerIn(canvas, spot).x - CLIP.left) * (until - from)) / room()),
            from,
            until - 1,
        );
    const canvas = plot("The clip's waveform", height, (pen, width) => {
        const left = xOf(Math.max(clip.bad_from, from)),
            bad = Math.max(xOf(Math.min(clip.bad_until, until)) - left, 3);
        drawBox(pen, "error", left, CLIP.top, bad, height, 0.22);
        drawText(pen, "bad samples", left + bad / 2, CLIP.top / 2, "center", "error");
        drawText(
            pen,
            `${rough((1000 * (until - from)) / clip.rate)} ms in all`,
            width - CLIP.right,
            CLIP.top / 2,
            "right",
        );
        sides.forEach((samples, side) => {
            const middle = CLIP.top + (side + 0.5) * CLIP.side,
                scale = (CLIP.side / 2 - 3) / peak;
            drawText(pen, titles[side], CLIP.left - 8, middle, "right");
            drawLevel(pen, "rule", middle, CLIP.left, width - CLIP.right);
            drawPaths(pen, "link", [
                wavePath(
                    samples.subarray(from, until),
                    at => xOf(from + at),
                    level => middle - level * scale,
                ),
            ]);
        });
        const playing = player.currentTime * clip.rate;
        if (playing > from && playing < until) drawUpright(pen, "ink", xOf(playing), CLIP.top, height);
        if (!player.paused) requestAnimationFrame(canvas.redraw);
    });
    player.onplay = player.onseeked = canvas.redraw;
    /** @param {Spot} spot */
    function describe(spot) {
        const index = indexAt(spot);
        return [
            el("b", momentText(momentAt(clip.start + (index * CYCLES_PER_SECOND) / clip.rate))),
            facts(
                sides.map((samples, side) => [
                    titles[side],
                    `${percent(samples[index], CLIP.fullScale)} of full scale`,
                ]),
            ),
            index >= clip.bad_from && index < clip.bad_until && el(".toned.error", "A bad sample"),
        ];
    }
    const start = () => ({x: xOf(clip.bad_from) + 1, y: height / 2});
    onChoose(canvas, spot => {
        player.currentTime = indexAt(spot) / clip.rate;
        void player.play().catch(canvas.redraw);
    });
    return withTip(canvas, describe, steppingCursor(canvas, {x: 2, y: 0}, start, {...CLIP, bottom: 0}));
}

/**
 * @param {string} id
 * @param {Clip} clip
 */
async function clipView(id, clip) {
    const sides = await Promise.all([...new Set([clip.left, clip.right])].map(clipSamples)),
        length = sides[0].length;
    const address = URL.createObjectURL(wavFile(sides, clip.rate));
    const player = el("audio", {controls: true, src: address, ariaLabel: "The sound around the fault"});
    const reach = Math.max(clip.bad_until - clip.bad_from, CLIP.closeSamples) / 2;
    const close = {
        from: Math.max(Math.floor(clip.bad_from - reach), 0),
        until: Math.min(Math.ceil(clip.bad_until + reach), length),
    };
    return [
        el(".row", player, el("a.link", {href: address, download: `${id}.wav`}, "Save as WAV")),
        tabs(`${id}-clip`, [
            {
                id: "all",
                label: "The whole clip",
                build: () => clipPlot(clip, sides, player, {from: 0, until: length}),
            },
            {id: "close", label: "The bad samples", build: () => clipPlot(clip, sides, player, close)},
        ]),
        guide(
            "This is what the speakers played, with good sound on each side to compare with. The shaded samples " +
                "were wrong or missing. Click the waveform to play from there.",
        ),
    ];
}
