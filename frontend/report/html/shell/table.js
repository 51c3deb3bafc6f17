// A table that the reader can sort by any column, either way, and search.

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {string} style Class names, each after a dot.
 * @property {(row: Row) => Part} cell
 * @property {(row: Row) => number | string} [by] Makes it sortable.
 * @property {boolean} [ascending] Its first sort is upwards. That is always so for text.
 */

/**
 * @template Row
 * @typedef {object} TableOptions
 * @property {string} name Its keys in the address are NAME-sort and NAME-find.
 * @property {(Column<Row> | false)[]} columns
 * @property {Row[]} rows
 * @property {string} [sort] The title of the column to sort by at first.
 * @property {(row: Row) => string} [searched] The text that the box from searchBox("NAME-find") looks in.
 * @property {string} [empty] What to say if there is no row.
 * @property {(row: Row, node: HTMLTableRowElement) => void} [decorate]
 */

/**
 * A column that shows a figure and sorts by it.
 * @template Row
 * @param {string} title
 * @param {string} style
 * @param {(row: Row) => number} by
 * @param {(figure: number) => Part} [text]
 * @returns {Column<Row>}
 */
const figureColumn = (title, style, by, text = whole) => ({title, style, cell: row => text(by(row)), by});

/**
 * The column of functions, which sorts by their names.
 * @template {{name: string}} Row
 * @param {(row: Row) => Part} cell
 * @returns {Column<Row>}
 */
const functionColumn = cell => ({title: "Function", style: ".code.name", cell, by: row => row.name});

const nameOrder = new Intl.Collator("en", {numeric: true});

/**
 * A column's place in the address, such as "with-callees".
 * @param {{title: string}} column
 */
const columnId = ({title}) => title.toLowerCase().replace(/\W+/g, "-");

/**
 * The address has the column's id, after a minus sign if the reader has turned it round.
 * @template Row
 * @param {TableOptions<Row>} options
 * @param {Column<Row>[]} columns
 */
function tableOrder({name, rows, sort}, columns) {
    const value = routeValue(`${name}-sort`) ?? columnId({title: sort ?? ""}),
        reversed = value.startsWith("-");
    const column = columns.find(each => each.by && columnId(each) === value.slice(Number(reversed)));
    const isText = rows.length > 0 && typeof column?.by?.(rows[0]) === "string";
    return {column, reversed, ascending: (isText || !!column?.ascending) !== reversed};
}

/**
 * @template Row
 * @param {Row[]} rows
 * @param {((row: Row) => number | string) | undefined} by
 * @param {boolean} ascending
 */
function sortedRows(rows, by, ascending) {
    /** @type {(a: number | string, b: number | string) => number} */
    const compare = (a, b) => (typeof a === "string" ? nameOrder.compare(a, String(b)) : a - Number(b));
    return by ? [...rows].sort((a, b) => (ascending ? 1 : -1) * compare(by(a), by(b))) : rows;
}

/**
 * @template Row
 * @param {TableOptions<Row>} options
 */
function sortableTable(options) {
    const {name, rows, searched, decorate} = options,
        columns = options.columns.filter(column => !!column);
    const body = el("tbody");
    /** @param {Column<Row>} column */
    function titleOf(column) {
        const button = el("button", column.title);
        button.onclick = () => {
            const order = tableOrder(options, columns),
                turns = order.column === column && !order.reversed;
            navigate({[`${name}-sort`]: `${turns ? "-" : ""}${columnId(column)}`}, {from: button});
        };
        return el(`th${column.style}`, column.by ? button : column.title);
    }
    /** @param {Row} row */
    function rowOf(row) {
        const node = el(
            "tr",
            columns.map(column => el(`td${column.style}`, column.cell(row))),
        );
        decorate?.(row, node);
        return node;
    }
    const titles = columns.map(titleOf);
    return onRoute(el("table", el("thead", el("tr", titles)), body), [`${name}-sort`, `${name}-find`], () => {
        const {column, ascending} = tableOrder(options, columns),
            matches = searchTest(`${name}-find`);
        const found = searched ? rows.filter(row => matches(searched(row))) : rows;
        const direction = ascending ? "ascending" : "descending";
        const nothing = rows.length ? `Nothing matches “${routeValue(`${name}-find`)}”.` : options.empty;
        titles.forEach((title, index) => (title.ariaSort = columns[index] === column ? direction : null));
        fill(
            body,
            sortedRows(found, column?.by, ascending).map(rowOf),
            !found.length &&
                el("tr", el("td.faint", {colSpan: columns.length}, nothing ?? "There are none.")),
        );
    });
}

/**
 * A box that scrolls if its content is too large. The keyboard can scroll it too.
 * @param {string} label
 * @param {Part} content
 */
const scrollBox = (label, content) =>
    el(".scroll.tall", {tabIndex: 0, role: "group", ariaLabel: label}, content);
