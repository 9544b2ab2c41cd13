/* The SVG that report/picture/svg.c wrote, as nodes and edges that can be found, moved and hidden. */
/* global shape */
/* exported NetworkView */
'use strict';

const MAX_ZOOM = 40, CURVE_PIECES = 12;

function numbersIn(text) {
    return text.match(/-?[\d.]+(e[-+]?\d+)?/g).map(Number);
}

function distanceToSegment(point, a, b) {
    const dx = b.x - a.x, dy = b.y - a.y;
    const along = ((point.x - a.x) * dx + (point.y - a.y) * dy) / (dx * dx + dy * dy || 1);
    const t = Math.max(0, Math.min(along, 1));
    return Math.hypot(a.x + t * dx - point.x, a.y + t * dy - point.y);
}

/* The path has the 2 points of a line, or the 4 of a Bézier curve. */
function distanceToPath(point, path) {
    if (path.length === 2) {
        return distanceToSegment(point, path[0], path[1]);
    }
    let least = Infinity, last = path[0];
    for (let piece = 1; piece <= CURVE_PIECES; piece++) {
        const t = piece / CURVE_PIECES, s = 1 - t;
        const weights = [s * s * s, 3 * s * s * t, 3 * s * t * t, t * t * t];
        const mean = axis => path.reduce((sum, at, i) => sum + weights[i] * at[axis], 0);
        const next = {x: mean('x'), y: mean('y')};
        least = Math.min(least, distanceToSegment(point, last, next));
        last = next;
    }
    return least;
}

class NetworkView {
    constructor(svg) {
        this.svg = svg;
        this.layer = svg.querySelector('.network');
        this.frame = svg.viewBox.baseVal;
        this.nodes = [...svg.querySelectorAll('.node')].map(mark => {
            const [variable, panel] = numbersIn(mark.dataset.node);
            const [x, y] = numbersIn(mark.getAttribute('transform'));
            const title = mark.querySelector('title');
            title.remove(); // or the browser would show it over our own tip
            return {mark, variable, panel, x, y, home: {x, y}, label: title.textContent, edges: []};
        });
        const nodeAt = new Map(this.nodes.map(node => [node.mark.dataset.node, node]));
        this.edges = [...svg.querySelectorAll('.edge')].map(mark => { // weakest first
            const [u, v, panel, magnitude] = numbersIn(mark.dataset.edge);
            const bend = numbersIn(mark.getAttribute('d')).slice(2, -2);
            const controls = bend.length ? [{x: bend[0], y: bend[1]}, {x: bend[2], y: bend[3]}] : [];
            const a = nodeAt.get(`${u} ${panel}`), b = nodeAt.get(`${v} ${panel}`);
            const edge = {mark, a, b, panel, magnitude, path: [a, ...controls, b]};
            a.edges.push(edge);
            b.edges.push(edge);
            return edge;
        });
        this.hiddenCount = 0;
        this.backLegend();
        this.show(0, 0, 1);
    }

    /* So that a zoomed network passes behind the legend. */
    backLegend() {
        const legend = this.svg.querySelector('.legend');
        const box = legend.getBBox(), em = Number(legend.getAttribute('font-size'));
        const {x, y, width, height} = this.frame;
        if (box.height > 0) {
            legend.prepend(shape('rect', {x: -width, y: box.y, width: 3 * width, height, fill: '#fff'}));
        }
        this.caption = shape('text', {x: x + em / 2, y: y + em, 'font-size': em});
        this.svg.append(this.caption);
    }

    show(x, y, scale) {
        Object.assign(this, {x, y, scale});
        this.layer.setAttribute('transform', `translate(${x} ${y}) scale(${scale})`);
        this.svg.classList.toggle('zoomed', scale > 1);
    }

    reset() {
        this.show(0, 0, 1);
        for (const node of this.nodes.filter(({x, y, home}) => x !== home.x || y !== home.y)) {
            this.place(node, node.home.x, node.home.y);
        }
    }

