// One job: why it waits, what it has used, its relatives and its past.
import {linkTo} from '../address.js';
import {get} from '../api.js';
import {amount, duration, label, moment, percent, shortId, size} from '../format.js';
import {html, nothing} from '../lib/lit-html.js';
import {explanationCard} from '../views/explanation.js';
import {jobActions, refusalOf} from '../views/job-actions.js';
import {jobLink, jobTable, ROW_FIELDS, stateBadge} from '../views/job-table.js';
import {card, facts, heading, meter, table} from '../views/parts.js';

/** @typedef {import('../types').Job} Job */

const MOST_RELATIVES = 200;

/** @param {Record<string, unknown>} values */
const pairs = (values = {}) => Object.entries(values).map(([name, value]) => `${name}=${value}`).join(', ');

/** @param {string} name @param {number} used @param {number} asked @param {(value: number) => string} text */
const gauge = (name, used, asked, text) => html`
    <div>
        <p class="spread">
            <span>${name}</span>
            <span>
                ${text(used)} <span class="muted">${asked ? `of ${text(asked)} · ${percent(used, asked)}` : ''}</span>
            </span>
        </p>
        ${asked ? meter(asked, {busy: used}) : nothing}
    </div>`;

/** @param {Job} job */
function usage({resources_used: used, Resource_List: asked}) {
    return used && card('Usage', html`
        <div class="body">
            ${gauge('Walltime', amount(used.walltime), amount(asked.walltime), duration)}
            ${gauge('CPU time', amount(used.cput), amount(used.walltime) * amount(asked.ncpus), duration)}
            ${gauge('Memory', amount(used.mem), amount(asked.mem), size)}
        </div>`);
}

/** @param {Job} job @param {import('../types').Explanation} why */
const details = (job, {scheduler}) => card('Details', html`<div class="body">${facts([
    ['Owner', html`<a href=${linkTo('jobs', '', {user: job.euser})}>${job.Job_Owner}</a>`],
    ['Queue', job.queue],
    ['Scheduler', scheduler && html`<a href=${linkTo('schedulers', scheduler)}>${scheduler}</a>`],
    ['Account', job.Account_Name],
    ['Project', job.project === '_pbs_project_default' ? undefined : job.project],
    ['Parent', job.parent && jobLink(job.parent)],
    ['Array', job.array_id && jobLink(job.array_id)],
    ['Depends on', job.depend],
    ['Subjobs', job.array_state_count],
    ['Request', pairs(job.Resource_List)],
    ['Nodes', job.exec_host?.replaceAll('+', ' + ')],
    ['Its tree used', pairs(job.tree_used)],
    ['Exit status', job.Exit_status],
    ['Deleted by', job.deleted_by],
    ['Output', job.Output_Path],
])}</div>`);

/** @param {import('../types').JobTrace} trace */
const past = ({events}) => card('History', table(events.slice(-MOST_RELATIVES).reverse(), [
    ['Time', ({at}) => moment(at)],
    ['Event', ({action}) => label(action)],
    ['By', ({actor}) => actor, 'rest muted'],
]));

/** @param {string} title @param {Job[]} jobs parents first */
function relatives(title, jobs) {
    /** @type {Map<string, Job[]>} */
    const children = new Map(jobs.map(({id}) => [id, []]));
    const tops = jobs.filter((job) => !children.get(job.parent ?? '')?.push(job));
    /** @type {Map<Job, number>} */
    const depths = new Map();
    /** @param {Job} job @param {number} depth */
    const visit = (job, depth) => {
        depths.set(job, depth);
        children.get(job.id)?.sort((a, b) => parseInt(a.id) - parseInt(b.id)).forEach((each) => visit(each, depth + 1));
    };
    tops.forEach((job) => visit(job, 0));
    return card(title, jobTable([...depths.keys()], (job) => depths.get(job) ?? 0),
        jobs.length === MOST_RELATIVES ? html`<span class="muted">The first ${MOST_RELATIVES}</span>` : nothing);
}

/** @type {import('../types').Page} */
export async function jobPage({name, signal}) {
    const path = `jobs/${encodeURIComponent(name)}`;
    const some = {fields: ROW_FIELDS, limit: MOST_RELATIVES};
    /** @type {[Job, import('../types').Explanation, import('../types').JobTrace, import('../types').JobListing]} */
    const [job, why, trace, tree] = await Promise.all([
        get(path, signal),
        get(`${path}/why`, signal),
        get(`${path}/events`, signal),
        get(`${path}/tree`, signal, {...some, history: true}),
    ]);
    const content = html`
        ${heading(html`${job.Job_Name} ${stateBadge(job)}`, `Job ${job.id} · submitted ${moment(job.ctime)}`,
            jobActions(job))}
        ${refusalOf(job)}
        <div class="split">
            <div class="stack">${explanationCard(why)}${usage(job)}${past(trace)}</div>
            ${details(job, why)}
        </div>
        ${tree.jobs.length > 1 ? relatives('Tree', tree.jobs) : nothing}
        ${job.array ? relatives('Subjobs', (await get('jobs', signal, {...some, array: job.id})).jobs) : nothing}`;
    return {title: `Job ${shortId(job.id)}`, content};
}
