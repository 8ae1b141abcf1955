// The token of the signed-in user. Unlike a cookie, local storage is kept apart by port, and is never sent unasked.

/** @typedef {{id: string, user: string, token: string}} Session */

const KEY = 'partita.session';

/** @returns {Session | null} */
export const session = () => JSON.parse(localStorage.getItem(KEY) ?? 'null');

/** @param {Session} granted */
export const keepSession = (granted) => localStorage.setItem(KEY, JSON.stringify(granted));

export const dropSession = () => localStorage.removeItem(KEY);
