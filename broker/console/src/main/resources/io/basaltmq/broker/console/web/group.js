import { get } from './api.js';
import { html } from './dom.js';
import * as format from './format.js';
import { card, link, quiet, refreshed, table, tile, title } from './parts.js';

export function groupPage(view) {
  const { name } = view.query;
  return [
    title(name, link('All groups', 'groups')),
    refreshed(view, async () => detailOf(await get(`groups/${encodeURIComponent(name)}`))),
  ];
}

const detailOf = ({ group, members, queues, queuesLeftOut, problems }) => [
  html(
    'div',
    { class: 'tiles' },
    tile('Lag', format.total(group.lag)),
    tile('Pulled a second', format.rate(group.pulledPerSecond)),
    tile('Retries', format.total(group.retries)),
    tile('Dead letters', format.total(group.deadLetters)),
  ),
  problems.length > 0 &&
    card('What holds it up', html('ul', { class: 'problems' }, problems.map((text) => html('li', {}, text)))),
  card(
    'Queues',
    table(queues, QUEUE_COLUMNS, 'The group reads no queue yet.'),
    queuesLeftOut > 0 && html('p', { class: 'note' }, `${format.count(queuesLeftOut)} queues with less lag are left out.`),
  ),
  card('Consumers', table(members, MEMBER_COLUMNS, 'No consumer is connected.')),
];

const QUEUE_COLUMNS = [
  ['Topic', (queue) => queue.topic, 'wide'],
  ['Queue', (queue) => queue.queueId, 'number'],
  ['Lag', (queue) => format.count(queue.lag), 'number'],
  ['In flight', (queue) => format.count(queue.inFlight), 'number'],
  ['Committed', (queue) => (queue.committed == null ? null : format.count(queue.committed)), 'number'],
  ['End', (queue) => format.count(queue.maxOffset), 'number'],
  ['Held by', ({ holder, locked }) => holder && [holder, locked && quiet(' (locked)')], 'wide'],
  ['Oldest unconsumed', ({ oldest }) => oldest && link(`${format.duration(oldest.ageMillis)} old`, 'messages', { id: oldest.offsetId })],
];

const subscriptionsOf = (member) =>
  Object.entries(member.subscriptions).map(([topic, filter]) => html('div', {}, `${topic} `, html('code', { class: 'quiet' }, filter)));

const MEMBER_COLUMNS = [
  ['Client', (member) => [member.clientId, member.broadcasting && quiet(' (broadcasting)')], 'wide'],
  ['Address', (member) => member.address],
  ['Version', (member) => `${member.language} ${member.version}`],
  ['Subscriptions', subscriptionsOf, 'wide'],
];
