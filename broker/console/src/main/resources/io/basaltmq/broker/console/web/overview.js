import { href } from './api.js';
import { html, show } from './dom.js';
import * as format from './format.js';
import { badge, card, table, tile } from './parts.js';
import { livePlot } from './plot.js';
import { pending, perSecond, watch } from './status.js';

const ENGINES = { rocksdb: 'RocksDB', file: 'Files' };

export function overviewPage({ signal }) {
  const tiles = html('div', { class: 'tiles' });
  const engines = html('div', { class: 'stack' });
  watch(signal, ({ status }) => {
    if (status) {
      show(tiles, tilesOf(status));
      show(engines, [enginesOf(status), replicationOf(status.replication)]);
    }
  });
  const rates = (title, total, inBytes) =>
    livePlot(signal, {
      title,
      inBytes,
      series: ['In', 'Out'].map((label) => ({ label, value: perSecond(total + label) })),
    });
  const plots = [rates('Messages a second', 'messages', false), rates('Bytes a second', 'bytes', true)];
  return [tiles, html('div', { class: 'pair' }, plots), engines];
}

const tilesOf = (status) => [
  tile('Messages in', format.total(status.totals.messagesIn), href('topics')),
  tile('Messages out', format.total(status.totals.messagesOut), href('groups')),
  tile('Pending timers', format.total(pending(status, 'timers')), href('timers')),
  tile('Open transactions', format.total(pending(status, 'transactions')), href('transactions')),
  tile('Commit log', format.bytes(status.logEnd - status.logStart)),
  tile('Up for', format.duration(status.nowMillis - status.startedAtMillis)),
];

const enginesOf = (status) =>
  card(
    'Engines',
    table(status.stores, [
      ['Store', (store) => store.name],
      ['Engine', (store) => ENGINES[store.engine] ?? store.engine],
      ['State', (store) => badge(store.state.toLowerCase().replace('_', ' '), store.state === 'RUNNING' ? 'good' : 'bad')],
      ['Switch', switchOf, 'wide'],
      ['Behind the log', (store) => format.bytes(Math.max(0, status.logEnd - store.checkpoint)), 'number'],
    ]),
  );

const placeOf = (failover) =>
  failover
    ? `, replica ${failover.replicaId} in epoch ${failover.epoch}${failover.hasController ? '' : ', with no controller'}`
    : '';

const replicationOf = ({ master, haConnectionInfo, haClientRuntimeInfo, failover }) =>
  master
    ? card(
        `Role: master${placeOf(failover)}`,
        table(
          haConnectionInfo,
          [
            ['Slave', (slave) => slave.addr, 'wide'],
            ['State', (slave) => (slave.inSync ? badge('in sync', 'good') : badge(failover ? 'not in sync' : 'far behind', 'bad'))],
            ['Behind the log', (slave) => format.bytes(slave.diff), 'number'],
          ],
          'No slave is connected.',
        ),
      )
    : card(
        `Role: slave${placeOf(failover)}`,
        table([haClientRuntimeInfo], [
          ['Master', (link) => link.masterAddr || 'None known', 'wide'],
          ['State', (link) => (link.activated ? badge('following', 'good') : badge('not following', 'bad'))],
        ]),
      );

function switchOf({ switchingTo, switchPercent, lastFailure }) {
  if (switchingTo) {
    const text = `To ${ENGINES[switchingTo] ?? switchingTo}, ${switchPercent}%`;
    return [text, html('progress', { max: 100, value: switchPercent, 'aria-label': text })];
  }
  return lastFailure && html('span', { class: 'bad' }, `Given up: ${lastFailure}`);
}
