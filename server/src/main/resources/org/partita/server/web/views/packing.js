// Gives each stay of a timeline its rows, so that no two cover each other.

/** @typedef {import('../types').Stay} Stay */

const MOST_ROWS_A_NODE = 256;

/**
 * @param {import('../types').Timeline} timeline whose stays are in the order of their starts
 * @returns {{stay: Stay, top: number, bottom: number}[]} in which a node is 1 high
 */
export function pack({at, nodes, stays}) {
    const lanes = new Map(nodes.map(({name, cpus}, index) => {
        const freeFrom = Array(Math.max(1, Math.min(cpus, MOST_ROWS_A_NODE))).fill(-Infinity);
        return [name, {index, cpus: Math.max(1, cpus), freeFrom}];
    }));
    return stays.flatMap((stay) => {
        const rows = Object.entries(stay.cpus).flatMap(([node, cpus]) => {
            const lane = lanes.get(node);
            return lane ? take(lane, cpus, Math.max(stay.start, at), Math.max(stay.end ?? Infinity, at + 1)) : [];
        });
        /** @type {{stay: Stay, top: number, bottom: number}[]} */
        const blocks = [];
        for (const [top, bottom] of rows.sort(([a], [b]) => a - b)) {
            const last = blocks[blocks.length - 1];
            if (last?.bottom === top) {
                last.bottom = bottom;
            } else {
                blocks.push({stay, top, bottom});
            }
        }
        return blocks;
    });
}

/**
 * The first free rows; where too few are, as when a guest is to be evicted, those that are free soonest.
 *
 * @param {{index: number, cpus: number, freeFrom: number[]}} lane
 * @param {number} cpus
 * @param {number} start
 * @param {number} end
 */
function take({index, cpus: all, freeFrom}, cpus, start, end) {
    const rows = [...freeFrom.keys()]
        .sort((a, b) => Math.max(freeFrom[a], start) - Math.max(freeFrom[b], start) || a - b)
        .slice(0, Math.max(1, Math.round((cpus * freeFrom.length) / all)));
    rows.forEach((row) => (freeFrom[row] = Math.max(freeFrom[row], end)));
    return rows.map((row) => [index + row / freeFrom.length, index + (row + 1) / freeFrom.length]);
}
