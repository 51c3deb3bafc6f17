// The sound around a moment: the waveform and, under it, the write and play cursors over each buffer.

const SOUND = {
    left: 58,
    right: 4,
    title: 20,
    wave: 84,
    buffer: 130,
    mostLevel: 512,
    closeCycles: FRAME_CYCLES / 3,
};

// Times count from the sound's start. A view shows `focus.span` cycles around the moment, or else all of it.
function soundAxis(sound, focus, width) {
    const length = Math.max(sound.left.length, 1) * sound.sample_cycles,
        cycles = Math.min(focus.span ?? length, length);
    const from = focus.span ? clamp(timeOf(focus.moment) - sound.start - cycles / 4, 0, length - cycles) : 0;
    const scale = (width - SOUND.left - SOUND.right) / cycles;
    return {
        from,
        to: from + cycles,
        right: width - SOUND.right,
        x: time => SOUND.left + (time - from) * scale,
        time: x => from + (x - SOUND.left) / scale,
    };
}

function drawFrameEdges(pen, sound, axis, height, labelled) {
    for (
        let frame = momentAt(sound.start + axis.from).frame;
        frameStart(frame) < sound.start + axis.to;
        frame++
    ) {
        const [from, to] = [frame, frame + 1].map(each =>
            axis.x(clamp(frameStart(each) - sound.start, axis.from, axis.to)),
        );
        drawUpright(pen, "rule", from, 0, height);
        if (labelled && to - from > 40)
            drawText(pen, to - from > 90 ? `frame ${frame}` : frame, (from + to) / 2, 8, "center");
    }
}

function drawSoundMoment(pen, sound, axis, height, {moment, tone}) {
    drawUpright(pen, tone ?? "ink", axis.x(timeOf(moment) - sound.start), 0, height, {
        width: tone ? 2 : 1,
        dash: [5, 3],
    });
}

// The keyboard's cursor starts at the moment.
function withSoundTip(canvas, sound, focus, describe) {
    const start = () => ({
        x: focus.moment
            ? soundAxis(sound, focus, canvas.clientWidth).x(timeOf(focus.moment) - sound.start)
            : canvas.clientWidth / 2,
        y: canvas.clientHeight / 2,
    });
    return withTip(canvas, describe, steppingCursor(canvas, {x: 2, y: 0}, start, {...SOUND, top: 0, bottom: 0}));
}

function wavePlot(sound, focus) {
    const isMono = sound.left.every((level, index) => level === sound.right[index]);
    const sides = isMono
        ? [["Output", sound.left]]
        : [
              ["Left", sound.left],
              ["Right", sound.right],
          ];
    const peak = Math.max(greatest([...sound.left, ...sound.right], Math.abs), 8);
    const height = SOUND.title + sides.length * SOUND.wave;
    const canvas = plot("The waveform", height, (pen, width) => {
        const axis = soundAxis(sound, focus, width);
        drawFrameEdges(pen, sound, axis, height, true);
        sides.forEach(([title, levels], side) => {
            const middle = SOUND.title + (side + 0.5) * SOUND.wave,
                scale = (SOUND.wave / 2 - 3) / peak;
            drawText(pen, title, SOUND.left - 8, middle, "right");
            drawLevel(pen, "rule", middle, SOUND.left, axis.right);
            const points = levels.map((level, index) => [
                axis.x(index * sound.sample_cycles),
                middle - level * scale,
            ]);
            drawPaths(pen, "link", [points.filter(([x]) => x >= SOUND.left && x <= axis.right)], {
                width: focus.span ? 1.5 : 1,
            });
        });
        if (focus.moment) drawSoundMoment(pen, sound, axis, height, focus);
    });
    return withSoundTip(canvas, sound, focus, event => {
        const {x, width} = pointerIn(canvas, event),
            index = Math.floor(soundAxis(sound, focus, width).time(x) / sound.sample_cycles);
        return (
            index in sound.left && [
                el("b", momentText(momentAt(sound.start + index * sound.sample_cycles))),
                facts(
                    sides.map(([title, levels]) => [title, `${whole(levels[index])} of ±${SOUND.mostLevel}`]),
                ),
            ]
        );
    });
}

