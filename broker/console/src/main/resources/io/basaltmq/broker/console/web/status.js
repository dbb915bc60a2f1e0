// The broker's status, once a second, and the last minutes of it, which outlive a reload.

import { get, poll, Refusal } from './api.js';

export const KEPT_MILLIS = 5 * 60_000;
const PERIOD_MILLIS = 1000;
const GAP_MILLIS = 15_000;
const STORAGE_KEY = 'basalt-samples-1';

const changes = new EventTarget();
const state = { status: null, problem: null, samples: restore() };

/** Tells the listener the state now and at each change, until the signal aborts. */
export function watch(signal, listener) {
  changes.addEventListener('change', () => listener(state), { signal });
  listener(state);
}

export const pending = (status, name) => status.stores.find((store) => store.name === name)?.pending ?? 0;

/** The broker's time, which the browser's may differ from. */
export const now = () => state.status?.nowMillis ?? Date.now();

/** Runs of [time, value], broken where the broker restarted or was not asked. */
export function runs(samples, valueOf) {
  const all = [[]];
  samples.slice(1).forEach((sample, at) => {
    const before = samples[at];
    const millis = sample.at - before.at;
    if (sample.startedAt === before.startedAt && millis > 0 && millis < GAP_MILLIS) {
      all.at(-1).push([sample.at, valueOf(sample, before)]);
    } else {
      all.push([]);
    }
  });
  return all.filter((run) => run.length);
}

export const perSecond = (total) => (sample, before) =>
  Math.max(0, ((sample[total] - before[total]) * 1000) / (sample.at - before.at));

function restore() {
  try {
    return JSON.parse(sessionStorage.getItem(STORAGE_KEY)) ?? [];
  } catch {
    return []; // Storage may be forbidden.
  }
}

function record(status) {
  const at = status.nowMillis;
  const { messagesIn, messagesOut, bytesIn, bytesOut } = status.totals;
  state.samples = state.samples.filter((old) => old.at < at && old.at >= at - KEPT_MILLIS);
  state.samples.push({
    at,
    startedAt: status.startedAtMillis,
    messagesIn,
    messagesOut,
    bytesIn,
    bytesOut,
    timers: pending(status, 'timers'),
    transactions: pending(status, 'transactions'),
  });
}

addEventListener('pagehide', () => sessionStorage.setItem(STORAGE_KEY, JSON.stringify(state.samples)));

poll(PERIOD_MILLIS, null, async () => {
  try {
    state.status = await get('status');
    state.problem = null;
    record(state.status);
  } catch (failure) {
    state.problem =
      failure instanceof Refusal
        ? { label: 'Not serving', text: `The broker is not serving (${failure.message}).` }
        : { label: 'Unreachable', text: 'The broker cannot be reached.' };
  }
  changes.dispatchEvent(new Event('change'));
});
