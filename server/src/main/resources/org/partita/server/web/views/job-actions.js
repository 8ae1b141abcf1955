// The buttons that hold, release and delete a job. The server decides who may, and its refusal is shown.
import {redraw} from '../address.js';
import {post, Refusal} from '../api.js';
import {shortId} from '../format.js';
import {html, nothing} from '../lib/lit-html.js';
import {isFinished} from './job-table.js';

/** @typedef {import('../types').Job} Job */

let refused = {job: '', why: ''};

/** @param {string} action @param {Job} job */
async function act(action, job, options = {}) {
    try {
        const [problem] = (await post(`jobs/${action}`, {ids: [job.id], ...options})).errors;
        if (problem) {
            throw new Refusal(problem);
        }
        refused = {job: '', why: ''};
    } catch (error) {
        const cause = error instanceof Refusal ? error.message : 'The server does not answer';
        refused = {job: job.id, why: `Cannot ${action} it. ${cause}`};
    }
    redraw();
}

/** @param {Job} job */
export const refusalOf = (job) =>
    refused.job === job.id ? html`<p class="banner down" role="alert">${refused.why}</p>` : nothing;

/** @param {Job} job */
export function jobActions(job) {
    // The hold s also stands for dependencies, which a click should not cut.
    const holds = job.Hold_Types.replace(/[^uo]/g, '');
    return isFinished(job) ? nothing : html`
        <div class="actions">
            <button ?disabled=${holds.includes('u')} @click=${() => act('hold', job)}>Hold</button>
            <button ?disabled=${!holds} @click=${() => act('release', job, {hold_types: holds})}>Release</button>
            <button class="danger" popovertarget="confirm">Delete…</button>
            <div id="confirm" class="card" popover>
                <h2>Delete job ${shortId(job.id)}?</h2>
                <p>This ends ${job.Job_Name} and any jobs beneath it, and cannot be undone.</p>
                <div class="actions">
                    <button popovertarget="confirm">Keep it</button>
                    <button class="danger" popovertarget="confirm" @click=${() => act('delete', job)}>Delete it</button>
                </div>
            </div>
        </div>`;
}
