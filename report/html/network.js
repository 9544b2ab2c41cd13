/* The network's controls. Whatever a pointer can read, the search and the keys can too. */
/* global element, button, wordsOf, clip, formatCell, saveButton, sortableTable, NetworkView */
/* exported enlivenNetwork */
'use strict';

const ZOOM_STEP = 1.4, DRAG_PIXELS = 4, SLIDER_STEPS = 100;

/* Finds the rows of the result that stand behind a node and an edge. A panel is a group. */
function figuresOf(result) {
    const keyOf = (group, ...names) => JSON.stringify([group, ...names.sort()]);
    const groupOf = (table, panel) => table ? result.groups[panel].group : undefined;
    const nameOf = node => result.variables[node.variable];
    const nodes = new Map((result.group_nodes || result.nodes || [])
        .map(row => [keyOf(row.group, row.variable), row]));
    const edges = new Map([...result.edges || [], ...result.group_edges || []]
        .map(row => [keyOf(row.group, row.from, row.to), row]));
    return {
        nameOf,
        ofNode: node => nodes.get(keyOf(groupOf(result.group_nodes, node.panel), nameOf(node))),
        ofEdge({a, b, panel}) { // the group's own figures, and then those of the pair
            const rowIn = group => edges.get(keyOf(group, nameOf(a), nameOf(b)));
            return {...rowIn(groupOf(result.group_edges, panel)), ...rowIn(undefined)};
        },
    };
}

function describe(heading, row = {}) {
    const keys = Object.keys(row).filter(key => !['variable', 'from', 'to'].includes(key));
    return [element('b', {}, heading), element('dl', {}, keys.map(key =>
        [element('dt', {}, wordsOf(key)), element('dd', {}, formatCell(row[key]))]))];
}

function nodeHeading(figures, node) {
    const name = figures.nameOf(node);
    return clip(name, 80) + (name.startsWith(node.label.slice(0, 80)) ? '' : `: ${node.label}`);
}

function addTip(figure, view, figures) {
    const tip = figure.appendChild(element('div', {class: 'tip', hidden: ''}));
    let pointed = null;

    function hide() {
        tip.hidden = true;
        if (pointed) {
            pointed.mark.classList.remove('pointed');
        }
    }

    function show(event) {
        hide();
        const node = view.nodeUnder(event);
        pointed = node || view.edgeNear(event);
        if (!pointed) {
            return;
        }
        const ends = () => [pointed.a, pointed.b].map(end => clip(figures.nameOf(end), 80));
        tip.replaceChildren(...node ? describe(nodeHeading(figures, node), figures.ofNode(node))
            : describe(ends().join(' – '), figures.ofEdge(pointed)));
        pointed.mark.classList.add('pointed');
        tip.hidden = false;
        const box = figure.getBoundingClientRect();
        const left = Math.min(event.clientX - box.left + 14, box.width - tip.offsetWidth);
        tip.style.left = `${Math.max(0, left)}px`;
        tip.style.top = `${event.clientY - box.top + 14}px`;
    }

    view.svg.addEventListener('pointermove', event => event.buttons ? hide() : show(event));
    view.svg.addEventListener('pointerdown', show);
    view.svg.addEventListener('pointerleave', event => event.pointerType === 'touch' || hide());
    document.addEventListener('keydown', hide);
}

/* A press that does not move is a click, which goes to `choose` with its node or null. */
function addDragging(view, choose) {
    let press = null;
    view.svg.addEventListener('pointerdown', event => {
        if (event.isPrimary && event.button === 0) {
            press = {node: view.nodeUnder(event), at: view.pointOf(event), hasMoved: false};
            view.svg.setPointerCapture(event.pointerId);
        }
    });
    view.svg.addEventListener('pointermove', event => {
        if (!press || !event.isPrimary) {
            return;
        }
        const at = view.pointOf(event), dx = at.x - press.at.x, dy = at.y - press.at.y;
        if (!press.hasMoved && Math.hypot(dx, dy) * view.magnification < DRAG_PIXELS) {
            return;
        }
        Object.assign(press, {at, hasMoved: true});
        if (press.node) {
            view.moveVariable(press.node.variable, dx, dy);
        } else {
            view.pan(dx, dy);
        }
    });
    view.svg.addEventListener('pointerup', event => {
        if (press && !press.hasMoved && (press.node || !view.edgeNear(event))) {
            choose(press.node);
        }
    });
    view.svg.addEventListener('lostpointercapture', () => {
        press = null;
    });
}

/* The plain wheel is left to scroll the page. A pinch on a touchpad arrives with Ctrl. */
function addZooming(view) {
    view.svg.addEventListener('wheel', event => {
        if (event.ctrlKey || event.metaKey) {
            event.preventDefault();
            view.zoom(ZOOM_STEP ** Math.max(-1, Math.min(-event.deltaY / 40, 1)), view.pointOf(event));
        }
    }, {passive: false});
}

