/* Charts of centrality, intervals and stability, from whichever tables the result has. The interval
 * of a column X is in X_low and X_high. */
/* global element, shape, section, wordsOf, clip, formatCell, saveButton */
/* exported chartsSection */
'use strict';

const CENTRALITIES = ['strength', 'expected_influence', 'closeness', 'betweenness',
    'bridge_strength', 'bridge_expected_influence', 'predictability'];
const COLOURS = ['#1f5fa8', '#d6451b', '#1b8a62', '#8a4fb5', '#a87800', '#303840', '#c2408f'];
const WIDTH = 340, ROW = 15, MAX_ROWS = 40, STABLE_CORRELATION = 0.7;

const isFigure = value => typeof value === 'number';
const colourOf = series => COLOURS[series % COLOURS.length];

function groupBy(rows, keyOf) {
    const groups = new Map();
    for (const row of rows) {
        const key = keyOf(row);
        groups.set(key, groups.get(key) || []).get(key).push(row);
    }
    return groups;
}

/* Maps the values, and 0, onto the pixels from `start` to `end`, with about four round ticks. */
function axisOf(values, start, end) {
    const figures = values.filter(isFigure), min = Math.min(0, ...figures);
    const span = Math.max(0, ...figures) - min || 1;
    const unit = 10 ** Math.floor(Math.log10(span / 4));
    const step = unit * [1, 2, 5, 10].find(multiple => span / (unit * multiple) <= 5);
    const ticks = [];
    for (let k = Math.ceil(min / step); k * step <= min + span * (1 + 1e-9); k++) {
        ticks.push(Number((k * step).toPrecision(3)));
    }
    return {ticks, at: value => start + (end - start) * (value - min) / span};
}

function words(text, x, y, attributes = {}) {
    return shape('text', {x, y, ...attributes}, text);
}

function line(x1, y1, x2, y2, stroke, attributes = {}) {
    return shape('line', {x1, y1, x2, y2, stroke, ...attributes});
}

function tickLabel(tick) {
    return String(tick).replace('-', '−');
}

function verticalRules(axis, top, bottom) {
    return axis.ticks.map(tick => [
        line(axis.at(tick), top, axis.at(tick), bottom, tick ? '#e3e6ea' : '#8a939e'),
        words(tickLabel(tick), axis.at(tick), bottom + 13, {'text-anchor': 'middle'})]);
}

/* `keys` name the series, under the marks. */
function chart(name, title, height, marks, keys, caption) {
    const whole = height + ROW * (keys.length + (caption ? 1 : 0)) + 6;
    const svg = shape('svg', {
        viewBox: `0 0 ${WIDTH} ${whole}`, role: 'img', 'aria-label': title,
        'font-family': 'Helvetica,Arial,sans-serif', 'font-size': 11,
    }, shape('rect', {width: WIDTH, height: whole, fill: '#ffffff'}),
    words(title, 0, 14, {'font-size': 13, 'font-weight': 'bold'}), marks,
    keys.map((key, k) => [
        shape('circle', {cx: 5, cy: height + ROW * k + 7, r: 4, fill: colourOf(k)}),
        words(clip(key, 50), 14, height + ROW * k + 11)]),
    caption && words(caption, 0, whole - 8, {fill: '#545d68'}));
    return element('figure', {id: `chart-${name}`}, svg, saveButton(name, () => svg));
}

function pointOf(row, column, groups) {
    return {
        value: row[column], low: row[`${column}_low`], high: row[`${column}_high`],
        series: Math.max(0, groups.indexOf(row.group)),
    };
}

function drawPoint({value, low, high, series}, label, axis, y) {
    const hasInterval = isFigure(low) && isFigure(high);
    const interval = hasInterval ? ` (${formatCell(low)} to ${formatCell(high)})` : '';
    return shape('g', {}, shape('title', {}, `${clip(label, 160)}: ${formatCell(value)}${interval}`),
        hasInterval && line(axis.at(low), y, axis.at(high), y, colourOf(series),
            {'stroke-width': 3, 'stroke-opacity': 0.35, class: 'interval'}),
        shape('circle', {cx: axis.at(value), cy: y, r: 3, fill: colourOf(series)}));
}

