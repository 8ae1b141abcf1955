// One partition, with the map of its nodes.
import {linkTo} from '../address.js';
import {count, label, number, partitionName, percent} from '../format.js';
import {html, nothing} from '../lib/lit-html.js';
import {session} from '../session.js';
import {card, legend, meter} from './parts.js';

/** @param {import('../types').NodeSummary} node @param {boolean} named */
function cell(node, named) {
    const text = `${node.name}: ${label(node.state)}, ${node.cpus_used} of ${count(node.cpus, 'CPU')} in use`;
    return html`
        <a class="node ${node.state.toLowerCase()}" title=${text} aria-label=${text}
           href=${session() ? linkTo('jobs', '', {node: node.name}) : nothing}
           .style=${`--used: ${percent(node.cpus_used, node.cpus)}`}>
            ${named ? html`<span>${node.name}</span><small>${node.cpus_used}/${node.cpus}</small>` : nothing}
        </a>`;
}

/** @param {import('../types').PartitionSummary} partition @param {number} most nodes in any partition */
export function partitionCard(partition, most) {
    const {cpus, cpus_used: used, jobs, nodes} = partition;
    const states = Object.entries(partition.node_counts);
    const unshown = states.reduce((sum, [, some]) => sum + some, 0) - nodes.length;
    const scale = most <= 12 ? 'named' : most <= 200 ? 'plain' : 'dense';
    return card(partitionName(partition.name), html`
        <div class="body">
            <p class="spread">
                <span><b>${percent(used, cpus)}</b> <span class="muted">of ${count(cpus, 'CPU')} in use</span></span>
                <span class="muted">${number(jobs.running)} running · ${number(jobs.queued)} queued</span>
            </p>
            ${meter(cpus, {busy: used, free: cpus - used - partition.cpus_out, offline: partition.cpus_out})}
            <div class="nodes ${scale}">${nodes.map((node) => cell(node, scale === 'named'))}</div>
            ${unshown ? html`<p class="muted">${count(unshown, 'more node')} not drawn</p>` : nothing}
            ${legend(states.map(([state, some]) => [state, number(some)]))}
        </div>`,
        html`<span class="muted">${partition.scheduler ? `scheduler ${partition.scheduler}` : 'no scheduler'}</span>`);
}
