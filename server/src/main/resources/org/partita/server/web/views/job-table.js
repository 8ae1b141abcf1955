// Jobs as the rows of a table.
import {linkTo} from '../address.js';
import {amount, duration, moment, number, shortId} from '../format.js';
import {html} from '../lib/lit-html.js';
import {badge, table} from './parts.js';

/** @typedef {import('../types').Job} Job */

/** The attributes that a row needs. */
export const ROW_FIELDS =
    'Job_Name,euser,queue,job_state,Resource_List,resources_used,ctime,Exit_status,comment,parent';

/** @type {Record<string, [string, string]>} */
const STATES = {
    R: ['running', 'Running'],
    B: ['running', 'Begun'],
    E: ['running', 'Exiting'],
    Q: ['queued', 'Queued'],
    H: ['held', 'Held'],
    W: ['held', 'Deferred'],
    S: ['held', 'Suspended'],
};

/** @param {Job} job */
export const isFinished = (job) => !(job.job_state in STATES);

/** @param {Job} job */
export function stateBadge(job) {
    if (!isFinished(job)) {
        return badge(...STATES[job.job_state]);
    }
    if (job.deleted_by) {
        return badge('idle', 'Deleted');
    }
    return job.Exit_status === 0 ? badge('busy', 'Succeeded') : badge('down', 'Failed');
}

/** @param {string} id */
export const jobLink = (id) => html`<a href=${linkTo('jobs', shortId(id))}>${shortId(id)}</a>`;

/** @param {Job} job */
const walltime = (job) => [job.resources_used?.walltime, job.Resource_List.walltime]
    .flatMap((time) => (time ? [duration(amount(time))] : [])).join(' of ');

/** @param {Job[]} jobs @param {(job: Job) => number} depth in a tree */
export const jobTable = (jobs, depth = () => 0) => table(jobs, [
    ['Job', (job) => html`<span class="nested" .style=${`--depth: ${depth(job)}`}>${jobLink(job.id)}</span>`],
    ['Name', (job) => job.Job_Name, 'clipped'],
    ['State', stateBadge],
    ['User', (job) => job.euser, 'minor'],
    ['Queue', (job) => job.queue, 'minor'],
    ['CPUs', (job) => number(amount(job.Resource_List.ncpus)), 'number minor'],
    ['Walltime', walltime, 'number minor'],
    ['Submitted', (job) => moment(job.ctime), 'minor'],
    ['Comment', (job) => html`<span title=${job.comment ?? ''}>${job.comment}</span>`, 'rest muted minor'],
]);
