// Why a job waits, as qwhy tells it.
import {count, moment, number, partitionName, soon} from '../format.js';
import {html} from '../lib/lit-html.js';
import {jobLink} from './job-table.js';
import {card, facts} from './parts.js';

/** @type {Record<string, (resource?: string) => string>} */
const VERDICTS = {
    OTHER_QUEUE: () => 'not open to its queue',
    FAILED_TO_START: () => 'could not start it, and left out for a while',
    NO_ACCESS: () => 'kept for other users, groups or projects',
    LACKS: (resource) => `without the ${resource} that it asks for, even when idle`,
    UNAVAILABLE: () => 'down or offline',
    BUSY: (resource) => `with too little ${resource} free`,
    EXCLUSIVE: () => 'in use, where it or the other job will not share',
    BOOKED: () => 'free now, but booked from before it would end',
    FREE: () => 'with room for a chunk of it',
};

/** @param {unknown[]} items */
const lines = (items) => (items.length ? items.map((item) => html`<div>${item}</div>`) : undefined);

/** @param {number[]} jobs a subjob's number is too large for JavaScript to hold */
const links = (jobs) =>
    jobs.map((job, index) => [index ? ', ' : '', Number.isSafeInteger(job) ? jobLink(String(job)) : 'a subjob']);

/** @param {number} at @param {number} now */
const when = (at, now) => (at <= now ? 'now' : `${soon(at, now)}, at ${moment(at)}`);

/** @param {import('../types').Forecast['start']} start @param {number} now */
function estimate({at, rough, jobs_without_walltime: open, why_unknown}, now) {
    if (at === undefined) {
        return open.length ? html`Unknown: no walltime was given for ${links(open)}` : why_unknown ?? 'Unknown';
    }
    const proviso = rough
        ? 'Roughly: too many jobs are ahead to plan each'
        : 'If jobs use all of their walltime, and no new one goes ahead';
    return html`<b>${when(at, now)}</b><div class="muted">${proviso}</div>`;
}

/** @param {import('../types').Forecast} forecast */
const place = ({position, waiting, is_top_job, terms}) => html`
    ${number(position)} of ${number(waiting)} in line${is_top_job ? '; no later job may delay it' : ''}
    <div class="muted">${lines(terms.map(({name, value}) => `${name}: ${value}`))}</div>`;

/**
 * @param {import('../types').Forecast} forecast
 * @param {number} now
 * @returns {[string, unknown][]}
 */
function outlook(forecast, now) {
    const {start, nodes, top_jobs: delayed, borrowing, advice} = forecast;
    return [
        ['Starts', estimate(start, now)],
        ['Place', place(forecast)],
        ['Nodes', lines(nodes.map((some) => `${count(some.count, 'node')} ${VERDICTS[some.verdict](some.resource)}`))],
        ['Would delay', delayed.length ? links(delayed) : undefined],
        ['Borrowing', borrowing && (borrowing.barred
            ? 'It may not use other partitions’ nodes'
            : `${count(borrowing.on_offer, 'node')} on offer, which cannot serve it now`)],
        ['Sooner', lines(advice.map(({change, starts_at: at}) =>
            html`With <code>${change}</code> it would start ${at ? when(at, now) : 'sooner'}`))],
    ];
}

/** @param {import('../types').Explanation} why */
export function explanationCard(why) {
    const waits = why.forecast || why.standstill || why.no_forecast || why.reservation_start;
    return card(waits ? 'Why it waits' : 'Status', html`
        <div class="body">
            <p class="lead">${why.comment}</p>
            ${facts([
                ...(why.forecast ? outlook(why.forecast, why.at) : []),
                ['Reservation starts', why.reservation_start && when(why.reservation_start, why.at)],
                ['No forecast', why.no_forecast],
                ['Borrows nodes of', why.borrowed_from.map(partitionName).join(', ')],
            ])}
        </div>`);
}
