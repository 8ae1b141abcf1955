// The list of jobs. The server searches it and gives one page, so its length costs the browser nothing.
import {amended, replaceAddress} from '../address.js';
import {get} from '../api.js';
import {html, nothing} from '../lib/lit-html.js';
import {session} from '../session.js';
import {jobTable, ROW_FIELDS} from '../views/job-table.js';
import {empty, heading, tabs} from '../views/parts.js';

const JOBS_A_PAGE = 50;

/** @type {Record<string, import('../types').Query>} */
const VIEWS = {
    Current: {},
    Running: {state: 'RBES'},
    Queued: {state: 'Q'},
    Held: {state: 'HW'},
    Finished: {state: 'F', history: true},
    All: {history: true},
};

/** @param {import('../types').Query} changes after which the list starts from its first page */
const refiltered = (changes) => amended({...changes, cursor: ''});

/** @param {{target: HTMLInputElement}} event */
const typed = (event) => replaceAddress(refiltered({search: event.target.value}));

/** @param {Record<string, string>} query @param {string} view */
const filters = (query, view) => html`
    <header class="filters">
        <input type="search" placeholder="Search by id, name, user or queue" aria-label="Search"
               .value=${query.search ?? ''} @input=${typed}>
        ${['user', 'queue', 'node'].filter((name) => query[name]).map((name) => html`
            <a class="button chosen" title="Remove this filter" href=${refiltered({[name]: ''})}>
                ${name}: ${query[name]} ×
            </a>`)}
        ${query.user ? nothing : html`<a class="button" href=${refiltered({user: session()?.user})}>Only mine</a>`}
        ${query.node ? nothing : tabs(Object.keys(VIEWS).map((text) =>
            ({text, link: refiltered({view: text}), chosen: text === view})))}
    </header>`;

/** @type {import('../types').Page} */
export async function jobsPage({query, signal}) {
    const {view = 'Current', search, user, queue, node, cursor} = query;
    const scope = node ? {state: 'RSE', subjobs: true} : {...VIEWS[view], newest_first: true};
    const asked = {...scope, search: search?.trim(), user, queue, node, cursor};
    /** @type {import('../types').JobListing} */
    const {jobs, next_cursor: next} = await get('jobs', signal, {...asked, limit: JOBS_A_PAGE, fields: ROW_FIELDS});
    const content = html`
        ${heading('Jobs', node ? `Now on ${node}` : 'Newest first')}
        <section class="card">
            ${filters(query, view)}
            ${jobs.length ? jobTable(jobs) : empty('No job matches.')}
            ${cursor || next ? html`
                <footer>
                    <a class="button" href=${cursor ? refiltered({}) : nothing}>Newest</a>
                    <a class="button" href=${next ? amended({cursor: next}) : nothing}>Older</a>
                </footer>` : nothing}
        </section>`;
    return {title: 'Jobs', content};
}
