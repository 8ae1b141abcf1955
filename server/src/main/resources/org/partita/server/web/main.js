// Draws the page that the address names, and keeps it current.
import {address} from './address.js';
import {get, Refusal} from './api.js';
import {render} from './lib/lit-html.js';
import {follow, sleep} from './live.js';
import {jobPage} from './pages/job.js';
import {jobsPage} from './pages/jobs.js';
import {overviewPage} from './pages/overview.js';
import {reportsPage} from './pages/reports.js';
import {schedulerPage} from './pages/scheduler.js';
import {signedOut, signInPage} from './pages/sign-in.js';
import {session} from './session.js';
import {frame} from './views/frame.js';
import {notice} from './views/parts.js';

/** @type {Map<string, import('./types').Page>} */
const PAGES = new Map([
    ['', overviewPage],
    ['jobs', (visit) => (visit.name ? jobPage(visit) : jobsPage(visit))],
    ['schedulers', schedulerPage],
    ['reports', reportsPage],
    ['sign-in', signInPage],
]);

const PATIENCE_MILLIS = 25_000;

let drawing = new AbortController();
/** @type {import('./types').Shown} */
let shown = {title: 'Loading', content: notice('Loading', '')};
let shownAt = '';

/**
 * @param {AbortSignal} signal
 * @returns {Promise<import('./types').Shown>}
 */
async function load(signal) {
    try {
        const visit = {...address(), signal};
        return (await PAGES.get(visit.page)?.(visit)) ?? failure('There is no such page.');
    } catch (error) {
        if (error instanceof Refusal && error.status < 500) {
            return error.status === 401 ? signedOut() : failure(error.message);
        }
        if (error instanceof URIError) {
            return failure('The address is malformed.');
        }
        throw error;
    }
}

/** @param {string} why */
const failure = (why) => ({title: 'Cannot show this', content: notice('Cannot show this', why)});

/** @param {boolean} asked by the user; a page that is still is loaded only then */
async function draw(asked) {
    drawing.abort();
    const {signal} = (drawing = new AbortController());
    const wanted = location.hash;
    const stays = !asked && shown.still && wanted === shownAt && session();
    const tooLate = sleep(PATIENCE_MILLIS).then(() => Promise.reject(new Error('no answer in time')));
    const [page, warnings] = await Promise.allSettled([
        Promise.race([stays ? shown : load(signal), tooLate]),
        Promise.race([session() && get('alerts', signal), tooLate]),
    ]);
    if (signal.aborted) {
        return;
    }
    let outage;
    if (page.status === 'fulfilled') {
        shown = page.value;
    } else {
        console.warn(page.reason);
        outage = page.reason instanceof Refusal ? page.reason.message : 'The server does not answer';
        shown = wanted === shownAt ? shown : failure(outage);
    }
    if (wanted.split('?')[0] !== shownAt.split('?')[0]) {
        scrollTo(0, 0);
    }
    shownAt = wanted;
    const alerts = (warnings.status === 'fulfilled' && warnings.value?.alerts) || [];
    document.title = `${shown.title} · Partita`;
    render(frame(shown.content, alerts, outage), document.body);
}

addEventListener('hashchange', () => draw(true));
follow(() => draw(false));
