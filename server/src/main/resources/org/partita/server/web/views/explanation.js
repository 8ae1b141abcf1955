// Why a job waits, as qwhy tells it.
import {count, moment, number, partitionName, soon} from '../format.js';
import {html} from '../lib/lit-html.js';
import {jobLink} from './job-table.js';
import {card, facts} from './parts.js';

/** @type {Record<string, (resource?: string) => string>} */
const VERDICTS = {
    OTHER_QUEUE: () => 'not open to its queue',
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

/** @param {number[]} jobs a subjob's number is too large for JavaScript to hold, and is only counted */
const links = (jobs) => jobs.map((job, index) => html`${index ? ', ' : ''}${Number.isSafeInteger(job) ? jobLink(String(job)) : 'a subjob'}`);

/** @param {number} at @param {number} now */
const when = (at, now) => (at <= now ? 'now' : `${soon(at, now)}, at ${moment(at)}`);

/** @param {import('../types').Forecast['start']} start @param {number} now */
function estimate({at, rough, jobs_without_walltime: open, why_unknown}, now) {
    if (at === undefined) {
        return open.length ? html`Unknown: no walltime was given for ${links(open)}` : `Unknown: ${why_unknown ?? 'it depends on jobs that gave no walltime'}`;
    }
    return html`<b>${when(at, now)}</b>
        <div class="muted">${rough ? 'Roughly: too many jobs are ahead to plan each' : 'If jobs use all of their walltime, and no new one goes ahead'}</div>`;
}

/**
 * @param {import('../types').Forecast} forecast
 * @param {number} now
 * @returns {[string, unknown][]}
 */
const outlook = (forecast, now) => [
    ['Starts', estimate(forecast.start, now)],
    ['Place', html`${number(forecast.position)} of ${number(forecast.waiting)} in line${forecast.is_top_job ? '; no later job may delay it' : ''}
        <div class="muted">${forecast.terms.map(({name, value}) => `${name}: ${value}`).join(' · ')}</div>`],
    ['Nodes', lines(forecast.nodes.map((nodes) => `${count(nodes.count, 'node')} ${VERDICTS[nodes.verdict](nodes.resource)}`))],
    ['Would delay', forecast.top_jobs.length ? links(forecast.top_jobs) : undefined],
    ['Borrowing', forecast.borrowing && (forecast.borrowing.barred ? 'It may not use other partitions’ nodes' : `${count(forecast.borrowing.on_offer, 'node')} on offer`)],
    ['Sooner', lines(forecast.advice.map(({change, starts_at: at}) => html`With <code>${change}</code> it would start ${at ? when(at, now) : 'sooner'}`))],
];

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
