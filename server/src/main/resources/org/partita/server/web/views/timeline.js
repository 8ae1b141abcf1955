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
    const offset = new Date(from * 1000).getTimezoneOffset() * 60;
    const first = Math.ceil((from + step / 3 - offset) / step) * step + offset;
    const times = Array.from({length: MOST_TICKS}, (_, index) => first + index * step);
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

/**
 * @param {{stay: import('../types').Stay, top: number, bottom: number}} rows
 * @param {number} lane a node's height in pixels
 * @param {(time: number) => number} x in percent
 */
function block({stay, top, bottom}, lane, x) {
    const height = (bottom - top) * lane;
    const [left, right] = [x(stay.start), x(stay.end ?? Infinity)];
    const id = stay.id && shortId(stay.id);
    return html`
        <a class="stay ${stay.kind.toLowerCase()}" title=${describe(stay)}
           href=${id && stay.kind !== 'RESERVATION' ? linkTo('jobs', id) : nothing}
           .style=${`top: ${top * lane}px; height: ${height}px; left: ${left}%; width: ${right - left}%`}>
            ${id && height >= TEXT_PIXELS ? html`<span><b>${id}</b> ${stay.name}</span>` : nothing}
        </a>`;
}

/** @param {Timeline} timeline */
export function timelineView(timeline) {
    const {at, until, nodes, unplaced, cut} = timeline;
    if (!nodes.length) {
        return empty('This scheduler has no nodes.');
    }
    const lane = Math.max(18, Math.min(88, Math.floor(480 / nodes.length)));
    /** @param {number} time */
    const x = (time) => (100 * (Math.min(Math.max(time, at), until) - at)) / (until - at);
    /** @param {number} time */
    const tick = (time) => html`
        <span class="tick" .style=${`left: ${x(time)}%`}>${clock(time) === '00:00' ? day(time) : clock(time)}</span>`;
    /** @param {boolean} named */
    const lanes = (named) => nodes.map((node) => html`
        <div class="lane ${node.in_service ? '' : 'out'}">${named ? node.name : nothing}</div>`);
    return html`
        <div class="body">
            <div class="scroll">
                <div class="timeline" .style=${`--lane: ${lane}px`}>
                    <div>${lanes(true)}</div>
                    <div class="plot">
                        <span class="tick">now</span>${ticks(at, until).map(tick)}
                        ${lanes(false)}
                        ${pack(timeline).map((rows) => block(rows, lane, x))}
                    </div>
                </div>
            </div>
            ${legend([['RUNNING'], ['TOP_JOB'], ['RESERVATION'], ['GUEST']])}
            ${unplaced ? html`<p class="muted">Not drawn, for lack of a start: ${count(unplaced, 'top job')}</p>` : ''}
            ${cut ? html`<p class="muted">There are more nodes or jobs than are drawn.</p>` : ''}
        </div>`;
}
