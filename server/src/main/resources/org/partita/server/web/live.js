// Says when to draw again.
import {request} from './api.js';
import {session} from './session.js';

const LEAST_REST_MILLIS = 700;
const POLL_MILLIS = 5000;
const LONGEST_SILENCE_MILLIS = 20_000;
const PLAN_MILLIS = 200;

/** @param {number} millis */
export const sleep = (millis) => new Promise((wake) => setTimeout(wake, millis));

/** @param {AbortSignal} signal @returns the event stream once it has begun, or nothing if it cannot be had */
async function listen(signal) {
    try {
        const stream = session() && (await request('events', {signal})).body?.getReader();
        await stream?.read();
        return stream;
    } catch {
        return null;
    }
}

/**
 * Opens the event stream, draws, and waits for the stream's next word, which is a change or its quarter-minute tick.
 * It then hangs up, so a cluster with thousands of changes a second costs no more than one with one.
 *
 * @param {() => Promise<void>} draw
 */
async function round(draw) {
    const over = new AbortController();
    const signedIn = new Promise((wake) => addEventListener('signed-in', wake, {signal: over.signal}));
    const stream = await Promise.race([listen(over.signal), sleep(POLL_MILLIS).then(() => null)]);
    const began = performance.now();
    await draw();
    await sleep(Math.min(LONGEST_SILENCE_MILLIS, Math.max(LEAST_REST_MILLIS, 3 * (performance.now() - began))));
    const word = stream?.read().catch(() => null) ?? sleep(POLL_MILLIS);
    await Promise.race([word, signedIn, sleep(LONGEST_SILENCE_MILLIS)]);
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
