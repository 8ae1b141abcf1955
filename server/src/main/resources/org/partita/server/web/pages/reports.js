// Each report that the server offers, as a chart and a table, and the balances of budgets.
import {amended, linkTo, replaceAddress} from '../address.js';
import {get, queryText, Refusal, request} from '../api.js';
import {count, day, label, measured} from '../format.js';
import {html, nothing} from '../lib/lit-html.js';
import {balancesCard} from '../views/balances.js';
import {chart} from '../views/chart.js';
import {card, empty, heading, table, tabs} from '../views/parts.js';
import {isNumber, plotOf} from '../views/plot.js';

const MOST_ROWS = 500;
const BUDGETS = 'budgets';

/** @type {Record<string, import('../types').Drawing | undefined>} */
const DRAWINGS = {
    usage: {query: {by: 'user', per: 'day'}, whole: true},
    machine: {query: {per: 'day', show: 'share'}, names: ['partition', 'state'], whole: true},
    jobs: {query: {by: 'queue', show: 'mean_wait'}},
    fairshare: {query: {show: 'delivered'}, names: ['scheduler', 'entity'], paired: ['target', 'delivered']},
};

/** @param {string} name @param {string} expected by the server @param {string} value */
function field(name, expected, value) {
    /** @param {{target: HTMLInputElement}} event */
    const change = (event) => (location.hash = amended({[name]: event.target.value}));
    const choices = /^one of (.*)/.exec(expected)?.[1].split(', ') ?? (name === 'by' && [expected]);
    const type = !expected.startsWith('a date') ? 'text' : name === 'at' ? 'datetime-local' : 'date';
    const control = choices ? html`
        <select @change=${change}>
            ${['', ...choices].map((choice) => html`<option .selected=${choice === value}>${choice}</option>`)}
        </select>` : html`<input type=${type} title=${expected} size="9" .value=${value} @change=${change}>`;
    return html`<label>${label(name)} ${control}</label>`;
}

/** @param {string} kind @param {import('../types').Query} asked */
async function download(kind, asked) {
    const csv = await request(`reports/${kind}${queryText({...asked, format: 'csv'})}`, {});
    const href = URL.createObjectURL(await csv.blob());
    Object.assign(document.createElement('a'), {href, download: `${kind}.csv`}).click();
    URL.revokeObjectURL(href);
}

/** @param {import('../types').Report} report */
function rowsCard({rows, columns}) {
    /** @type {import('../types').Column<import('../types').ReportRow>[]} */
    const cells = columns.map(({name, unit}) =>
        [label(name), (row) => measured(row[name], unit), isNumber({name, unit}) ? 'number' : 'clipped']);
    return card(count(rows.length, 'row'), table(rows.slice(0, MOST_ROWS), cells),
        rows.length > MOST_ROWS ? html`<span class="muted">The first ${MOST_ROWS}; the CSV has all</span>` : nothing);
}

/** @param {import('../types').Report} report @param {Record<string, string>} query */
async function findings(report, {show, per}) {
    const dates = `${day(report.from)} to ${day(Math.max(report.from, report.to - 1))}`;
    if (!report.rows.length) {
        return card(dates, empty('Nothing was recorded in this time.'));
    }
    const numbers = report.columns.filter(isNumber);
    const measure = numbers.find(({name}) => name === show) ?? numbers[0];
    const plot = plotOf(report, DRAWINGS[report.kind] ?? {}, measure, per);
    const choices = numbers.map(({name}) =>
        ({text: label(name), link: amended({show: name}), chosen: name === measure.name}));
    const body = html`
        <div class="chart">${await chart(plot)}</div>
        ${plot.unshown ? empty(`Only the largest are drawn. The table has ${plot.unshown} more.`) : nothing}`;
    return html`${card(dates, body, tabs(choices))}${rowsCard(report)}`;
}

/** @param {import('../types').ReportOffer} offer @param {import('../types').Visit} visit */
async function reportView({kind, parameters}, {query, signal}) {
    const asked = Object.fromEntries(Object.keys(parameters).map((name) => [name, query[name] ?? '']));
    const found = await get(`reports/${kind}`, signal, asked).then((report) => findings(report, query), (error) => {
        if (error instanceof Refusal && error.status === 400) {
            return html`<p class="banner down" role="alert">${error.message}</p>`;
        }
        throw error;
    });
    return html`
        <div class="filters">
            ${Object.entries(parameters).map(([name, expected]) => field(name, expected, asked[name]))}
            <button @click=${() => download(kind, asked)}>Download CSV</button>
        </div>
        ${found}`;
}

/** @type {import('../types').Page} */
export async function reportsPage(visit) {
    /** @type {{reports: import('../types').ReportOffer[]}} */
    const {reports} = await get('reports', visit.signal);
    const {from, to} = visit.query;
    /** @param {string} kind */
    const link = (kind) => linkTo('reports', kind, {...DRAWINGS[kind]?.query, from, to});
    const kinds = [...reports.map(({kind}) => kind), BUDGETS];
    if (!kinds.includes(visit.name)) {
        replaceAddress(link(kinds[0]));
    }
    const offer = reports.find(({kind}) => kind === visit.name);
    const content = html`
        ${heading('Reports', offer?.summary ?? 'What is left of the budgets that concern you',
            tabs(kinds.map((kind) => ({text: label(kind), link: link(kind), chosen: kind === visit.name}))))}
        ${offer ? await reportView(offer, visit) : balancesCard((await get('balances', visit.signal)).balances)}`;
    return {title: 'Reports', content, still: Boolean(offer)};
}
