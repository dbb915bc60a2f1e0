// What the pages are made of. A page is given its `view`: its name, its query and a signal that
// aborts when the user leaves.

import { href, poll, Refusal } from './api.js';
import { html, show } from './dom.js';

const REFRESH_MILLIS = 3000;

export const link = (text, page, query) => html('a', { href: href(page, query) }, text);

export const quiet = (text) => html('span', { class: 'quiet' }, text);

export const badge = (text, tone) => html('span', { class: `badge ${tone}` }, text);

export const empty = (text) => html('p', { class: 'empty' }, text);

export const title = (text, ...beside) => html('div', { class: 'title' }, html('h1', {}, text), beside);

export const card = (heading, ...content) =>
  html('section', { class: 'card' }, heading && html('div', { class: 'head' }, html('h2', {}, heading)), content);

export const tile = (label, value, target) =>
  html(target ? 'a' : 'div', { class: 'tile', href: target }, label, html('strong', {}, value));

/** A column is its heading, what it shows of a row, and perhaps a class: "number" or "wide". */
export function table(rows, columns, whenEmpty) {
  if (!rows.length) {
    return empty(whenEmpty);
  }
  const headings = columns.map(([heading, , kind]) => html('th', { scope: 'col', class: kind }, heading));
  const cells = (row) => columns.map(([, cell, kind]) => html('td', { class: kind }, cell(row) ?? quiet('–')));
  return html(
    'div',
    { class: 'scroll' },
    html(
      'table',
      {},
      html('thead', {}, html('tr', {}, headings)),
      html('tbody', {}, rows.map((row) => html('tr', {}, cells(row)))),
    ),
  );
}

export function pager({ page, query }, nextPage, summary) {
  return (
    (query.page != null || nextPage != null) &&
    html(
      'div',
      { class: 'pager' },
      summary && html('span', {}, summary),
      query.page != null && link('First page', page, { ...query, page: null }),
      nextPage != null && link('Next page', page, { ...query, page: nextPage }),
    )
  );
}

/** A form that puts its fields into the address, where a reload or a colleague finds them. */
export function search({ page }, action, ...fields) {
  const submit = (event) => {
    event.preventDefault();
    const entries = [...new FormData(event.target)].map(([name, value]) => [name, value.trim()]);
    const before = location.hash;
    location.hash = href(page, Object.fromEntries(entries));
    if (location.hash === before) {
      dispatchEvent(new Event('hashchange'));
    }
  };
  return html('form', { role: 'search', submit }, fields, html('button', { name: 'go' }, action));
}

export const field = ({ query }, name, label) =>
  html('input', {
    type: 'search',
    name,
    value: query[name],
    placeholder: label,
    'aria-label': label,
    spellcheck: 'false',
    autocomplete: 'off',
  });

export const checkbox = ({ query }, name, label) =>
  html(
    'label',
    {},
    html('input', {
      type: 'checkbox',
      name,
      value: 'true',
      checked: query[name] === 'true' ? '' : null,
      change: (event) => event.target.form.requestSubmit(),
    }),
    label,
  );

export const problem = (failure) =>
  card(null, html('p', { class: 'empty bad' }, failure instanceof Refusal ? failure.message : 'The broker did not answer.'));

/** An element that shows what `load` gives, again and again. It stays while the broker is away. */
export function refreshed({ signal }, load, pauseMillis = REFRESH_MILLIS) {
  const holder = html('div', { class: 'stack' }, card(null, empty('Loading…')));
  let loaded = false;
  poll(pauseMillis, signal, async () => {
    try {
      show(holder, await load());
      loaded = true;
    } catch (failure) {
      if (failure instanceof Refusal || !loaded) {
        show(holder, problem(failure));
      }
    }
  });
  return holder;
}
