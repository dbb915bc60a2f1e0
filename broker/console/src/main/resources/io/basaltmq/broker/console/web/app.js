// Shows the page that the address names, inside a frame that tells how the broker is.

import { href } from './api.js';
import { show } from './dom.js';
import * as format from './format.js';
import { groupPage } from './group.js';
import { groupsPage } from './groups.js';
import { messagesPage } from './messages.js';
import { overviewPage } from './overview.js';
import { card, empty } from './parts.js';
import { watch } from './status.js';
import { timersPage } from './timers.js';
import { topicsPage } from './topics.js';
import { transactionsPage } from './transactions.js';

const PAGES = new Map([
  ['', overviewPage],
  ['topics', topicsPage],
  ['groups', (view) => (view.query.name ? groupPage(view) : groupsPage(view))],
  ['timers', timersPage],
  ['transactions', transactionsPage],
  ['messages', messagesPage],
]);

const main = document.querySelector('main');
let leaving = new AbortController();

function openPage() {
  leaving.abort();
  leaving = new AbortController();
  const [, page, parameters] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  const view = { page, query: Object.fromEntries(new URLSearchParams(parameters)), signal: leaving.signal };
  const focused = main.contains(document.activeElement) ? document.activeElement : null;

  main.replaceChildren(...(PAGES.get(page)?.(view) ?? [card(null, empty('There is no such page.'))]));
  for (const tab of document.querySelectorAll('nav a')) {
    tab.ariaCurrent = tab.getAttribute('href') === href(page) ? 'page' : null;
  }
  if (focused) {
    const same = focused.name && main.querySelector('form')?.elements.namedItem(focused.name);
    (same || main).focus({ preventScroll: true });
    if (same?.type === 'search') {
      same.setSelectionRange(same.value.length, same.value.length);
    }
  }
  scrollTo(0, 0);
}

function showFrame({ status, problem }) {
  const state = document.getElementById('state');
  const notice = document.getElementById('notice');
  document.body.classList.toggle('stale', problem != null);
  if (problem) {
    const since = status ? ` What you see is from ${format.clock(status.nowMillis)}.` : '';
    state.className = 'badge bad';
    show(state, problem.label);
    show(notice, `${problem.text}${since} Trying again…`);
  } else if (status) {
    const { reason } = status.readiness;
    document.title = `${status.name} · BasaltMQ`;
    show(document.getElementById('broker'), `${status.name} · ${status.cluster} · ${status.address}`);
    state.className = `badge ${reason ? 'bad' : 'good'}`;
    show(state, reason ? 'Not ready' : 'Ready');
    show(notice, reason && `Not ready: ${reason}.`);
  }
}

addEventListener('hashchange', openPage);
watch(undefined, showFrame);
openPage();
