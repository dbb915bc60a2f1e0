import { get } from './api.js';
import { html } from './dom.js';
import * as format from './format.js';
import { card, empty, field, link, pager, quiet, refreshed, search, table, title } from './parts.js';
import { barPlot, livePlot } from './plot.js';
import { now } from './status.js';

/** Counting them takes the broker longer than any other question does. */
const DUE_REFRESH_MILLIS = 10_000;

export function timersPage(view) {
  const { topic, page } = view.query;
  const series = [{ label: 'Pending', value: (sample) => sample.timers }];
  return [
    title('Timers', search(view, 'Filter', field(view, 'topic', 'Topic'))),
    html(
      'div',
      { class: 'pair' },
      livePlot(view.signal, { title: 'Pending timers', series }),
      refreshed(view, async () => dueCard(await get('timers/due')), DUE_REFRESH_MILLIS),
    ),
    refreshed(view, async () => {
      const { timers, nextPage } = await get('timers', { topic, page });
      const none = topic || page ? 'No pending timer here matches.' : 'No timer is pending.';
      return card('Next to fire', table(timers, COLUMNS, none), pager(view, nextPage));
    }),
  ];
}

function dueCard({ spans, later, complete }) {
  const heading = 'Falling due';
  const bar = (label, value) => ({ label, value, text: format.compact(value), standsOut: label === 'now' });
  const bars = [...spans.map((span) => bar(labelOf(span.withinMillis), span.count)), bar('later', later)];
  if (bars.every(({ value }) => value === 0)) {
    return card(heading, empty('Nothing is due.'));
  }
  const cut = !complete && html('p', { class: 'note' }, 'There are too many timers to tell the later ones apart.');
  const head = html('div', { class: 'head' }, html('h2', {}, heading), quiet('Each bar starts where the last ends'));
  return card(null, head, barPlot(bars), cut);
}

const labelOf = (millis) => (millis === 0 ? 'now' : `≤${format.duration(millis).replace(/ (.).*/, '$1')}`);

function dueIn({ dueAtMillis }) {
  const millis = dueAtMillis - now();
  return millis > -1000 ? format.duration(millis) : html('span', { class: 'warm' }, `${format.duration(-millis)} ago`);
}

const COLUMNS = [
  ['Id', (timer) => link(html('code', {}, timer.id), 'messages', { timer: timer.id })],
  ['Topic', (timer) => timer.topic, 'wide'],
  ['Keys', (timer) => timer.keys || null, 'wide'],
  ['Due at', (timer) => format.time(timer.dueAtMillis)],
  ['Due in', dueIn, 'number'],
];
