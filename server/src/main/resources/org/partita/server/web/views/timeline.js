// A scheduler's nodes against time.
import {linkTo} from '../address.js';
import {clock, count, day, label, moment, shortId} from '../format.js';
import {html, nothing} from '../lib/lit-html.js';
import {pack} from './packing.js';
import {empty, legend} from './parts.js';

/** @typedef {import('../types').Timeline} Timeline */

const HOUR = 3600;
const TICK_STEPS = [HOUR / 6, HOUR, 3 * HOUR, 12 * HOUR, 24 * HOUR, 96 * HOUR];
const MOST_TICKS = 8;
const TEXT_PIXELS = 15;

/** @param {number} from @param {number} until @returns round times in the browser's zone */
function ticks(from, until) {
    const step = TICK_STEPS.find((size) => (until - from) / size <= MOST_TICKS) ?? until - from;
    const times = [];
    for (let time = from + step / 3; time < until - step / 3; time = Math.max(time, times[times.length - 1]) + step / 2) {
        const offset = new Date(time * 1000).getTimezoneOffset() * 60;
        times.push(Math.ceil((time - offset) / step) * step + offset);
    }
    return times.filter((time) => time < until - step / 3);
}

/** @param {import('../types').Stay} stay */
function describe(stay) {
    const cpus = Object.values(stay.cpus).reduce((a, b) => a + b, 0);
    return [
        `${label(stay.kind)} ${stay.id ? [shortId(stay.id), stay.name, `(${stay.user})`].join(' ') : ''}`,
        `${count(cpus, 'CPU')}, from ${moment(stay.start)} ${stay.end ? `to ${moment(stay.end)}` : 'with no walltime'}`,
    ].join('\n');
}

/** @param {Timeline} timeline */
export function timelineView(timeline) {
    const {at, until, nodes} = timeline;
    if (!nodes.length) {
        return empty('This scheduler has no nodes.');
    }
    const lane = Math.max(18, Math.min(88, Math.floor(560 / nodes.length)));
    /** @param {number} time */
    const x = (time) => (100 * (Math.min(Math.max(time, at), until) - at)) / (until - at);
    const blocks = pack(timeline).map(({stay, top, bottom}) => html`
        <a class="stay ${stay.kind.toLowerCase()}" title=${describe(stay)}
           href=${stay.id && stay.kind !== 'RESERVATION' ? linkTo('jobs', shortId(stay.id)) : nothing}
           .style=${`inset: ${top * lane}px auto auto ${x(stay.start)}%; height: ${(bottom - top) * lane}px; width: ${x(stay.end ?? until) - x(stay.start)}%`}>
            ${stay.id && (bottom - top) * lane >= TEXT_PIXELS ? html`<span><b>${shortId(stay.id)}</b> ${stay.name}</span>` : nothing}
        </a>`);
    return html`
        <div class="body">
            <div class="scroll">
                <div class="timeline" .style=${`--lane: ${lane}px`}>
                    <div>${nodes.map((node) => html`<div class="lane ${node.in_service ? '' : 'out'}">${node.name}</div>`)}</div>
                    <div class="plot">
                        <span class="tick">now</span>
                        ${ticks(at, until).map((time) => html`
                            <span class="tick" .style=${`left: ${x(time)}%`}>${clock(time) === '00:00' ? day(time) : clock(time)}</span>`)}
                        ${nodes.map((node) => html`<div class="lane ${node.in_service ? '' : 'out'}"></div>`)}
                        ${blocks}
                    </div>
                </div>
            </div>
            ${legend([['RUNNING'], ['TOP_JOB'], ['RESERVATION'], ['GUEST']])}
            ${timeline.unplaced ? html`<p class="muted">Not drawn: ${count(timeline.unplaced, 'top job')} behind jobs that gave no walltime.</p>` : nothing}
            ${timeline.cut ? html`<p class="muted">Only the first ${count(nodes.length, 'node')} and ${count(timeline.stays.length, 'job')} are drawn.</p>` : nothing}
        </div>`;
}
