import { get } from './api.js';
import { html } from './dom.js';
import * as format from './format.js';
import { card, checkbox, field, link, pager, refreshed, search, table, title } from './parts.js';

export function groupsPage(view) {
  const { contains, system, page } = view.query;
  const filters = [field(view, 'contains', 'Name contains'), checkbox(view, 'system', 'System groups')];
  return [
    title('Consumer groups', search(view, 'Filter', filters)),
    refreshed(view, async () => {
      const { groups, nextPage, matching } = await get('groups', { contains, system, page });
      const none = contains || page ? 'No group matches.' : 'There is no group yet. Try: bin/basalt consume -g billing Orders';
      return card(null, table(groups, COLUMNS, none), pager(view, nextPage, `${format.count(matching)} groups`));
    }),
  ];
}

const toned = (count, tone) => html('span', { class: tone || null }, format.count(count));

const COLUMNS = [
  ['Group', (group) => link(group.name, 'groups', { name: group.name }), 'wide'],
  ['Consumers', (group) => toned(group.members, group.lag > 0 && group.members === 0 && 'warm'), 'number'],
  ['Lag', (group) => format.count(group.lag), 'number'],
  ['Pulled a second', (group) => format.rate(group.pulledPerSecond), 'number'],
  ['Retries', (group) => toned(group.retries, group.retries > 0 && 'warm'), 'number'],
  ['Dead letters', (group) => toned(group.deadLetters, group.deadLetters > 0 && 'bad'), 'number'],
];
