// The cluster at a glance.
import {linkTo} from '../address.js';
import {get} from '../api.js';
import {clock, count, duration, label, number, partitionName, percent, soon} from '../format.js';
import {html} from '../lib/lit-html.js';
import {session} from '../session.js';
import {partitionCard} from '../views/partition.js';
import {badge, card, empty, figure, heading, table} from '../views/parts.js';

/** @typedef {import('../types').Overview} Overview */

/** @param {string} text @param {string} link which only those who are signed in can follow */
const linked = (text, link) => (session() ? html`<a href=${link}>${text}</a>` : text);

/** @param {Overview} overview */
function figures({partitions, jobs}) {
    /** @param {(partition: import('../types').PartitionSummary) => number | undefined} of */
    const sum = (of) => partitions.reduce((total, partition) => total + (of(partition) ?? 0), 0);
    const [cpus, used] = [sum((each) => each.cpus), sum((each) => each.cpus_used)];
    const nodes = sum((each) => Object.values(each.node_counts).reduce((a, b) => a + b, 0));
    const [down, offline] = [sum((each) => each.node_counts.DOWN), sum((each) => each.node_counts.OFFLINE)];
    return html`
        <div class="figures">
            ${figure('CPUs in use', percent(used, cpus), `${number(used)} of ${number(cpus)}`)}
            ${figure('Jobs running', number(jobs.running), `${number(jobs.suspended)} suspended`)}
            ${figure('Jobs queued', number(jobs.queued), `${number(jobs.held)} more held or deferred`)}
            ${figure('Nodes in service', `${number(nodes - down - offline)} / ${number(nodes)}`,
                `${number(down)} down · ${number(offline)} offline`)}
        </div>`;
}

/** @param {import('../types').Slot} slot @param {number} now */
function freeSlot({starts_at: at, why_none, cpus = 0, walltime = 0}, now) {
    return at === undefined ? html`<span class="muted">${why_none}</span>` : html`
        ${badge(at <= now ? 'running' : 'queued', soon(at, now))}
        <span class="muted minor">for ${count(cpus, 'CPU')} × ${duration(walltime)}</span>`;
}

/** @param {Overview} overview */
const queues = (overview) => card('Queues', table(overview.queues, [
    ['Queue', ({name}) => linked(name, linkTo('jobs', '', {queue: name}))],
    ['Partition', ({partition}) => partition && partitionName(partition), 'minor'],
    ['Running', ({jobs}) => number(jobs.running), 'number'],
    ['Queued', ({jobs}) => number(jobs.queued), 'number'],
    ['Next free slot', ({slot}) => freeSlot(slot, overview.at)],
]));

/** @param {Overview} overview */
const schedulers = (overview) => card('Schedulers', table(overview.schedulers, [
    ['Scheduler', ({name}) => linked(name, linkTo('schedulers', name))],
    ['State', ({state}) => badge(state.toLowerCase(), label(state))],
    ['Last pass', ({last_pass_micros: micros}) => micros && `${number(micros / 1000)} ms`, 'number'],
]));

/** @param {Overview} overview */
const loanCard = ({loans}) => card('Loans', !loans.length ? empty('No partition is borrowing nodes.') : table(loans, [
    ['Lender', ({lender}) => partitionName(lender)],
    ['Borrower', ({borrower}) => partitionName(borrower)],
    ['Jobs', ({jobs}) => number(jobs), 'number'],
    ['CPUs', ({cpus}) => number(cpus), 'number'],
]));

/** @type {import('../types').Page} */
export async function overviewPage({signal}) {
    /** @type {Overview} */
    const overview = await get('overview', signal);
    const most = Math.max(...overview.partitions.map(({nodes}) => nodes.length));
    const content = html`
        ${heading('Overview', `Server ${overview.server} · updated at ${clock(overview.at)}`)}
        ${figures(overview)}
        <div class="grid">${overview.partitions.map((partition) => partitionCard(partition, most))}</div>
        <div class="split">
            ${queues(overview)}
            <div class="stack">${schedulers(overview)}${loanCard(overview)}</div>
        </div>`;
    return {title: overview.server, content};
}
