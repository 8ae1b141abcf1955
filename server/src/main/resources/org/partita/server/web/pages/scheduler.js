// One scheduler: its timeline, its fairshare tree and its policy.
import {amended, linkTo, replaceAddress} from '../address.js';
import {get} from '../api.js';
import {duration, label, number, partitionName, percent} from '../format.js';
import {html, nothing} from '../lib/lit-html.js';
import {badge, card, empty, heading, meter, table, tabs} from '../views/parts.js';
import {timelineView} from '../views/timeline.js';

const HOURS = [1, 6, 24, 168];
const MOST_SHARES = 300;

/** @param {import('../types').ShareReport} report */
function fairshare({tree: [root, ...shares], fairshare_entity: entity, fairshare_usage_res: unit}) {
    const depths = new Map([[root.name, -1]]);
    shares.forEach(({name, parent = ''}) => depths.set(name, (depths.get(parent) ?? 0) + 1));
    const shown = shares.slice(0, MOST_SHARES);
    /** @param {string} tone @param {number} part @param {number} whole */
    const bar = (tone, part, whole) =>
        html`<div class="bar">${meter(whole, {[tone]: part})}${percent(part, whole)}</div>`;
    // Every entity has a usage of 1 to start with.
    const used = root.usage > shares.length ? root.usage : 0;
    return card('Fairshare', html`
        ${table(shown, [
            ['Entity', ({name}) => html`<span class="nested" .style=${`--depth: ${depths.get(name)}`}>${name}</span>`],
            ['Shares', (share) => number(share.shares), 'number minor'],
            ['Target', (share) => bar('offline', share.fairshare_perc, 1)],
            ['Usage', (share) => bar('busy', share.usage, used)],
            ['Factor', (share) => share.fairshare_factor.toFixed(2), 'number minor'],
        ])}
        ${shown.length < shares.length ? empty(`pbsfs lists all ${number(shares.length)}.`) : nothing}`,
        html`<span class="muted">${unit} by ${entity}</span>`);
}

/** @param {import('../types').PolicyReport} policy @param {boolean} whole */
function settings(policy, whole) {
    const shown = policy.settings
        .filter(({name, source}) => name !== 'resource_group' && (whole || source !== 'default'));
    return card('Policy', !shown.length ? empty('Every setting has its default.') : table(shown, [
        ['Setting', ({name}) => name],
        ['Value', ({value}) => html`<code>${value}</code>`, 'wrapped'],
        ['Set on', ({source}) => source, 'muted minor'],
    ]), tabs([
        {text: 'Changed', link: amended({policy: ''}), chosen: !whole},
        {text: 'All', link: amended({policy: 'all'}), chosen: whole},
    ]));
}

/** @param {import('../types').PolicyReport} policy @param {string[]} names of all schedulers */
function top({scheduler, scheduling, partitions, passes, no_passes}, names) {
    const state = !scheduling ? 'paused' : passes ? 'scheduling' : 'down';
    const summary = [
        partitions.length && `Serves ${partitions.map(partitionName).join(', ')}`,
        passes?.recent && `a pass takes ${number(passes.recent.micros.median / 1000)} ms`,
        no_passes,
    ];
    return heading(html`${scheduler} ${badge(state, label(state))}`, summary.filter(Boolean).join(' · '),
        tabs(names.map((text) => ({text, link: linkTo('schedulers', text), chosen: text === scheduler}))));
}

/** @type {import('../types').Page} */
export async function schedulerPage({name, query, signal}) {
    if (!name) {
        /** @type {import('../types').Overview} */
        const {partitions} = await get('overview', signal);
        replaceAddress(linkTo('schedulers', partitions.find(({nodes}) => nodes.length)?.scheduler ?? 'default'));
    }
    const path = `schedulers/${encodeURIComponent(name)}`;
    const hours = Number(query.hours ?? 24);
    const [all, policy, shares, timeline] = await Promise.all([
        get('schedulers', signal),
        get(`${path}/policy`, signal),
        get(`${path}/fairshare`, signal),
        get(`${path}/timeline`, signal, {hours}),
    ]);
    const spans = HOURS.map((each) =>
        ({text: duration(3600 * each), link: amended({hours: each}), chosen: each === hours}));
    const content = html`
        ${top(policy, all.schedulers.map((/** @type {{name: string}} */ each) => each.name))}
        ${policy.comment && html`<p class="banner queued">${policy.comment}</p>`}
        ${card('Timeline', timelineView(timeline), tabs(spans))}
        <div class="grid ragged">${fairshare(shares)}${settings(policy, query.policy === 'all')}</div>`;
    return {title: `Scheduler ${name}`, content};
}
