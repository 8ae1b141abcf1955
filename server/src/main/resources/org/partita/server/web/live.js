// Says when to draw again.
import {request} from './api.js';
import {session} from './session.js';

const LEAST_REST_MILLIS = 700;
const POLL_MILLIS = 5000;
const PLAN_MILLIS = 200;

/** @param {number} millis */
const sleep = (millis) => new Promise((wake) => setTimeout(wake, millis));

/** @param {string} type @param {AbortSignal} signal */
const next = (type, signal) => new Promise((wake) => addEventListener(type, wake, {signal}));

/**
 * Opens the event stream, draws, and waits for the stream's next word, which is a change or its quarter-minute tick.
 * It then hangs up, so a cluster with thousands of changes a second costs no more than one with one.
 *
 * @param {() => Promise<void>} draw
 */
async function round(draw) {
    const over = new AbortController();
    const stream = session() && (await request('events', {signal: over.signal}).catch(() => null));
    const reader = stream?.body?.getReader();
    await reader?.read().catch(() => null);
    const began = performance.now();
    await draw();
    await sleep(Math.max(LEAST_REST_MILLIS, 3 * (performance.now() - began)));
    await Promise.race([reader?.read().catch(() => null) ?? sleep(POLL_MILLIS), next('signed-in', over.signal)]);
    over.abort();
    // A scheduler's plan follows a change by a moment, and is no event.
    await sleep(PLAN_MILLIS);
}

/** @param {() => Promise<void>} draw is not called while the tab is hidden */
export async function follow(draw) {
    for (;;) {
        await new Promise(requestAnimationFrame);
        await round(draw);
    }
}
