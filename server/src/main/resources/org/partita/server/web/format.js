// Numbers, times and ids as people read them.

const NUMBER = new Intl.NumberFormat(undefined, {maximumFractionDigits: 1});
const FINE = new Intl.NumberFormat(undefined, {maximumSignificantDigits: 3});
const CLOCK = new Intl.DateTimeFormat(undefined, {hour: '2-digit', minute: '2-digit', hourCycle: 'h23'});
const DAY = new Intl.DateTimeFormat(undefined, {month: 'short', day: 'numeric'});
/** @type {[string, number][]} */
const UNITS = [['d', 86400], ['h', 3600], ['min', 60], ['s', 1]];

/** @param {number} value */
export const number = (value) => NUMBER.format(value);

/** @param {number} value @param {string} noun */
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? '' : 's'}`;

/** @param {number} part @param {number} whole */
export const percent = (part, whole) => `${whole ? Math.round((100 * part) / whole) : 0}%`;

/** @param {number} seconds shown in their two largest units */
export function duration(seconds) {
    const first = UNITS.findIndex(([, size]) => seconds >= size);
    let left = seconds;
    const words = UNITS.slice(first, first + 2).flatMap(([unit, size]) => {
        const amount = Math.floor(left / size);
        left -= amount * size;
        return amount > 0 ? [`${amount} ${unit}`] : [];
    });
    return words.join(' ') || '0 s';
}

/** @param {number} time in seconds since 1970, as are all times */
export const clock = (time) => CLOCK.format(time * 1000);

/** @param {number} time */
export const day = (time) => DAY.format(time * 1000);

/** @param {number} time whose day is left out if it is today */
export function moment(time) {
    const today = new Date(time * 1000).toDateString() === new Date().toDateString();
    return today ? clock(time) : `${day(time)}, ${clock(time)}`;
}

/** @param {number} time @param {number} now by the server's clock */
export const soon = (time, now) => (time <= now ? 'now' : `in ${duration(time - now)}`);

/** @param {string} id without its server */
export const shortId = (id) => id.split('.')[0];

/** @param {string} name */
export const partitionName = (name) => (name === 'pbs-default' ? 'default' : name);

/** @param {string} word such as TOP_JOB or cpu_hours */
export const label = (word) =>
    word.toLowerCase().replaceAll('_', ' ').replace(/\b[cg]pu|^./g, (letters) => letters.toUpperCase());

/**
 * A count, a duration or a size, as PBS prints it, as a number.
 *
 * @param {unknown} value
 */
export function amount(value) {
    const text = String(value ?? 0);
    const [, digits, prefix] = /^(\d+)([kmgtp]?)b$/.exec(text) ?? [];
    return digits
        ? Number(digits) * 1024 ** ' kmgtp'.indexOf(prefix || ' ')
        : text.split(':').reduce((sum, part) => 60 * sum + Number(part), 0);
}

/** @param {number} bytes */
export function size(bytes) {
    const power = Math.min(5, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
    return `${number(bytes / 1024 ** power)} ${['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB'][power]}`;
}

/** @param {string | number | undefined} value @param {string} unit of a report's column */
export function measured(value, unit) {
    if (typeof value !== 'number') {
        return value ?? '';
    }
    if (unit === 'seconds' || unit === 'bytes') {
        return unit === 'seconds' ? duration(value) : size(value);
    }
    return (Math.abs(value) < 10 ? FINE : NUMBER).format(value) + (unit === 'percent' ? '%' : '');
}
