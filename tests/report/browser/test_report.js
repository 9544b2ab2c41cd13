/* Usage: node test_report.js CHORDATA
 * Uses reports with a mouse and a keyboard, and checks what they show against the JSON. */
'use strict';

const assert = require('assert').strict;
const {execFileSync} = require('child_process');
const fs = require('fs');
const os = require('os');
const path = require('path');
const Chromium = require('./chromium');

const program = path.resolve(process.argv[2]), marks = path.resolve('examples/marks.csv');
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'chordata-report-'));
const browser = new Chromium(path.join(folder, 'profile'));
const page = path.join(folder, 'report.html');

/* With an empty PATH, since a report needs no other program. */
function chordata(...words) {
    return execFileSync(program, words, {
        cwd: folder, env: {PATH: ''}, encoding: 'utf8', stdio: 'pipe', maxBuffer: 1e9,
    });
}

async function report(...words) {
    const result = JSON.parse(chordata(...words, '--report', 'report.html', '--json'));
    await browser.open(page);
    return result;
}

const texts = selector => browser.run(
    sought => [...document.querySelectorAll(sought)].map(found => found.textContent), selector);
const count = async selector => (await texts(selector)).length;
const focus = selector => browser.run(sought => document.querySelector(sought).focus(), selector);
const boxOf = selector => browser.run(sought => {
    const {x, y, width, height} = document.querySelector(sought).getBoundingClientRect();
    return {x: x + width / 2, y: y + height / 2, width};
}, selector);
const assertNear = (value, expected) =>
    assert.ok(Math.abs(value - expected) < 0.6, `${value} is not ${expected}`);

const ALGEBRA = '[data-node="2 0"] rect', MECHANICS = '[data-node="0 0"] rect';

