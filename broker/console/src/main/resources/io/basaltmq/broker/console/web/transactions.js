import { get } from './api.js';
import { html } from './dom.js';
import * as format from './format.js';
import { card, field, link, pager, refreshed, search, table, title } from './parts.js';
import { livePlot } from './plot.js';

export function transactionsPage(view) {
  const { topic, group, page } = view.query;
  const filters = [field(view, 'topic', 'Topic'), field(view, 'group', 'Producer group')];
  const series = [{ label: 'Open', value: (sample) => sample.transactions }];
  return [
    title('Transactions', search(view, 'Filter', filters)),
    livePlot(view.signal, { title: 'Open transactions', series }),
    refreshed(view, async () => {
      const { transactions, nextPage } = await get('transactions', { topic, group, page });
      const none = topic || group || page ? 'No open transaction here matches.' : 'No transaction is open.';
      return card('Oldest first', table(transactions, COLUMNS, none), pager(view, nextPage));
    }),
  ];
}

const COLUMNS = [
  ['Id', (open) => link(html('code', {}, open.id), 'messages', { transaction: open.id })],
  ['Topic', (open) => open.topic, 'wide'],
  ['Producer group', (open) => open.group, 'wide'],
  ['Keys', (open) => open.keys || null, 'wide'],
  ['Open for', (open) => format.duration(open.ageMillis), 'number'],
  ['Checks', (open) => format.count(open.checks), 'number'],
];
