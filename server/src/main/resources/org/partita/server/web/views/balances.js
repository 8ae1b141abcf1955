// What is left of each budget.
import {day, number} from '../format.js';
import {html} from '../lib/lit-html.js';
import {card, empty, meter, table} from './parts.js';

/** @param {import('../types').Balance[]} balances */
const rows = (balances) => table(balances, [
    ['Budget', ({budget}) => budget],
    ['Holder', ({holder}) => holder],
    ['Spent', ({allowance, used, held}) => meter(allowance, {busy: used, queued: held}), 'rest'],
    ['Left', ({left, allowance}) =>
        html`${number(left)} <span class="muted minor">of ${number(allowance)}</span>`, 'number'],
    ['Counted in', ({formula}) => html`<code>${formula}</code>`, 'minor'],
    ['Renewed', ({period_end: end}) => day(end), 'minor'],
]);

/** @param {import('../types').Balance[]} balances */
export const balancesCard = (balances) =>
    card('Balances', balances.length ? rows(balances) : empty('No budget concerns you.'),
        html`<ul class="legend"><li class="busy">Used</li><li class="queued">Held by running jobs</li></ul>`);
