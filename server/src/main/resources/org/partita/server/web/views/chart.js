// Draws a plot with Chart.js, which is loaded when it is first needed.
import {measured} from '../format.js';

const COLOURS = ['#5b6cf0', '#22b07d', '#eda53a', '#b765e6', '#22aec4', '#ec6572', '#9bb83a', '#e583c0', '#8891a5'];
/** @type {Map<string, string>} the states of the machine report, coloured as on the node map */
const STATES = new Map([
    ['busy', '#5b6cf0'], ['reserved', '#eda53a'], ['idle', '#b9c0cf'], ['asleep', '#b765e6'], ['offline', '#6d778c'],
    ['down', '#ec6572'], ['held', '#22aec4'],
]);
const DARK = matchMedia('(prefers-color-scheme: dark)');

/** @type {Chart | undefined} */
let drawn;
let paint = () => {};
DARK.addEventListener('change', () => paint());

/** @param {import('../types').Plot} plot */
function configuration({labels, series, overTime, stacked, unit}) {
    const [color, line] = DARK.matches ? ['#98a1b5', '#282e3c'] : ['#616a7e', '#e3e6ed'];
    const names = {
        stacked,
        grid: {display: false},
        border: {color: line},
        ticks: {color, maxRotation: 0, autoSkip: overTime, autoSkipPadding: 16},
    };
    const values = {
        stacked,
        beginAtZero: true,
        // Shares that add up to a hair over 100% would otherwise stretch the axis.
        bounds: stacked && unit === 'percent' ? 'data' : 'ticks',
        grid: {color: line},
        border: {display: false},
        ticks: {color, callback: (/** @type {number} */ value) => measured(value, unit)},
    };
    const datasets = series.map((each, index) => {
        const colour = STATES.get(each.label) ?? COLOURS[index % COLOURS.length];
        return {...each, backgroundColor: colour, borderColor: colour, maxBarThickness: overTime ? 56 : 28};
    });
    /** @param {{dataset: {label: string}, raw: number}} point */
    const label = (point) => `${point.dataset.label}: ${measured(point.raw, unit)}`;
    return {
        type: overTime && !stacked ? 'line' : 'bar',
        data: {labels, datasets},
        options: {
            animation: false,
            maintainAspectRatio: false,
            indexAxis: overTime ? 'x' : 'y',
            interaction: {mode: 'index', axis: overTime ? 'x' : 'y', intersect: false},
            scales: overTime ? {x: names, y: values} : {x: values, y: names},
            plugins: {
                legend: {position: 'bottom', labels: {color, boxWidth: 10, boxHeight: 10}},
                tooltip: {callbacks: {label}, filter: (/** @type {{raw: ?number}} */ point) => point.raw !== null},
            },
        },
    };
}

/** @param {import('../types').Plot} plot which replaces the last one */
export async function chart(plot) {
    await import('../lib/chart.js');
    Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
    const canvas = Object.assign(document.createElement('canvas'), {role: 'img', ariaLabel: 'The table as a chart'});
    paint = () => {
        if (canvas.isConnected) {
            drawn?.destroy();
            drawn = new Chart(canvas, configuration(plot));
        }
    };
    // Chart.js measures its canvas, so it starts once that is on the page.
    const shown = new ResizeObserver(() => {
        shown.disconnect();
        paint();
    });
    shown.observe(canvas);
    return canvas;
}
