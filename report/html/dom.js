/* What the other scripts share. Users' text enters the page only as text nodes, through these. */
/* exported element, shape, button, section, wordsOf, clip, decimalsFor, formatCell, saveButton */
'use strict';

function fill(node, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) {
        if (typeof value === 'function') {
            node.addEventListener(name, value);
        } else {
            node.setAttribute(name, value);
        }
    }
    for (const child of children.flat(Infinity).filter(each => each)) {
        node.append(child);
    }
    return node;
}

/* An attribute that is a function listens for the event of its name. */
function element(tag, attributes, ...children) {
    return fill(document.createElement(tag), attributes, children);
}

function shape(tag, attributes, ...children) {
    return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

function button(words, click, attributes = {}) {
    return element('button', {type: 'button', click, ...attributes}, words);
}

function section(id, heading, ...children) {
    return element('section', {id}, element('h2', {}, heading), children);
}

/* "expected_influence" as "Expected influence". */
function wordsOf(key) {
    return key.charAt(0).toUpperCase() + key.slice(1).replace(/_/g, ' ');
}

/* Control characters are spelt out, as in the picture. */
function clip(text, length) {
    const spell = letter =>
        `<U+${letter.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}>`;
    const letters = [...text.slice(0, 2 * length + 2).replace(/\p{Cc}/gu, spell)];
    return letters.length > length ? `${letters.slice(0, length - 1).join('')}…` : letters.join('');
}

function formatNumber(number, decimals) {
    const size = Math.abs(number);
    const digits = size > 0 && size < 0.001 ? number.toExponential(1) : number.toFixed(decimals);
    return digits.replace(/\d+/, whole => Number(whole).toLocaleString('en')).replace(/-/g, '−');
}

function decimalsFor(number) {
    const size = Math.abs(number);
    return Number.isInteger(number) ? 0 : size < 0.01 ? 4 : size < 100 ? 3 : 1;
}

function formatCell(value, decimals = decimalsFor(value)) {
    if (value === null || value === undefined) {
        return 'NA';
    }
    if (typeof value === 'boolean') {
        return value ? 'yes' : 'no';
    }
    return typeof value === 'number' ? formatNumber(value, decimals)
        : clip([value].flat(2).join(', '), 200);
}

function saveButton(name, drawing) {
    return button('Save as SVG', () => {
        const text = new XMLSerializer().serializeToString(drawing());
        const href = URL.createObjectURL(new Blob([text], {type: 'image/svg+xml'}));
        element('a', {href, download: `${name}.svg`}).click();
        setTimeout(() => URL.revokeObjectURL(href), 60000);
    }, {'aria-label': `Save as SVG: ${name.replace(/_/g, ' ')}`});
}
