// Uses up a sign-in link, or says how to get one.
import {linkTo, replaceAddress} from '../address.js';
import {Refusal, request} from '../api.js';
import {html} from '../lib/lit-html.js';
import {keepSession} from '../session.js';
import {notice} from '../views/parts.js';

export const signedOut = (title = 'Sign in') => ({
    title,
    content: notice(title, html`Run this on the cluster, and open the link that it prints.<kbd>partita web</kbd>`),
});

/** @type {import('../types').Page} */
export async function signInPage({name: code, query}) {
    if (!code) {
        return signedOut(query.spent ? 'That link has been used, or has expired' : undefined);
    }
    history.replaceState(null, '', linkTo('sign-in'));
    try {
        const headers = {'Partita-Sign-In': encodeURIComponent(code)};
        const granted = await request('sessions', {method: 'POST', headers});
        keepSession(await granted.json());
        dispatchEvent(new Event('signed-in'));
        replaceAddress(linkTo(''));
    } catch (error) {
        if (!(error instanceof Refusal && error.status === 401)) {
            throw error;
        }
        replaceAddress(linkTo('sign-in', '', {spent: true}));
    }
    return signedOut();
}
