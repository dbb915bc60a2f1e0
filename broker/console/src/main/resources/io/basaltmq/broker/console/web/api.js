// Asks the broker, and names the console's own pages.

const PATIENCE_MILLIS = 10_000;

/** The broker answered, with a cause. Any other failure means that it cannot be reached. */
export class Refusal extends Error {}

function withQuery(path, query) {
  const given = Object.entries(query).filter(([, value]) => value != null && value !== '');
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

export async function get(path, query = {}) {
  const signal = AbortSignal.timeout(PATIENCE_MILLIS);
  const reply = await fetch(withQuery(`api/${path}`, query), { signal });
  const body = await reply.json();
  if (!reply.ok) {
    throw new Refusal(body.error);
  }
  return body;
}

export const href = (page, query = {}) => withQuery(`#/${page}`, query);

/** Runs the task now and after each pause, while the tab is in view, until the signal aborts. */
export async function poll(pauseMillis, signal, task) {
  while (!signal?.aborted) {
    await task();
    await new Promise((resume) => setTimeout(resume, pauseMillis));
    if (document.hidden) {
      await new Promise((resume) => document.addEventListener('visibilitychange', resume, { once: true }));
    }
  }
}