function addKeys(view, search) {
    const step = view.frame.width / 25;
    const arrows = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]};
    const actions = {
        '+': () => view.zoom(ZOOM_STEP),
        '=': () => view.zoom(ZOOM_STEP),
        '-': () => view.zoom(1 / ZOOM_STEP),
        '0': () => view.reset(),
        'Escape': () => search.choose(null),
    };
    view.svg.addEventListener('keydown', event => {
        const arrow = arrows[event.key], action = actions[event.key];
        if (event.ctrlKey || event.metaKey || event.altKey || !(arrow || action)) {
            return;
        }
        event.preventDefault();
        if (action) {
            action();
        } else if (event.shiftKey && search.chosen) {
            view.moveVariable(search.chosen.variable, arrow[0] * step / 3, arrow[1] * step / 3);
        } else {
            view.pan(-arrow[0] * step, -arrow[1] * step);
        }
    });
}

/* One match shows its edges, in the picture and in a table. Several are only marked. */
function makeSearch(view, figures) {
    const variables = view.nodes.filter(node => node.panel === 0);
    const status = element('output', {}), details = element('div', {id: 'chosen'});

    function mark(found) {
        const numbers = new Set(found.map(node => node.variable));
        const nodes = view.nodes.filter(node => numbers.has(node.variable));
        search.chosen = found.length === 1 ? found[0] : null;
        const edges = search.chosen ? nodes.flatMap(node => node.edges) : [];
        const rows = edges.slice().sort((a, b) => b.magnitude - a.magnitude).map(figures.ofEdge);
        view.highlight(nodes, edges);
        status.value = input.value ? `${found.length} found` : '';
        details.replaceChildren(...search.chosen ? [
            element('h3', {}, `Edges of ${nodeHeading(figures, search.chosen)}`),
            rows.length ? sortableTable('Edges of the chosen variable', rows) : 'None.'] : []);
    }

    function find() {
        const sought = input.value.toLowerCase();
        const exact = variables.filter(node => figures.nameOf(node) === input.value);
        mark(exact.length || !sought ? exact : variables.filter(node =>
            `${figures.nameOf(node)}\n${node.label}`.toLowerCase().includes(sought)));
    }

    const input = element('input', {
        type: 'search', id: 'search', size: 12, input: find,
        keydown: event => event.key === 'Enter' && search.chosen && view.centreOn(search.chosen),
    });
    const search = {
        control: element('span', {}, element('label', {for: 'search'}, 'Find'), input, status),
        details,
        choose(node) {
            input.value = node ? figures.nameOf(node) : '';
            mark(node ? [node] : []);
        },
    };
    return search;
}

function makeSlider(view) {
    const total = view.edges.length, largest = total ? view.edges[total - 1].magnitude : 0;
    const status = element('output', {id: 'shown'});

    function update() {
        const rough = largest * slider.value / SLIDER_STEPS;
        const threshold = Math.min(Number(rough.toPrecision(2)), largest);
        view.hideWeakerThan(threshold);
        status.value = `${threshold}: ${formatCell(total - view.hiddenCount)} of ` +
            `${formatCell(total)} shown`;
        slider.setAttribute('aria-valuetext', status.value);
    }

    const slider = element('input',
        {type: 'range', id: 'threshold', max: SLIDER_STEPS, value: 0, input: update});
    update();
    return element('span', {},
        element('label', {for: 'threshold'}, 'Hide edges under'), slider, status);
}

function enlivenNetwork(result) {
    const figure = document.querySelector('#network figure');
    const view = new NetworkView(figure.querySelector('svg')), figures = figuresOf(result);
    const search = makeSearch(view, figures);
    view.svg.setAttribute('tabindex', 0);
    view.svg.setAttribute('role', 'img');
    view.svg.setAttribute('aria-label', 'The network. Its edges are also in the tables.');
    view.svg.style.maxHeight = `min(85vh, ${Math.ceil(2.4 * view.frame.height)}px)`;
    addTip(figure, view, figures);
    addDragging(view, search.choose);
    addZooming(view);
    addKeys(view, search);
    figure.before(element('div', {class: 'controls'}, search.control, makeSlider(view)));
    figure.after(element('div', {class: 'controls'}, element('span', {},
        button('Zoom in', () => view.zoom(ZOOM_STEP)),
        button('Zoom out', () => view.zoom(1 / ZOOM_STEP)),
        button('Reset', () => view.reset()),
        saveButton('network', () => view.copy()))),
    element('p', {class: 'hint'},
        'Point at an edge for its figures, and click a variable for its edges. Drag to move, and ' +
        'hold Ctrl while scrolling to zoom. Keys: arrows, +, − and 0; Shift and an arrow move ' +
        'the chosen variable.'),
    search.details);
}