    get middle() {
        return {x: this.frame.x + this.frame.width / 2, y: this.frame.y + this.frame.height / 2};
    }

    /* Pixels to a unit of the frame. */
    get magnification() {
        return this.svg.getScreenCTM().a;
    }

    pointOf(event) {
        return new DOMPoint(event.clientX, event.clientY)
            .matrixTransform(this.svg.getScreenCTM().inverse());
    }

    pan(dx, dy) {
        this.show(this.x + dx, this.y + dy, this.scale);
    }

    zoom(factor, about = this.middle) {
        const scale = Math.max(0.5, Math.min(this.scale * factor, MAX_ZOOM));
        const ratio = scale / this.scale;
        this.show(about.x - ratio * (about.x - this.x), about.y - ratio * (about.y - this.y), scale);
    }

    /* Near enough for its label to be read. */
    centreOn(node) {
        const scale = Math.max(this.scale, Math.min(1.3 / this.magnification, MAX_ZOOM));
        this.show(this.middle.x - scale * node.x, this.middle.y - scale * node.y, scale);
    }

    place(node, x, y) {
        Object.assign(node, {x, y});
        node.mark.setAttribute('transform', `translate(${x} ${y})`);
        for (const {mark, path} of node.edges) {
            const [first, ...rest] = path.map(at => `${at.x} ${at.y}`);
            mark.setAttribute('d', `M${first}${rest.length > 1 ? 'C' : 'L'}${rest.join(' ')}`);
        }
    }

    /* In every panel, so that they keep one layout. */
    moveVariable(variable, dx, dy) {
        for (const node of this.nodes.filter(each => each.variable === variable)) {
            this.place(node, node.x + dx / this.scale, node.y + dy / this.scale);
        }
    }

    hideWeakerThan(threshold) {
        const {edges} = this;
        while (this.hiddenCount < edges.length && edges[this.hiddenCount].magnitude < threshold) {
            edges[this.hiddenCount++].mark.setAttribute('display', 'none');
        }
        while (this.hiddenCount > 0 && edges[this.hiddenCount - 1].magnitude >= threshold) {
            edges[--this.hiddenCount].mark.removeAttribute('display');
        }
        this.caption.textContent = this.hiddenCount ? `Edges under ${threshold} are hidden` : '';
    }

    nodeUnder(event) {
        const mark = event.target.closest('.node');
        return mark && this.nodes.find(node => node.mark === mark);
    }

    /* A hairline is hard to point at, so any edge within a few pixels will do. */
    edgeNear(event) {
        const at = this.pointOf(event), isDimmed = this.svg.classList.contains('dimmed');
        const point = {x: (at.x - this.x) / this.scale, y: (at.y - this.y) / this.scale};
        let nearest = null, least = 6 / this.magnification / this.scale;
        for (const edge of this.edges.slice(this.hiddenCount)) {
            const distance = distanceToPath(point, edge.path);
            if (distance <= least && (!isDimmed || edge.mark.classList.contains('near'))) {
                nearest = edge;
                least = distance;
            }
        }
        return nearest;
    }

    /* Dims all but the chosen nodes and the given edges with their ends. */
    highlight(nodes, edges) {
        for (const mark of this.svg.querySelectorAll('.near')) {
            mark.classList.remove('near', 'chosen');
        }
        nodes.forEach(node => node.mark.classList.add('near', 'chosen'));
        edges.forEach(edge => [edge, edge.a, edge.b].forEach(({mark}) => mark.classList.add('near')));
        this.svg.classList.toggle('dimmed', nodes.length > 0);
    }

    /* As it is now, less the hidden edges. */
    copy() {
        const copy = this.svg.cloneNode(true);
        copy.querySelectorAll('[display=none]').forEach(mark => mark.remove());
        copy.removeAttribute('tabindex');
        return copy;
    }
}
