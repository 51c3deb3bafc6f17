// The named things in the sheets: cues, events, states, buses and mailboxes.

/** @param {string} name */
const sheetField = name => /** @type {Field} */ (editor.schema.sheet.find(field => field.key === name));
/** @param {number} sheet @param {string} name */
const topPlace = (sheet, name) => keyPlace(sheetPlace(sheet), name);
/** @param {Entry} entry @param {string} name */
const entryPlace = (entry, name) => keyPlace(entry.place, name, sheetField(entry.section).fields);
/** @param {number} sheet */
const namespaceOf = sheet => asText(valueAt(topPlace(sheet, "namespace")));

/** @param {string} section @returns {Entry[]} */
function entriesOf(section) {
    return editor.state.sheets.flatMap((_, sheet) => {
        const all = topPlace(sheet, section),
            space = section === "buses" ? "" : namespaceOf(sheet);
        return keysOf(valueAt(all)).map(key => ({
            sheet,
            section,
            key,
            name: space ? `${space}.${key}` : key,
            place: keyPlace(all, key),
        }));
    });
}

/** The entry that the address names, or else the first. @param {Entry[]} entries */
function chosenEntry(entries) {
    return (
        entries.find(entry => entry.key === routeValue("name") && entry.sheet === chosenSheet()) ??
        entries.at(0)
    );
}

const chosenSheet = () => clamp(routeNumbers("sheet")[0] ?? 0, 0, editor.state.sheets.length - 1);

/** @type {WeakMap<EditorState, Map<string, PackedCue>>} */
const packedCues = new WeakMap();

/** What the packer made of a cue. @param {Entry} entry */
function packedCue(entry) {
    const cues = packedCues.get(editor.state) ?? new Map(editor.state.bank.cues.map(cue => [cue.name, cue]));
    packedCues.set(editor.state, cues);
    return entry.section === "cues" ? cues.get(entry.name) : undefined;
}

/** How a sheet refers to a cue. @param {number} sheet @param {Entry} cue */
const referenceTo = (sheet, cue) => (namespaceOf(sheet) === namespaceOf(cue.sheet) ? cue.key : cue.name);
const allMailboxes = () => [...editor.state.bank.mailboxes, ...editor.schema.mailboxes];

/** Every mailbox by its name or, if it has none, by its number. */
function mailboxNames() {
    const named = allMailboxes();
    /** @param {boolean} local @param {number} count */
    const numbered = (local, count) =>
        [...Array(count).keys()]
            .filter(number => !named.some(each => each.local === local && each.number === number))
            .map(number => `${local ? "local" : "global"}${number}`);
    return [
        ...named.map(each => each.name),
        ...numbered(true, editor.schema.localMailboxes),
        ...numbered(false, editor.schema.globalMailboxes),
    ];
}

/** @param {string} stem @param {string[]} taken */
function unusedName(stem, taken) {
    let name = stem;
    for (let number = 2; taken.includes(name); number++) name = `${stem}${number}`;
    return name;
}

/** Adds an entry, and goes to it. @param {number} sheet @param {string} section @param {string} stem @param {Value} value */
function addEntry(sheet, section, stem, value) {
    enqueue(async () => {
        const name = unusedName(
            stem,
            entriesOf(section).map(entry => entry.key),
        );
        await saveChange(roots => keyPlace(topPlace(sheet, section), name).write(roots, value));
        navigate({view: section, sheet, name, find: null});
        focusNext(`${sheet}/${section}/${name}:name`);
    });
}

/**
 * Gives a key another name, and changes all that refers to it.
 * @param {Place} map @param {string} from @param {string} to
 * @param {(text: string, field: Field, sheet: number) => string} follow
 */
async function renameKey(map, from, to, follow) {
    if (!to || keysOf(valueAt(map)).includes(to))
        throw new Refusal(to ? `the name '${to}' is taken` : "it needs a name");
    await saveChange(roots => {
        roots.forEach(
            (root, sheet) =>
                (roots[sheet] =
                    root &&
                    mapFields(root, editor.schema.sheet, (text, field) => follow(text, field, sheet))),
        );
        const old = asMap(map.read(roots), []);
        map.write(roots, withKey(withKey(old, from, undefined), to, valueIn(old, from)));
    });
}

/** Whether a value in some sheet names an entry. @param {string} text @param {Field} field @param {number} sheet @param {Entry} entry */
function refersTo(text, field, sheet, entry) {
    const fits =
        (field.type === "cue" && entry.section === "cues") ||
        (field.type === "bus" && entry.section === "buses");
    return fits && [entry.name, referenceTo(sheet, entry)].includes(text);
}

/** @param {Entry} entry @param {string} key */
function renameEntry(entry, key) {
    const name = entry.name.slice(0, -entry.key.length) + key;
    enqueue(async () => {
        await renameKey(topPlace(entry.sheet, entry.section), entry.key, key, (text, field, sheet) =>
            !refersTo(text, field, sheet, entry) ? text : text === entry.name ? name : key,
        );
        navigate({sheet: entry.sheet, name: key}, {replace: true});
        followRename(entry.place.id, `${entry.sheet}/${entry.section}/${key}`);
    });
}

/** The names of the other entries that refer to one. @param {Entry} entry */
function usersOf(entry) {
    return [...entriesOf("cues"), ...entriesOf("buses")]
        .filter(user => {
            let refers = false;
            mapFields(valueAt(user.place) ?? {}, sheetField(user.section).fields, (text, field) => {
                refers ||= refersTo(text, field, user.sheet, entry);
                return text;
            });
            return refers && user.place.id !== entry.place.id;
        })
        .map(user => user.name);
}

/** The packer would only say that a name is missing, so those that use it are named here. @param {Entry} entry */
function deleteEntry(entry) {
    enqueue(() =>
        saveChange(roots => entry.place.write(roots, undefined)).catch(error => {
            const users = error instanceof Refusal ? usersOf(entry) : [];
            throw users.length ? new Refusal(`${entry.name} is still used by ${shortList(users)}`) : error;
        }),
    );
}

/** @param {string[]} names */
const shortList = names => names.slice(0, 8).join(", ") + (names.length > 8 ? "…" : "");

/** @param {number} sheet @param {string} from @param {string} to */
function renameMailbox(sheet, from, to) {
    enqueue(() =>
        renameKey(topPlace(sheet, "mailboxes"), from, to, (text, field) => {
            if (field.type === "markers")
                return text.replace(/^(\s*mailbox\s*:\s*\$?)([^\s=]+)/i, (all, lead, name) =>
                    name === from ? lead + to : all,
                );
            if (field.type === "mailbox" && text === from) return to;
            return field.type === "text"
                ? text
                : text.replace(/\$([^\s<>=!]+)/g, (all, name) => (name === from ? `$${to}` : all));
        }),
    );
}

/** Whether changing something in an entry changes others too. @param {Entry} entry */
function isShared(entry) {
    return editor.state.sheets[entry.sheet].shared.some(
        path => path[0] === entry.section && path[1] === entry.key,
    );
}
