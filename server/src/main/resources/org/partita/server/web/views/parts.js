// The pieces of which pages are made.
import {label} from '../format.js';
import {html} from '../lib/lit-html.js';

/** @param {unknown} title @param {unknown} body @param {unknown} [aside] */
export const card = (title, body, aside) => html`
    <section class="card"><header><h2>${title}</h2>${aside}</header>${body}</section>`;

/** @param {unknown} title @param {unknown} detail @param {unknown} [aside] */
export const heading = (title, detail, aside) => html`
    <header class="heading"><div><h1>${title}</h1><p class="muted">${detail}</p></div>${aside}</header>`;

/** @param {string} title @param {unknown} text */
export const notice = (title, text) => html`<section class="notice"><h1>${title}</h1><p>${text}</p></section>`;

/** @param {string} text */
export const empty = (text) => html`<p class="empty">${text}</p>`;

/** @param {string} tone a class that sets --tone @param {string} text */
export const badge = (tone, text) => html`<span class="badge ${tone}">${text}</span>`;

/** @param {string} name @param {string} value @param {unknown} detail */
export const figure = (name, value, detail) => html`
    <div class="card figure">
        <span class="muted">${name}</span><b>${value}</b><span class="muted">${detail}</span>
    </div>`;

/** @param {number} whole @param {Record<string, number>} parts by tone */
export const meter = (whole, parts) => html`
    <div class="meter" aria-hidden="true">
        ${Object.entries(parts).map(([tone, part]) => html`
            <i class=${tone} .style=${`width: ${whole ? (100 * part) / whole : 0}%`}></i>`)}
    </div>`;

/** @param {[string, string?][]} entries a state each, and what to add to its name */
export const legend = (entries) => html`
    <ul class="legend">
        ${entries.map(([state, more]) => html`<li class=${state.toLowerCase()}>${label(state)} <b>${more}</b></li>`)}
    </ul>`;

/** @param {[string, unknown][]} entries of which those without a value are left out */
export const facts = (entries) => html`
    <dl class="facts">
        ${entries.filter(([, value]) => value || value === 0).map(([name, value]) => html`
            <dt>${name}</dt><dd>${value}</dd>`)}
    </dl>`;

/** @param {{text: string, link: string, chosen: boolean}[]} choices */
export const tabs = (choices) => html`
    <nav class="tabs">
        ${choices.map(({text, link, chosen}) => html`<a href=${link} aria-current=${chosen}>${text}</a>`)}
    </nav>`;

/**
 * @template Row
 * @param {Row[]} rows
 * @param {import('../types').Column<Row>[]} columns
 */
export const table = (rows, columns) => html`
    <div class="scroll">
        <table>
            <thead><tr>${columns.map(([title, , style]) => html`<th class=${style ?? ''}>${title}</th>`)}</tr></thead>
            <tbody>
                ${rows.map((row) => html`
                    <tr>${columns.map(([, cell, style]) => html`<td class=${style ?? ''}>${cell(row)}</td>`)}</tr>`)}
            </tbody>
        </table>
    </div>`;
