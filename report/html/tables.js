/* Sortable tables. Only the rows in sight are in the page, so a long table costs little. */
/* global element, button, section, wordsOf, decimalsFor, formatCell */
/* exported sortableTable, tablesSection */
'use strict';

const FIRST_ROWS = 25;
const OPEN_TABLES = ['edges', 'nodes', 'groups'];
const collator = new Intl.Collator('en', {numeric: true});

/* What is missing comes last in either direction. */
function compareCells(a, b, direction) {
    const isMissing = value => value === null || value === undefined;
    if (isMissing(a) || isMissing(b)) {
        return isMissing(a) - isMissing(b);
    }
    return direction * (typeof a === 'number' ? a - b : collator.compare(a, b));
}

/* A column of numbers has the decimals of its median fraction throughout. */
function columnsOf(rows) {
    const keys = new Set();
    rows.forEach(row => Object.keys(row).forEach(key => keys.add(key)));
    const isBound = key => /_(low|high)$/.test(key) && keys.has(key.replace(/_[a-z]+$/, ''));
    return [...keys].filter(key => !isBound(key)).map(key => {
        const numbers = rows.map(row => row[key]).filter(cell => typeof cell === 'number');
        const fractions = Float64Array.from(numbers.filter(cell => cell % 1), Math.abs).sort();
        const decimals = decimalsFor(fractions[fractions.length >> 1] || 0);
        return {key, decimals, style: numbers.length ? {class: 'number'} : {}};
    });
}

/* An interval stands under its figure, or the table would not fit a page. */
function cellOf(row, {key, style, decimals}) {
    const [value, low, high] = ['', '_low', '_high'].map(end => formatCell(row[key + end], decimals));
    return element('td', style, value, `${key}_low` in row && element('small', {}, `${low} to ${high}`));
}

function sortableTable(name, givenRows) {
    const rows = givenRows.slice(), columns = columnsOf(rows);
    const body = element('tbody', {}), count = element('output', {});
    let limit = FIRST_ROWS;

    function draw() {
        const sought = filter.value.toLowerCase();
        const holds = cell => typeof cell === 'string' && cell.toLowerCase().includes(sought);
        const found = sought ? rows.filter(row => Object.values(row).some(holds)) : rows;
        body.replaceChildren(...found.slice(0, limit).map(row => element('tr', {},
            columns.map(column => cellOf(row, column)))));
        count.value = `${formatCell(body.rows.length)} of ${formatCell(found.length)} rows`;
        more.hidden = found.length <= limit;
    }

    function sortBy(column, heading) {
        const before = heading.getAttribute('aria-sort');
        const falls = before ? before === 'ascending' : 'class' in column.style;
        headings.forEach(each => each.removeAttribute('aria-sort'));
        heading.setAttribute('aria-sort', falls ? 'descending' : 'ascending');
        rows.sort((a, b) => compareCells(a[column.key], b[column.key], falls ? -1 : 1));
        draw();
    }

    const headings = columns.map((column, c) => element('th', {scope: 'col', ...column.style},
        button(wordsOf(column.key), () => sortBy(column, headings[c]))));
    const filter = element('input', {type: 'search', input: draw});
    const more = button('Show more', () => {
        limit += Math.min(7 * limit, 2000);
        draw();
    });
    draw();
    return element('div', {},
        element('div', {class: 'scroller', tabindex: 0, role: 'region', 'aria-label': name},
            element('table', {}, element('thead', {}, element('tr', {}, headings)), body)),
        rows.length > FIRST_ROWS && element('div', {class: 'controls'},
            count, more, element('label', {}, 'Only rows with', filter)));
}

function strongestFirst(rows) {
    const size = row => Math.abs(row.strength || row.difference || 0);
    return rows.slice().sort((a, b) => size(b) - size(a));
}

function isTable(member) {
    return Array.isArray(member) && member[0] instanceof Object && !Array.isArray(member[0]);
}

/* A closed table is made when it is first opened. */
function tableDetails(key, rows) {
    const details = element('details', {id: `table-${key}`},
        element('summary', {}, `${wordsOf(key)} (${formatCell(rows.length)})`));
    const make = () => details.children.length === 1 &&
        details.append(sortableTable(wordsOf(key), strongestFirst(rows)));
    details.addEventListener('toggle', make);
    if (OPEN_TABLES.includes(key)) {
        details.open = true;
        make();
    }
    return details;
}

function tablesSection(result) {
    const keys = Object.keys(result).filter(key => isTable(result[key]));
    keys.sort((a, b) => OPEN_TABLES.includes(b) - OPEN_TABLES.includes(a));
    return section('tables', 'Tables', keys.map(key => tableDetails(key, result[key])));
}
