// Finds the plot in a report's table: periods along the bottom if it has any, and otherwise a bar for each name.
import {label} from '../format.js';

/** @typedef {import('../types').ReportRow} Row */

const MOST_SERIES = 8;
const MOST_BARS = 15;

/** @param {import('../types').ReportColumn} column */
export const isNumber = ({unit}) => !['text', 'date', 'time'].includes(unit);

/** @param {Row[]} rows @param {string[]} columns */
function groups(rows, columns) {
    /** @param {Row} row */
    const name = (row) => columns.map((column) => row[column] ?? '(none)').join(' · ');
    /** @type {Map<string, Row[]>} */
    const found = new Map(rows.map((row) => [name(row), []]));
    rows.forEach((row) => found.get(name(row))?.push(row));
    return found;
}

/** @param {Row[] | undefined} rows @param {string} column */
function sum(rows = [], column) {
    const values = rows.flatMap((row) => row[column] ?? []);
    return values.length ? values.map(Number).reduce((a, b) => a + b) : null;
}

/** @param {string[]} dates @param {string} per @returns those, and the periods between them that have no rows */
function unbroken(dates, per) {
    const all = new Set(dates.sort());
    const step = new Date(dates[dates.length - 1]);
    for (; step > new Date(dates[0]); step.setUTCDate(step.getUTCDate() - (per === 'week' ? 7 : 1))) {
        if (per !== 'month' || step.getUTCDate() === 1) {
            all.add(step.toISOString().slice(0, 10));
        }
    }
    return [...all].sort();
}

/**
 * @param {import('../types').Report} report
 * @param {import('../types').Drawing} drawing
 * @param {import('../types').ReportColumn} measure
 * @param {string} per the length of its periods
 * @returns {import('../types').Plot}
 */
export function plotOf({columns, rows}, {names, paired = [], whole = false}, {name: measure, unit}, per) {
    const period = columns.find((column) => column.unit === 'date')?.name;
    const texts = columns.filter((column) => column.unit === 'text').map(({name}) => name);
    const keys = names?.filter((name) => texts.includes(name)) ?? texts.filter((name, index) => index === 0 || (index === 1 && name === 'user'));
    const largest = [...groups(rows, keys)].sort(([, a], [, b]) => (sum(b, measure) ?? 0) - (sum(a, measure) ?? 0));
    if (!period) {
        const bars = largest.slice(0, MOST_BARS);
        const series = (paired.includes(measure) ? paired : [measure]).map((column) =>
            ({label: label(column), data: bars.map(([, some]) => sum(some, column))}));
        const unshown = largest.length - bars.length;
        return {labels: bars.map(([name]) => name), series, overTime: false, stacked: false, unit, unshown};
    }
    const labels = unbroken([...groups(rows, [period]).keys()], per);
    const lines = largest.slice(0, MOST_SERIES);
    const others = largest.slice(MOST_SERIES);
    if (whole && others.length) {
        lines.push(['Others', others.flatMap(([, some]) => some)]);
    }
    const series = lines.map(([name, some]) => {
        const byPeriod = groups(some, [period]);
        return {label: name || label(measure), data: labels.map((date) => sum(byPeriod.get(date), measure))};
    });
    return {labels, series, overTime: true, stacked: whole, unit, unshown: whole ? 0 : others.length};
}
