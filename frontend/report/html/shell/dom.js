// Building blocks of the page. Strings only ever become text nodes, so a name cannot become markup.

// el("p.note", {title: "x"}, "text", node, [more]). The properties are optional; false and null add nothing.
function el(selector, ...parts) {
    const [tag, ...classes] = selector.split(".");
    const node = document.createElement(tag || "div");
    node.classList.add(...classes);
    if (parts[0]?.constructor === Object) {
        const {style, ...properties} = parts.shift();
        Object.assign(node.style, style);
        Object.assign(node, properties);
    }
    return fill(node, parts);
}

function fill(node, ...parts) {
    node.replaceChildren();
    for (const part of parts.flat(Infinity)) if (part !== false && part != null) node.append(part);
    return node;
}

const sum = (list, of) => list.reduce((total, item) => total + of(item), 0);
const greatest = (list, of) => list.reduce((most, item) => Math.max(most, of(item)), -Infinity);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const cssShare = (part, whole) => `${whole ? (100 * part) / whole : 0}%`;

const note = (...parts) => el("p.note", parts);
const card = (...parts) => el(".card.stack", parts);
const badge = (tone, text) => el(`span.badge.${tone}`, text);

function key(colourName, text, isLine) {
    return el(
        isLine ? "span.key.line" : "span.key",
        el("i", {style: {background: `var(--${colourName})`}}),
        text,
    );
}

// `parts` are [colour's name, amount].
function bar(parts, whole, limit) {
    return el(
        ".bar",
        parts.map(([name, amount]) =>
            el("i", {style: {width: cssShare(amount, whole), background: `var(--${name})`}}),
        ),
        limit != null && el("b", {style: {left: cssShare(limit, whole)}}),
    );
}

// `pairs` are [term, description...]; false ones are left out.
function facts(pairs) {
    return el(
        "dl",
        pairs.filter(Boolean).map(([term, ...rest]) => [el("dt", term), el("dd", rest)]),
    );
}

// A column is {title, style, cell(item, index)}.
function tableRows(columns, items) {
    return items.map((item, index) =>
        el(
            "tr",
            columns.map(column => el(`td${column.style}`, column.cell(item, index))),
        ),
    );
}

function table(columns, items) {
    const titles = columns.map(column => el(`th${column.style}`, column.title));
    return el("table", el("thead", el("tr", titles)), el("tbody", tableRows(columns, items)));
}

const column = (title, style, cell) => ({title, style, cell});
