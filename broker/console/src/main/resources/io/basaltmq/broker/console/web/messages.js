import { get } from './api.js';
import { html } from './dom.js';
import * as format from './format.js';
import { card, empty, field, link, problem, search, title } from './parts.js';

export function messagesPage(view) {
  const { id, key, topic, timer, transaction } = view.query;
  const results = html('div', { class: 'stack' });
  const fields = [field(view, 'topic', 'Topic'), field(view, 'key', 'Key'), field(view, 'id', 'or message id')];

  const fill = (reply) => {
    results.append(card(null, empty('Searching…')));
    reply.then(
      (content) => results.replaceChildren(...content),
      (failure) => results.replaceChildren(problem(failure)),
    );
  };
  const pending = (kind, path, name) =>
    get(`${path}/${encodeURIComponent(name)}`).then((message) => [messageCard(message, `${kind} ${name}`)]);

  if (timer) {
    fill(pending('Pending timer', 'timers', timer));
  } else if (transaction) {
    fill(pending('Open transaction', 'transactions', transaction));
  } else if (id || key) {
    fill(get('messages', { id, key, topic }).then((found) => listOf(found, topic)));
  } else {
    results.append(card(null, empty('Give a topic with a key or a unique id, or an offset id alone.')));
  }
  return [title('Messages'), search(view, 'Find', fields), results];
}

function listOf({ messages }, topic) {
  if (!messages.length) {
    return [card(null, empty(topic ? 'No message matches.' : 'No message has this offset id. A unique id needs its topic.'))];
  }
  const cards = messages.map((message) => messageCard(message, message.topic));
  return cards.length > 1 ? [html('p', { class: 'quiet' }, `The newest ${cards.length} matches`), ...cards] : cards;
}

const facts = (pairs) => html('dl', {}, pairs.map(([name, value]) => [html('dt', {}, name), html('dd', {}, value)]));

function messageCard(message, heading) {
  const stored = facts([
    ['Offset id', link(html('code', {}, message.offsetId), 'messages', { id: message.offsetId })],
    ['Place', `queue ${message.queueId}, offset ${format.count(message.queueOffset)}`],
    ['Sent', `${format.time(message.bornAtMillis)}, from ${message.bornHost}`],
    ['Stored', format.time(message.storedAtMillis)],
    ['Retries', message.reconsumeTimes],
  ]);
  const properties = facts(Object.entries(message.properties).map(([name, value]) => [name, html('code', {}, value)]));
  return card(heading, html('div', { class: 'pair' }, stored, properties), bodyOf(message.body));
}

function bodyOf(body) {
  const data = Uint8Array.from(atob(body.base64), (letter) => letter.charCodeAt(0));
  const content = html('pre', { tabindex: 0 });
  const button = (label) => html('button', { click: () => choose(label) }, label);
  const buttons = (body.text == null ? ['Hex'] : ['Text', 'Hex']).map(button);

  function choose(label) {
    buttons.forEach((each) => (each.ariaPressed = each.textContent === label));
    content.className = label.toLowerCase();
    content.textContent = label === 'Hex' ? format.hexDump(data) : body.text;
  }

  const looksBinary = body.text == null || /[\0-\x08\x0e-\x1f]/.test(body.text);
  choose(looksBinary ? 'Hex' : 'Text');
  const about = [
    `${format.bytes(body.storedBytes)} stored`,
    body.compression && `${body.compression}, shown ${body.inflated ? 'inflated' : 'as stored'}`,
    body.truncated && `only the first ${format.bytes(data.length)} are shown`,
  ];
  const caption = html('span', {}, html('b', {}, 'Body '), html('span', { class: 'quiet' }, about.filter(Boolean).join(' · ')));
  return [html('div', { class: 'head' }, caption, html('span', { class: 'choice' }, buttons)), content];
}