const tests = {
    async 'an edge shows its figures'() {
        const {edges} = await report('learn', marks);
        const edge = edges.find(({from, to}) => from === 'algebra' && to === 'analysis');
        await browser.mouse('mouseMoved', await boxOf('[data-edge^="2 3 "]'));
        assert.deepEqual(await texts('.tip:not([hidden]) b'), ['algebra – analysis']);
        assert.deepEqual((await texts('.tip dd')).slice(0, 2),
            [edge.strength.toFixed(3), edge.support.toFixed(3)]);
    },

    async 'the mouse drags, zooms and chooses'() {
        await report('learn', marks);
        const algebra = await boxOf(ALGEBRA), mechanics = await boxOf(MECHANICS);
        const edge = await boxOf('[data-edge^="2 3 "]');
        await browser.drag(algebra, {x: algebra.x + 30, y: algebra.y});
        assertNear((await boxOf(ALGEBRA)).x, algebra.x + 30);
        assertNear((await boxOf('[data-edge^="2 3 "]')).x, edge.x + 15);
        assertNear((await boxOf(MECHANICS)).x, mechanics.x);
        await browser.drag({x: 100, y: algebra.y}, {x: 120, y: algebra.y});
        const moved = await boxOf(MECHANICS);
        assertNear(moved.x, mechanics.x + 20);
        await browser.drag(moved, moved);
        assert.deepEqual(await texts('#chosen h3'), ['Edges of mechanics']);
        const {width} = await boxOf(ALGEBRA);
        await browser.mouse('mouseWheel', moved, {deltaX: 0, deltaY: -100, modifiers: 2});
        await browser.run(() => new Promise(requestAnimationFrame));
        assertNear((await boxOf(ALGEBRA)).width, 1.4 * width);
        await browser.mouse('mouseMoved', await boxOf('[data-edge^="0 1 "]'));
        assert.deepEqual(await texts('.tip:not([hidden]) b'), ['mechanics – vectors']);
    },

    async 'the keyboard searches, filters, zooms, saves and sorts'() {
        const {nodes} = await report('learn', marks);
        await focus('nav a:last-child');
        await browser.press('Tab', ...'VECT');
        assert.deepEqual(await texts('.node.near'), ['mechanics', 'vectors', 'algebra']);
        assert.equal(await count('#chosen tbody tr'), 2);
        await browser.press('Tab', 'End');
        assert.equal(await count('.edge:not([display])'), 1);
        const {width} = await boxOf(ALGEBRA);
        await browser.press('Tab', '+', 'Escape');
        assertNear((await boxOf(ALGEBRA)).width, 1.4 * width);
        assert.equal(await count('.near'), 0);

        await browser.send('Page.setDownloadBehavior', {behavior: 'allow', downloadPath: folder});
        const watcher = fs.watch(folder);
        const saved = new Promise(resolve =>
            watcher.on('change', (_, name) => name === 'network.svg' && resolve()));
        await browser.press('0', 'Tab', 'Tab', 'Tab', 'Tab', 'Enter');
        await saved;
        watcher.close();

        await focus('#table-nodes th button');
        await browser.press('Enter');
        assert.deepEqual(await texts('#table-nodes td:first-child'),
            nodes.map(node => node.variable).sort());
        await browser.open(path.join(folder, 'network.svg'));
        assert.deepEqual([await count('.node'), await count('.edge')], [5, 1]);
    },

    async 'names stay text, and the command gives the same result'() {
        const names = ['</script><script>throw 1</script>', '<img src=x>', '<!--', '__proto__',
            'it\'s $(echo) `x` &amp;'];
        const rows = fs.readFileSync(marks, 'utf8').replace(/.*/, names.join(','));
        fs.writeFileSync(path.join(folder, '-o\'k <b>.csv'), rows);
        const result = await report('learn', './-o\'k <b>.csv', '--na=-9', '--decomposable',
            '--around', names[4], '--radius', '3', '--forbid', '[<!-- __proto__]');
        assert.deepEqual((await texts('#table-nodes td:first-child')).sort(), names.slice().sort());
        assert.deepEqual(await texts('h1'), ['The network of -o\'k <b>.csv']);
        assert.deepEqual([await count('.node'), await count('img'), await count('script')], [5, 0, 2]);
        const [command] = await texts('#command');
        const again = JSON.parse(execFileSync('/bin/sh', ['-c', `${command} --json`],
            {cwd: folder, env: {PATH: path.dirname(program)}, stdio: 'pipe'}));
        assert.deepEqual([again.options, again.edges], [result.options, result.edges]);
    },

    async 'the bootstrap has intervals, and fits a phone and a page'() {
        const {edges, case_dropping: dropping} =
            await report('learn', marks, '--bootstrap', '20', '--subsamples', '5');
        assert.equal(await count('#chart-intervals .interval'), edges.length);
        assert.equal(await count('#chart-strength circle'), 5);
        assert.equal(await count('#chart-stability polyline'),
            new Set(dropping.map(row => row.measure)).size);
        assert.match((await texts('#methods p'))[0], /20 bootstrap resamples \(Epskamp/);
        assert.match((await texts('#methods p'))[0], /prior that favours those which are chordal/);
        assert.ok((await texts('#methods li')).some(source => source.startsWith('Epskamp')));
        await browser.open(page, 340);
        assert.ok(await browser.run(() => document.documentElement.scrollWidth <= innerWidth));
        await browser.send('Emulation.setEmulatedMedia', {media: 'print'});
        await browser.open(page, 700);
        assert.ok((await boxOf('#table-nodes table')).width <= 700);
        assert.equal((await boxOf('#search')).width, 0);
        assert.ok((await boxOf('#network svg')).width > 250);
        await browser.send('Emulation.setEmulatedMedia', {media: ''});
    },

    async 'a sample shows probabilities, also on a ring'() {
        await report('sample', marks, '--layout', 'circle');
        await browser.mouse('mouseMoved', await browser.run(() => {
            const edge = document.querySelector('[data-edge^="2 3 "]');
            const at = edge.getPointAtLength(edge.getTotalLength() / 2);
            const {x, y} = at.matrixTransform(edge.getScreenCTM());
            return {x, y};
        }));
        assert.deepEqual(await texts('.tip:not([hidden]) b'), ['algebra – analysis']);
        assert.ok((await texts('.tip dt')).includes('Probability'));
        assert.match((await texts('#methods p'))[0], /edge’s probability/);
    },

    async 'groups have a panel each, in one layout'() {
        const rows = fs.readFileSync(marks, 'utf8').trim().split('\n')
            .map((row, i) => `${row},${i ? ['even', '<odd>'][i % 2] : 'half'}\n`);
        fs.writeFileSync(path.join(folder, 'halves.csv'), rows.join(''));
        const result = await report('compare', 'halves.csv', '--by', 'half', '--permutations', '19');
        assert.deepEqual(await texts('.panel'), result.groups.map(row => `half = ${row.group}`));
        assert.match((await texts('#methods p'))[0], /standardised within each group/);
        assert.equal(await count('.edge'), result.group_edges.length);
        assert.equal(await count('#chart-strength g circle'), 2 * 5);
        assert.equal(await count('#chart-differences g circle'), 2 * result.edges.length);

        const edge = result.group_edges.filter(row => row.group === result.groups[1].group).pop();
        const [u, v] = [edge.from, edge.to].map(name => result.variables.indexOf(name));
        await browser.mouse('mouseMoved', await boxOf(`[data-edge^="${u} ${v} 1 "]`));
        assert.deepEqual((await texts('.tip dd')).slice(0, 2), [edge.group, edge.strength.toFixed(3)]);
        assert.ok((await texts('.tip dt')).includes('P adjusted'));

        const first = await boxOf(ALGEBRA);
        await browser.drag(first, {x: first.x, y: first.y + 25});
        assertNear((await boxOf('[data-node="2 1"] rect')).y, first.y + 25);
    },

    async 'a graph with no edges has a page'() {
        await report('learn', marks, '--edge-prior', '1e-12', '--score', 'bec', '--cost', '1000');
        assert.deepEqual(await texts('#shown'), ['0: 0 of 0 shown']);
        assert.equal(await count('#command'), 1);
    },

    async 'of 2,000 variables only the picture grows'() {
        chordata('simulate', '--variables', '2000', '--rows', '100', '--data', 'wide.csv');
        const {edges, variables} = await report('learn', 'wide.csv', '--strategy', 'forest',
            '--type', 'gaussian');
        assert.deepEqual([await count('.node'), await count('.edge')], [2000, edges.length]);
        assert.ok(await count('main *') - await count('#network svg *') < 5000);
        await focus('#search');
        await browser.press(...variables[1999], 'Enter');
        assert.deepEqual(await texts('.node.chosen'), [variables[1999]]);
        assert.ok((await boxOf('.node.chosen')).width > 30);
    },
};

async function main() {
    await browser.start();
    for (const [name, test] of Object.entries(tests)) {
        try {
            await test();
            assert.deepEqual(browser.faults(), []);
            console.log(`ok      ${name}`);
        } catch (error) {
            console.log(`FAILED  ${name}\n${error.stack}\n${browser.faults().join('\n')}`);
            process.exitCode = 1;
        }
    }
}

main().finally(async () => {
    await browser.close();
    fs.rmSync(folder, {recursive: true, force: true, maxRetries: 5});
});
