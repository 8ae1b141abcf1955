// The address after the #, which holds all that a page shows: #/PAGE/NAME?QUERY.
import {queryText} from './api.js';

export function address() {
    const url = new URL(`dashboard:${location.hash.slice(1)}`);
    const [, page = '', name = ''] = url.pathname.split('/');
    return {page, name: decodeURIComponent(name), query: Object.fromEntries(url.searchParams)};
}

/**
 * @param {string} page
 * @param {import('./types').Query} query
 */
export function linkTo(page, name = '', query = {}) {
    return `#/${page}${name && `/${encodeURIComponent(name)}`}${queryText(query)}`;
}

/** @param {import('./types').Query} changes to this page's query */
export function amended(changes) {
    const {page, name, query} = address();
    return linkTo(page, name, {...query, ...changes});
}

/** Draws the page again. */
export const redraw = () => dispatchEvent(new Event('hashchange'));

/** @param {string} link which takes the place of this page in the browser's history */
export function replaceAddress(link) {
    history.replaceState(null, '', link);
    redraw();
}
