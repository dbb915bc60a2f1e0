import { get } from './api.js';
import * as format from './format.js';
import { card, checkbox, field, link, pager, refreshed, search, table, title } from './parts.js';

export function topicsPage(view) {
  const { contains, system, page } = view.query;
  const filters = [field(view, 'contains', 'Name contains'), checkbox(view, 'system', 'System topics')];
  return [
    title('Topics', search(view, 'Filter', filters)),
    refreshed(view, async () => {
      const { topics, nextPage, matching } = await get('topics', { contains, system, page });
      const none = contains || page ? 'No topic matches.' : 'There is no topic yet. Try: bin/basalt send Orders hello';
      return card(null, table(topics, COLUMNS, none), pager(view, nextPage, `${format.count(matching)} topics`));
    }),
  ];
}

const READ = 4;
const WRITE = 2;

const access = ({ permission }) =>
  [permission & READ && 'read', permission & WRITE && 'write'].filter(Boolean).join(', ') || 'none';

const queues = ({ readQueues, writeQueues }) =>
  readQueues === writeQueues ? readQueues : `${readQueues} read, ${writeQueues} write`;

const linked = (count, page, topic) => (count ? link(format.count(count), page, { topic }) : 0);

const COLUMNS = [
  ['Topic', (topic) => link(topic.name, 'messages', { topic: topic.name }), 'wide'],
  ['Access', access],
  ['Queues', queues, 'number'],
  ['Messages', (topic) => format.count(topic.messages), 'number'],
  ['Sent a second', (topic) => format.rate(topic.sentPerSecond), 'number'],
  ['Groups', (topic) => format.count(topic.groups), 'number'],
  ['Timers', (topic) => linked(topic.pendingTimers, 'timers', topic.name), 'number'],
  ['Transactions', (topic) => linked(topic.openTransactions, 'transactions', topic.name), 'number'],
];