// The addresses to plot: the buffer and as much again on either side as was read or, without one, all that was read.
function bufferRange(fifo) {
    const near = ([, address]) =>
        Math.abs(address - fifo.buffer - fifo.buffer_size / 2) < 1.5 * fifo.buffer_size;
    const known = fifo.reads.some(near),
        reads = known ? fifo.reads.filter(near) : fifo.reads;
    const strokes = known ? [...reads, [0, fifo.buffer, 0, fifo.buffer + fifo.buffer_size]] : reads;
    return {
        known,
        low: -greatest(strokes, stroke => -stroke[1]),
        high: greatest(strokes, stroke => stroke[3]),
    };
}

// Reads that follow on from each other make one path.
function playPaths(reads) {
    const paths = [];
    reads.forEach(([time, address], index) => {
        const before = reads[index - 1];
        if (address !== before?.[3]) {
            paths
                .at(-1)
                ?.push([Math.min(time, 2 * before[0] - (reads[index - 2]?.[0] ?? before[0])), before[3]]);
            paths.push([]);
        }
        paths.at(-1).push([time, address]);
    });
    return paths;
}

function drawCursors(pen, fifo, axis, yOf) {
    const place = path => path.map(([time, address]) => [axis.x(time), yOf(address)]);
    pen.beginPath();
    pen.rect(SOUND.left, 0, axis.right - SOUND.left, SOUND.buffer);
    pen.clip();
    drawPaths(
        pen,
        "mixer",
        fifo.writes.map(([time, address, last, end]) =>
            place([
                [time, address],
                [last, end],
            ]),
        ),
        {width: 3},
    );
    drawPaths(pen, "dma", playPaths(fifo.reads).map(place), {width: 2});
}

function bufferPlot(sound, fifo, focus) {
    const {known, low, high} = bufferRange(fifo),
        base = known ? fifo.buffer : low,
        end = known ? base + fifo.buffer_size : high;
    const yOf = address => 8 + ((SOUND.buffer - 16) * (high - address)) / (high - low);
    const canvas = plot(`The cursors of FIFO ${fifo.name}`, SOUND.buffer, (pen, width) => {
        const axis = soundAxis(sound, focus, width);
        if (known) drawBox(pen, "sunk", SOUND.left, yOf(end), axis.right - SOUND.left, yOf(base) - yOf(end));
        drawFrameEdges(pen, sound, axis, SOUND.buffer, false);
        for (const address of [base, end])
            drawText(pen, `+${whole(address - base)}`, SOUND.left - 8, yOf(address), "right");
        drawText(pen, `FIFO ${fifo.name}`, SOUND.left - 8, yOf((base + end) / 2), "right", "ink");
        drawCursors(pen, fifo, axis, yOf);
        if (focus.moment) drawSoundMoment(pen, sound, axis, SOUND.buffer, focus);
    });
    return withSoundTip(canvas, sound, focus, event => {
        const {x, width} = pointerIn(canvas, event),
            time = Math.round(soundAxis(sound, focus, width).time(x));
        const read = fifo.reads.findLast(([at]) => at <= time),
            write = fifo.writes.findLast(([at]) => at <= time);
        return (
            read && [
                el("b", momentText(momentAt(sound.start + time))),
                facts([
                    ["DMA last read", hex(read[1])],
                    write && ["The last writes", `${hex(write[1])} to ${hex(write[3])}`],
                ]),
            ]
        );
    });
}

function soundPlots(sound, focus) {
    return el(
        ".stack.close",
        wavePlot(sound, focus),
        sound.fifos.map(fifo => bufferPlot(sound, fifo, focus)),
    );
}

// `name` is its key in the address. `focus` may have a `moment` and its `tone`.
function soundView(name, sound, focus) {
    const choices = [
        {id: "around", label: "The sound around it", build: () => soundPlots(sound, focus)},
        focus.moment && {
            id: "close",
            label: "Close up",
            build: () => soundPlots(sound, {...focus, span: SOUND.closeCycles}),
        },
    ];
    return el(
        ".stack.close",
        tabs(name, choices),
        el(
            ".row",
            sound.fifos.length > 0 && key("dma", "DMA reads", true),
            sound.fifos.some(fifo => fifo.writes.length) && key("mixer", "The mixer writes", true),
            sound.fifos.some(fifo => bufferRange(fifo).known) && key("sunk", "The buffer, in bytes"),
            focus.moment && note("The dashed line marks the moment."),
        ),
    );
}
