// Each report that the server offers, as a chart and a table, and the balances of budgets.
import {amended, linkTo} from '../address.js';
import {get, queryText, Refusal, request} from '../api.js';
import {count, day, label, measured} from '../format.js';
import {html, nothing} from '../lib/lit-html.js';
import {balancesCard} from '../views/balances.js';
import {chart} from '../views/chart.js';
import {card, empty, heading, table, tabs} from '../views/parts.js';
import {isNumber, plotOf} from '../views/plot.js';

const MOST_ROWS = 500;
const BUDGETS = 'budgets';

/** @param {string} name @param {string} expected by the server @param {string} value */
function field(name, expected, value) {
    /** @param {{target: HTMLInputElement}} event */
    const change = (event) => (location.hash = amended({[name]: event.target.value}));
    const choices = /^one of (.*)/.exec(expected)?.[1].split(', ');
    const type = ['from', 'to'].includes(name) ? 'date' : 'text';
    return html`
        <label>${label(name)} ${choices ? html`
            <select name=${name} @change=${change}>
                ${['', ...choices].map((choice) => html`<option value=${choice} .selected=${choice === value}>${choice || '–'}</option>`)}
            </select>` : html`<input name=${name} type=${type} title=${expected} .value=${value} @change=${change}>`}
        </label>`;
}

/** @param {string} kind @param {import('../types').Query} asked */
async function download(kind, asked) {
    const csv = await request(`reports/${kind}${queryText({...asked, format: 'csv'})}`, {});
    const href = URL.createObjectURL(await csv.blob());
    Object.assign(document.createElement('a'), {href, download: `${kind}.csv`}).click();
    URL.revokeObjectURL(href);
}

/** @param {import('../types').Report} report @param {string | undefined} chosen the column to draw */
async function findings(report, chosen) {
    const {rows, columns} = report;
    const dates = `${day(report.from)} to ${day(report.to - 1)}`;
    const numbers = columns.filter(isNumber);
    const measure = numbers.find(({name}) => name === chosen) ?? numbers[0];
    if (!rows.length) {
        return card(dates, empty('Nothing was recorded in this time.'));
    }
    const plot = plotOf(report, [measure.name], measure.unit === 'hours');
    return html`
        ${card(dates, html`<div class="chart">${await chart(plot)}</div>`,
            tabs(numbers.map(({name}) => ({text: label(name), link: amended({show: name}), chosen: name === measure.name}))))}
        ${card(count(rows.length, 'row'), table(rows.slice(0, MOST_ROWS), columns.map((column) =>
            [label(column.name), (row) => measured(row[column.name], column.unit), isNumber(column) ? 'number' : 'clipped'])),
            rows.length > MOST_ROWS ? html`<span class="muted">The first ${MOST_ROWS}; the CSV file has all</span>` : nothing)}`;
}

/** @param {import('../types').ReportOffer} offer @param {import('../types').Visit} visit */
async function reportView({kind, parameters}, {query, signal}) {
    const asked = Object.fromEntries(Object.keys(parameters).map((name) => [name, query[name] ?? '']));
    const found = await get(`reports/${kind}`, signal, asked).then((report) => findings(report, query.show), (error) => {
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
    const offer = visit.name === BUDGETS ? undefined : reports.find(({kind}) => kind === visit.name) ?? reports[0];
    const {from, to} = visit.query;
    const kinds = [...reports.map(({kind}) => kind), BUDGETS].map((kind) =>
        ({text: label(kind), link: linkTo('reports', kind, {from, to}), chosen: kind === (offer?.kind ?? BUDGETS)}));
    const content = html`
        ${heading('Reports', offer?.summary ?? 'What is left of the budgets that concern you', tabs(kinds))}
        ${offer ? await reportView(offer, visit) : balancesCard((await get('balances', visit.signal)).balances)}`;
    return {title: 'Reports', content, still: Boolean(offer)};
}
