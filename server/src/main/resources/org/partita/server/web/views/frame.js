// What surrounds every page: the navigation, the user and the banners.
import {linkTo, redraw} from '../address.js';
import {request} from '../api.js';
import {moment} from '../format.js';
import {html} from '../lib/lit-html.js';
import {dropSession, session} from '../session.js';

const SECTIONS = {Overview: '', Jobs: 'jobs', Schedulers: 'schedulers', Reports: 'reports'};

/** @param {import('../session.js').Session} user */
async function signOut(user) {
    await request(`tokens/${user.id}`, {method: 'DELETE'}).catch(console.warn);
    dropSession();
    redraw();
}

/** @param {import('../session.js').Session} user */
function signedIn(user) {
    const here = location.hash.split(/[/?]/)[1] ?? '';
    return html`
        <nav>
            ${Object.entries(SECTIONS).map(([text, page]) => html`
                <a href=${linkTo(page)} aria-current=${page === here}>${text}</a>`)}
        </nav>
        <div class="user"><span>${user.user}</span><button @click=${() => signOut(user)}>Sign out</button></div>`;
}

/** @param {import('../types').Alert} alert */
const banner = ({severity, summary, since, remedy, cases}) => html`
    <details class="banner ${severity === 'CRITICAL' ? 'down' : 'queued'}">
        <summary><b>${summary}</b> <span class="muted">since ${moment(since)}</span></summary>
        <p>${remedy}</p>
        ${cases.map(({subject, detail}) => html`<p class="muted">${subject}: ${detail}</p>`)}
    </details>`;

/**
 * @param {unknown} content
 * @param {import('../types').Alert[]} alerts
 * @param {string} [outage] why the content is out of date
 */
export function frame(content, alerts, outage) {
    const user = session();
    return html`
        <header class="top">
            <a class="brand" href="#/"><img src="web/logo.svg" alt="">Partita</a>
            ${user ? signedIn(user) : html`<div class="user"><a href="#/sign-in">Sign in</a></div>`}
        </header>
        <main>
            ${outage && html`<p class="banner down" role="alert">${outage}. This page may be out of date.</p>`}
            ${alerts.map(banner)}
            ${content}
        </main>`;
}