/* Each row has a label and points. Of too many, those of the largest `size` are kept. */
function dotChart(name, title, allRows, groups, size) {
    const mean = row => row.points.reduce((sum, {value}) => sum + value, 0) / row.points.length;
    const rows = allRows.map(row => ({...row, mean: mean(row)}))
        .sort((a, b) => size(b) - size(a)).slice(0, MAX_ROWS).sort((a, b) => b.mean - a.mean);
    const labels = rows.map(row => clip(row.label, 24)), top = 24, bottom = top + ROW * rows.length;
    const left = 10 + Math.min(150, 7 * Math.max(...labels.map(label => label.length)));
    const axis = axisOf(rows.flatMap(row => row.points).flatMap(at => [at.value, at.low, at.high]),
        left + 6, WIDTH - 16);
    const offset = series => groups.length > 1 ? 6 * series / (groups.length - 1) - 3 : 0;
    const marks = rows.map((row, r) => {
        const y = top + ROW * (r + 0.5);
        return [line(left, y, WIDTH - 10, y, '#f0f2f4'),
            words(labels[r], left - 4, y + 4, {'text-anchor': 'end'}),
            row.points.map(point => drawPoint(point, row.label, axis, y + offset(point.series)))];
    });
    return chart(name, title, bottom + 18, [verticalRules(axis, top, bottom), marks], groups,
        rows.length < allRows.length && `The ${rows.length} largest of ${formatCell(allRows.length)}`);
}

const magnitude = row => Math.abs(row.mean);

function centralityCharts(result, groups) {
    const nodes = result.group_nodes || result.nodes || [];
    return CENTRALITIES.filter(column => nodes.some(row => row[column])).map(column => {
        const byName = groupBy(nodes.filter(row => isFigure(row[column])), row => row.variable);
        const rows = [...byName].map(([label, own]) =>
            ({label, points: own.map(row => pointOf(row, column, groups))}));
        return dotChart(column, wordsOf(column), rows, groups, magnitude);
    });
}

const pairLabel = row => `${clip(row.from, 80)} – ${clip(row.to, 80)}`;

function intervalChart(result) {
    const rows = (result.edges || []).filter(row => isFigure(row.strength_low))
        .map(row => ({label: pairLabel(row), points: [pointOf(row, 'strength', [])]}));
    return rows.length > 0 &&
        dotChart('intervals', 'Edge strengths, with 95% intervals', rows, [], magnitude);
}

/* Of the weights, which are what is tested. A group that lacks an edge has the weight 0. */
function differenceChart(result, groups) {
    const pairs = groupBy(result.group_edges || [], row => JSON.stringify([row.from, row.to]));
    const rows = [...pairs.values()].map(own => ({
        label: pairLabel(own[0]),
        points: groups.map(group =>
            pointOf(own.find(row => row.group === group) || {group, weight: 0}, 'weight', groups)),
    }));
    const range = ({points}) => Math.max(...points.map(({value}) => value)) -
        Math.min(...points.map(({value}) => value));
    return rows.length > 0 && dotChart('differences', 'Differences in edges', rows, groups, range);
}

function drawCurve(rows, series, across, up) {
    const at = (row, column) => `${across.at(100 * row.dropped)},${up.at(row[column])}`;
    const banded = rows.filter(row => isFigure(row.correlation_low) && isFigure(row.correlation_high));
    const band = [...banded.map(row => at(row, 'correlation_low')),
        ...banded.reverse().map(row => at(row, 'correlation_high'))];
    return [shape('polygon', {points: band.join(' '), fill: colourOf(series), opacity: 0.06}),
        shape('polyline', {
            points: rows.map(row => at(row, 'correlation')).join(' '),
            fill: 'none', stroke: colourOf(series), 'stroke-width': 2,
        })];
}

function stabilityChart(result) {
    const rows = (result.case_dropping || []).filter(row => isFigure(row.correlation))
        .sort((a, b) => a.dropped - b.dropped);
    if (rows.length === 0) {
        return null;
    }
    const left = 30, right = WIDTH - 12, top = 28, bottom = 228;
    const across = axisOf(rows.map(row => 100 * row.dropped), left, right);
    const up = axisOf([1, ...rows.flatMap(row => [row.correlation, row.correlation_low])], bottom, top);
    const curves = groupBy(rows, row => row.measure), level = up.at(STABLE_CORRELATION);
    const keys = [...curves.keys()].map(measure => {
        const found = (result.case_stability || []).find(row => row.measure === measure);
        return wordsOf(measure) + (found ? `, coefficient ${formatCell(found.coefficient)}` : '');
    });
    return chart('stability', 'Correlation with the full result', bottom + 34, [
        verticalRules(across, top, bottom),
        up.ticks.map(tick => [line(left, up.at(tick), right, up.at(tick), '#e3e6ea'),
            words(tickLabel(tick), left - 4, up.at(tick) + 4, {'text-anchor': 'end'})]),
        line(left, level, right, level, '#545d68', {'stroke-dasharray': '4 3'}),
        words('% of the rows dropped', (left + right) / 2, bottom + 27, {'text-anchor': 'middle'}),
        [...curves.values()].map((own, series) => drawCurve(own, series, across, up))], keys);
}

function chartsSection(result) {
    const groups = result.group_edges ? result.groups.map(row => row.group) : [];
    const charts = [differenceChart(result, groups), intervalChart(result), stabilityChart(result),
        ...centralityCharts(result, groups)].filter(each => each);
    return charts.length > 0 && section('charts', 'Charts', element('div', {class: 'charts'}, charts));
}
