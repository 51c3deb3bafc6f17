// The state of the page's views lives in the address, after the "#", as keys and values. So each view has a
// link, and the browser's Back button undoes the last step. The key "at" names the element to scroll to.

/** @typedef {Record<string, string | number | null>} RouteChanges  A null value removes its key. */

/** @type {WeakMap<Element, (() => void)[]>} */
const routeWatchers = new WeakMap();
/** @type {Set<Promise<unknown>>} */
const pendingViews = new Set();

const currentRoute = () => new URLSearchParams(location.hash.slice(1));

/** @param {string} name */
const routeValue = name => currentRoute().get(name);

/**
 * A key's value as whole numbers, such as [120, 80] for "120,80". It is empty if the value is anything else.
 * @param {string} name
 */
function routeNumbers(name) {
    const value = routeValue(name) ?? "";
    return /^\d+([,:-]\d+)*$/.test(value) ? value.split(/[,:-]/).map(Number) : [];
}

/**
 * @param {RouteChanges} changes
 * @param {boolean} [alone] Drop all other keys.
 */
function routeAddress(changes, alone) {
    const route = alone ? new URLSearchParams() : currentRoute();
    for (const [name, value] of Object.entries(changes))
        if (value === null) route.delete(name);
        else route.set(name, String(value));
    return `#${route.toString().replace(/%2C|%3A/g, decodeURIComponent)}`;
}

/**
 * Calls `update` now, and again whenever one of the keys changes while `node` is on the page.
 * @template {HTMLElement} E
 * @param {E} node
 * @param {string[]} names
 * @param {() => void} update
 */
function onRoute(node, names, update) {
    let seen = "";
    function check() {
        const values = JSON.stringify(names.map(routeValue));
        if (values === seen) return;
        seen = values;
        update();
    }
    node.dataset.routed = "";
    routeWatchers.set(node, [...(routeWatchers.get(node) ?? []), check]);
    check();
    return node;
}

/**
 * An element whose content is built anew whenever one of the keys changes.
 * @param {string[]} names
 * @param {() => Part} build
 */
function routed(names, build) {
    const node = el(".stack");
    return onRoute(node, names, () => fill(node, build()));
}

function refreshRoutes() {
    for (const node of document.querySelectorAll("[data-routed]"))
        if (node.isConnected) routeWatchers.get(node)?.forEach(check => check());
}

/**
 * An element whose content comes when its data has been unpacked.
 * @param {() => Promise<Part>} build
 */
function later(build) {
    const node = el(".stack", {ariaBusy: "true"});
    const pending = build()
        .catch(error => {
            reportError(error);
            return el("p.toned.error", `This view cannot be shown: ${error}`);
        })
        .then(content => {
            fill(node, content).ariaBusy = null;
            pendingViews.delete(pending);
            refreshRoutes();
        });
    pendingViews.add(pending);
    return node;
}

async function viewsSettled() {
    while (pendingViews.size) await Promise.all(pendingViews);
}

// The focus goes along, so that the next Tab carries on from there.
async function goToRoutedPlace() {
    await viewsSettled();
    const place = document.getElementById(routeValue("at") ?? "");
    if (!place) return;
    const target = place.querySelector(":scope > summary") ?? Object.assign(place, {tabIndex: -1});
    place.scrollIntoView();
    /** @type {HTMLElement} */ (target).focus({preventScroll: true});
}

/**
 * Changes the view.
 * @param {RouteChanges} changes
 * @param {object} [how]
 * @param {Element} [how.from] A control that changes the view around it, which then does not scroll.
 * @param {boolean} [how.replace] The step is too small for Back to stop at, as typing a letter is.
 * @param {boolean} [how.alone] Drop all other keys.
 */
function navigate(changes, {from, replace, alone} = {}) {
    const around = from?.closest("[id]:not(main)")?.id;
    const address = routeAddress(around ? {at: around, ...changes} : changes, alone);
    if (replace || address === location.hash) {
        history.replaceState(null, "", address);
    } else {
        history.replaceState({top: scrollY}, "");
        history.pushState(null, "", address);
    }
    refreshRoutes();
    if (!from && changes.at) void goToRoutedPlace();
}

/**
 * A link to another view. Without "at" among the changes, the page stays where it is.
 * @param {RouteChanges} changes
 * @param {Part} label
 * @param {{alone?: boolean}} [how]
 */
function routeLink(changes, label, {alone} = {}) {
    const anchor = el("a.link", {href: routeAddress(changes, alone)}, label);
    anchor.onclick = event => {
        if (event.ctrlKey || event.metaKey || event.shiftKey) return;
        event.preventDefault();
        navigate(changes, changes.at ? {alone} : {alone, from: anchor});
    };
    return anchor;
}

/**
 * Puts the page's content in place, and follows the address from then on.
 * @param {string} title
 * @param {Part} content
 */
function showPage(title, content) {
    document.title = title;
    fill(/** @type {HTMLElement} */ (document.getElementById("page")), content);
    history.scrollRestoration = "manual";
    addEventListener("popstate", async event => {
        refreshRoutes();
        await viewsSettled();
        if (event.state) scrollTo(0, event.state.top);
        else await goToRoutedPlace();
    });
    void goToRoutedPlace();
}

/** The data that html_write_document() put in the page. @returns {unknown} */
const pageData = () => JSON.parse(document.getElementById("data")?.textContent ?? "null");
