// Requests to the REST API.
import {dropSession, session} from './session.js';

/** What the server refused, in its own words. */
export class Refusal extends Error {
    /** @param {import('./types').Problem} problem */
    constructor(problem) {
        super(problem.hint ? `${problem.detail}: ${problem.hint}` : problem.detail);
        this.status = problem.status;
    }
}

/**
 * @param {string} path under /api/v1
 * @param {RequestInit} options
 */
export async function request(path, options) {
    const token = session()?.token;
    const headers = {...(token && {Authorization: `Bearer ${token}`}), ...options.headers};
    const response = await fetch(`api/v1/${path}`, {...options, headers, cache: 'no-store'});
    if (response.ok) {
        return response;
    }
    // A used link is refused with 401 too, which says nothing of the session.
    if (response.status === 401 && path !== 'sessions' && token === session()?.token) {
        dropSession();
    }
    throw new Refusal(await response.json());
}

/** @param {import('./types').Query} query whose empty values are left out */
export function queryText(query) {
    const given = Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
    return given.length ? `?${new URLSearchParams(given)}` : '';
}

/**
 * @param {string} path
 * @param {AbortSignal} signal
 * @param {import('./types').Query} query
 */
export async function get(path, signal, query = {}) {
    return (await request(path + queryText(query), {signal})).json();
}

/**
 * @param {string} path
 * @param {object} body
 */
export async function post(path, body) {
    return (await request(path, {method: 'POST', body: JSON.stringify(body)})).json();
}
