/* Headless Chromium, driven by its DevTools protocol over a pipe. */
'use strict';

const {spawn} = require('child_process');
const {once} = require('events');
const {pathToFileURL} = require('url');

const KEY_CODES = {Tab: 9, Enter: 13, Escape: 27, End: 35, Home: 36, ArrowLeft: 37, ArrowRight: 39};

class Chromium {
    constructor(profile) {
        this.process = spawn(process.env.CHROMIUM || 'chromium', [
            '--headless', '--disable-gpu', '--disable-quic', '--no-first-run', '--disable-sync',
            '--disable-background-networking', '--disable-component-update',
            '--remote-debugging-pipe', `--user-data-dir=${profile}`,
            ...process.getuid() === 0 ? ['--no-sandbox'] : [], // it refuses to start otherwise
        ], {stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe']});
        this.waiting = new Map();
        this.events = [];
        this.sent = 0;
        let unread = '';
        this.process.stdio[4].setEncoding('utf8').on('data', chunk => {
            const messages = (unread + chunk).split('\0');
            unread = messages.pop();
            messages.forEach(message => this.receive(JSON.parse(message)));
        });
        this.ended = once(this.process, 'exit').then(() =>
            this.waiting.forEach(settle => settle({error: {message: 'Chromium has ended'}})));
    }

    receive(message) {
        const key = message.id || message.method, settle = this.waiting.get(key);
        this.waiting.delete(key);
        if (message.method) {
            this.events.push(message);
        }
        if (settle) {
            settle(message);
        }
    }

    /* The answer to the request of this number, or the next event of this name. */
    next(key) {
        return new Promise((resolve, reject) => this.waiting.set(key, ({error, result, params}) =>
            error ? reject(new Error(error.message)) : resolve(result || params)));
    }

    send(method, params = {}) {
        const id = ++this.sent, {sessionId} = this;
        this.process.stdio[3].write(`${JSON.stringify({id, method, params, sessionId})}\0`);
        return this.next(id);
    }

    async start() {
        const {targetId} = await this.send('Target.createTarget', {url: 'about:blank'});
        Object.assign(this, await this.send('Target.attachToTarget', {targetId, flatten: true}));
        await Promise.all(['Page', 'Runtime', 'Log', 'Network'].map(name => this.send(`${name}.enable`)));
    }

    async open(path, width = 1200) {
        await this.send('Emulation.setDeviceMetricsOverride',
            {width, height: 1000, deviceScaleFactor: 1, mobile: false});
        const loaded = this.next('Page.loadEventFired');
        await this.send('Page.navigate', {url: pathToFileURL(path).href});
        await loaded;
    }

    /* Calls the function within the page. */
    async run(action, ...values) {
        const {result, exceptionDetails} = await this.send('Runtime.evaluate', {
            expression: `(${action})(...${JSON.stringify(values)})`,
            returnByValue: true, awaitPromise: true,
        });
        if (exceptionDetails) {
            throw new Error(result.description);
        }
        return result.value;
    }

    mouse(type, {x, y}, more = {}) {
        return this.send('Input.dispatchMouseEvent', {type, x, y, ...more});
    }

    async drag(from, to) {
        const held = {button: 'left', buttons: 1, clickCount: 1};
        await this.mouse('mousePressed', from, held);
        await this.mouse('mouseMoved', to, held);
        await this.mouse('mouseReleased', to, {...held, buttons: 0});
    }

    async press(...keys) {
        for (const key of keys) {
            const text = key === 'Enter' ? '\r' : key.length === 1 ? key : '';
            const event = {key, windowsVirtualKeyCode: KEY_CODES[key]};
            await this.send('Input.dispatchKeyEvent', {type: 'keyDown', text, ...event});
            await this.send('Input.dispatchKeyEvent', {type: 'keyUp', ...event});
        }
    }

    /* Errors of scripts, and any attempt to fetch something, since the last call. */
    faults() {
        return this.events.splice(0).filter(({method, params}) =>
            method === 'Runtime.exceptionThrown' ||
            (method === 'Log.entryAdded' && params.entry.level === 'error') ||
            (method === 'Network.requestWillBeSent' && params.type !== 'Document'))
            .map(({params}) => JSON.stringify(params));
    }

    close() {
        this.sessionId = undefined;
        this.send('Browser.close').catch(() => {}); // it may end before it answers
        return this.ended;
    }
}

module.exports = Chromium;
