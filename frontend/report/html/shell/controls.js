// Controls whose state is in the address: tabs, folding cards and search boxes. Also a command to copy.

/** @typedef {{id: string | number, label: Part, build: () => Part}} Tab */

/**
 * @param {string} name The key that holds the chosen tab's id.
 * @param {(Tab | false | null | undefined)[]} all Those that are false are left out.
 * @param {object} [options]
 * @param {string | number} [options.first] The id to show if the address has none; by default, the first tab's.
 * @param {Part} [options.beside] What to put after the buttons.
 * @param {boolean} [options.alone] Choosing a tab drops all other keys.
 */
function tabs(name, all, {first, beside, alone} = {}) {
    const choices = all.filter(choice => !!choice),
        content = el(".stack");
    const buttons = choices.map(({id, label}) => {
        const button = el("button", label);
        button.onclick = () => navigate({[name]: id}, {from: button, alone});
        return button;
    });
    const node = el(".stack", choices.length > 1 && el(".tabs", buttons, beside), content);
    /** @param {unknown} wanted */
    const find = wanted => choices.find(choice => String(choice.id) === String(wanted));
    /** @type {Tab | undefined} */
    let shown;
    return onRoute(node, [name], () => {
        const chosen = find(routeValue(name)) ?? find(first) ?? choices[0];
        buttons.forEach((button, index) => (button.ariaPressed = String(choices[index] === chosen)));
        if (chosen !== shown) fill(content, chosen?.build());
        shown = chosen;
    });
}

/**
 * A card whose content is built when it is first opened. A link to its id opens it.
 * @param {{id: string, tone: Tone, open?: boolean}} card
 * @param {Part} title
 * @param {() => Part} build
 */
function foldingCard({id, tone, open}, title, build) {
    const content = el(".stack"),
        summary = el("summary", title);
    const details = el(`details.card.${tone}`, {id, open}, summary, content);
    const fillIfOpen = () => details.open && !content.firstChild && fill(content, build());
    details.ontoggle = fillIfOpen;
    summary.onclick = event => {
        event.preventDefault();
        details.open = !details.open;
        fillIfOpen();
        if (details.open) navigate({}, {from: summary});
        else if (routeValue("at") === id) navigate({at: null}, {replace: true});
    };
    return onRoute(details, ["at"], () => {
        details.open ||= routeValue("at") === id;
        fillIfOpen();
    });
}

/**
 * @param {string} name The key that holds its text.
 * @param {string} label
 */
function searchBox(name, label) {
    const input = el("input", {type: "search", placeholder: label, ariaLabel: label});
    input.oninput = () => navigate({[name]: input.value || null}, {from: input, replace: true});
    return onRoute(input, [name], () => (input.value = routeValue(name) ?? ""));
}

/**
 * Whether a text holds what was typed in a search box, in any case.
 * @param {string} name
 * @returns {(text: string) => boolean}
 */
function searchTest(name) {
    const wanted = (routeValue(name) ?? "").trim().toLowerCase();
    return text => text.toLowerCase().includes(wanted);
}

/**
 * The clipboard's own interface exists only on HTTPS and local pages, so others copy their selection.
 * @param {HTMLElement} node
 */
async function copyText(node) {
    getSelection()?.selectAllChildren(node);
    try {
        await navigator.clipboard.writeText(node.textContent ?? "");
        return true;
    } catch {
        return document.execCommand("copy");
    }
}

/** @param {string} command */
function commandLine(command) {
    const code = el("code", command),
        button = el("button.button", {ariaLive: "polite"}, "Copy");
    button.onclick = async () => fill(button, (await copyText(code)) ? "Copied" : "Selected: press Ctrl+C");
    button.onblur = () => fill(button, "Copy");
    return el(".command", code, button);
}
