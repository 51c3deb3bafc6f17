// Reading and changing a sheet's value. A sheet may leave out a list's brackets around one item, and write a map
// as its main value alone. Places hide those short forms, and keep them where they can.

/** @param {Value | undefined} value @returns {value is ValueMap} */
const isMap = value => typeof value === "object" && !Array.isArray(value);
/** @param {Value | undefined} value @returns {Value[]} */
const asList = value => (Array.isArray(value) ? value : value ? [value] : []);
/** @param {Value | undefined} value */
const asText = value => (typeof value === "string" ? value : "");
/** @param {Value | undefined} value */
const isTrue = value => /^(true|yes|on)$/i.test(asText(value));
/** @param {Value | undefined} map @param {string} name */
const valueIn = (map, name) => (isMap(map) && Object.hasOwn(map, name) ? map[name] : undefined);
/** @param {Value | undefined} map */
const keysOf = map => (isMap(map) ? Object.keys(map) : []);

/** @param {Value | undefined} value @param {Field[]} fields @returns {ValueMap} */
function asMap(value, fields) {
    const main = fields.find(field => field.alone);
    return isMap(value) ? value : value && main ? {[main.key]: value} : {};
}

/** @param {ValueMap} map @param {string} name @param {Value | undefined} value @returns {ValueMap} */
function withKey(map, name, value) {
    return value === undefined
        ? Object.fromEntries(Object.entries(map).filter(([each]) => each !== name))
        : {...map, [name]: value};
}

/** Whether a field makes sense beside a map's other keys. @param {Field} field @param {ValueMap} map */
function belongs(field, map) {
    const other = field.with && valueIn(map, field.with);
    if (field.without && valueIn(map, field.without) !== undefined) return false;
    return !field.with || (field.being ? asText(other).toLowerCase() === field.being : other !== undefined);
}

/**
 * Drops the keys that a changed one has made senseless, and adds those that it now needs.
 * @param {ValueMap} map @param {Field[]} fields @param {string} changed
 */
function keepCompany(map, fields, changed) {
    for (const field of fields.filter(each => each.with === changed || each.without === changed)) {
        const needed = field.with && field.example;
        map = withKey(
            map,
            field.key,
            belongs(field, map) ? (valueIn(map, field.key) ?? (needed || undefined)) : undefined,
        );
    }
    return map;
}

/** @param {number} sheet @returns {Place} */
function sheetPlace(sheet) {
    return {
        id: String(sheet),
        sheet,
        read: roots => roots[sheet],
        write: (roots, value) => (roots[sheet] = value),
    };
}

/**
 * @param {Place} parent
 * @param {string | number} step
 * @param {(whole: Value | undefined) => Value | undefined} read
 * @param {(whole: Value | undefined, value: Value | undefined) => Value | undefined} write Gives the parent's new value.
 * @returns {Place}
 */
function innerPlace(parent, step, read, write) {
    return {
        id: `${parent.id}/${step}`,
        sheet: parent.sheet,
        read: roots => read(parent.read(roots)),
        write: (roots, value) => parent.write(roots, write(parent.read(roots), value)),
    };
}

/** @param {Place} parent @param {string} name @param {Field[]} [fields] The parent's. */
function keyPlace(parent, name, fields = []) {
    return innerPlace(
        parent,
        name,
        whole => valueIn(asMap(whole, fields), name),
        (whole, value) => {
            const map = keepCompany(withKey(asMap(whole, fields), name, value), fields, name);
            const staysShort =
                !isMap(whole) &&
                keysOf(map).length === 1 &&
                !isMap(value) &&
                fields.some(field => field.alone && field.key === name);
            return staysShort && value !== undefined ? value : map;
        },
    );
}

/** @param {Place} parent @param {number} index */
function itemPlace(parent, index) {
    return innerPlace(
        parent,
        index,
        whole => asList(whole)[index],
        (whole, value) => {
            const list =
                value === undefined
                    ? asList(whole).toSpliced(index, 1)
                    : asList(whole).toSpliced(index, 1, value);
            return !Array.isArray(whole) && list.length === 1 ? list[0] : list;
        },
    );
}

/** The same place, but an empty list or map takes its key away. @param {Place} place @returns {Place} */
function optionalPlace(place) {
    return {
        ...place,
        write: (roots, value) =>
            place.write(roots, typeof value === "object" && !Object.keys(value).length ? undefined : value),
    };
}

/** The fields of a step's kind; the first names it. @param {Value | undefined} step */
const stepFields = step =>
    editor.schema.steps.find(([{key}]) => step === key || valueIn(step, key) !== undefined);

/**
 * The map that holds a step's options. A step that takes no value has them under its name, unless it is written
 * with them beside it.
 * @param {Place} step @param {Field} kind
 */
function optionsPlace(step, kind) {
    if (kind.type !== "nothing" || keysOf(valueAt(step)).length > 1) return step;
    const place = innerPlace(
        step,
        "",
        whole => valueIn(whole, kind.key),
        (_, options) => (options && keysOf(options).length ? {[kind.key]: options} : kind.key),
    );
    return {...place, id: step.id};
}

/**
 * A copy of a map in which `change` has been applied to each single value.
 * @param {Value} value @param {Field[]} fields @param {(text: string, field: Field) => string} change
 * @returns {Value}
 */
function mapFields(value, fields, change) {
    const main = fields.find(field => field.alone);
    if (!isMap(value)) return main ? mapField(value, main, change) : value;
    return Object.fromEntries(
        Object.entries(value).map(([name, inner]) => {
            const field = fields.find(each => each.key === name);
            return [
                name,
                field?.type === "nothing"
                    ? mapFields(inner, fields, change)
                    : field
                      ? mapField(inner, field, change)
                      : inner,
            ];
        }),
    );
}

/** @param {Value} value @param {Field} field @param {(text: string, field: Field) => string} change @returns {Value} */
function mapField(value, field, change) {
    if (Array.isArray(value)) return value.map(item => mapField(item, field, change));
    if (field.type === "steps") return mapFields(value, stepFields(value) ?? [], change);
    if (field.type === "medium") return mapFields(value, editor.schema.media.sample, change);
    if (field.type === "map") return mapFields(value, field.fields, change);
    if (!isMap(value)) return change(value, field);
    return Object.fromEntries(
        Object.entries(value).map(([name, inner]) => [
            name,
            field.type === "section"
                ? mapFields(inner, field.fields, change)
                : mapField(inner, field, change),
        ]),
    );
}
