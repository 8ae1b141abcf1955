// Finds the plot in a report's table: periods along the bottom if it has any, and otherwise a bar for each name.
import {label} from '../format.js';

/** @typedef {import('../types').ReportRow} Row */

const MOST_SERIES = 8;
const MOST_BARS = 15;

/** @param {import('../types').ReportColumn} column */
export const isNumber = ({unit}) => !['text', 'date', 'time'].includes(unit);

/** @param {Row[]} rows @param {string} column */
function groups(rows, column) {
    /** @type {Map<string, Row[]>} */
    const found = new Map(rows.map((row) => [String(row[column] ?? ''), []]));
    rows.forEach((row) => found.get(String(row[column] ?? ''))?.push(row));
    return [...found];
}

/** @param {Row[]} rows @param {string} column */
const sum = (rows, column) => rows.reduce((total, row) => total + Number(row[column] ?? 0), 0);

/**
 * @param {import('../types').Report} report
 * @param {string[]} measures columns of one unit
 * @param {boolean} stacked whether they, and their rows, add up to a whole
 * @returns {import('../types').Plot}
 */
export function plotOf({columns, rows}, measures, stacked) {
    const period = columns.find(({unit}) => unit === 'date')?.name;
    const key = columns.find(({unit}) => unit === 'text')?.name ?? '';
    const unit = columns.find(({name}) => name === measures[0])?.unit ?? '';
    const largest = groups(rows, key).sort(([, a], [, b]) => sum(b, measures[0]) - sum(a, measures[0]));
    const axis = period ? groups(rows, period) : largest.slice(0, MOST_BARS);
    const shape = {labels: axis.map(([name]) => name), overTime: Boolean(period), stacked, unit};
    if (!period || !key || measures.length > 1) {
        return {...shape, series: measures.map((name) => ({label: label(name), data: axis.map(([, some]) => sum(some, name))}))};
    }
    const named = largest.slice(0, MOST_SERIES).map(([name]) => name);
    /** @param {string} name @param {(key: string) => boolean} has */
    const series = (name, has) => ({
        label: name,
        data: axis.map(([, some]) => sum(some.filter((row) => has(String(row[key] ?? ''))), measures[0])),
    });
    const others = stacked && largest.length > named.length ? [series('Others', (name) => !named.includes(name))] : [];
    return {...shape, series: [...named.map((name) => series(name, (each) => each === name)), ...others]};
}
