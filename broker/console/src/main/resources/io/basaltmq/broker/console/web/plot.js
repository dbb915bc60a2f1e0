// Plots in SVG. Positions are percentages, so they follow the window without being drawn again.

import { html, show, svg } from './dom.js';
import * as format from './format.js';
import { KEPT_MILLIS, runs, watch } from './status.js';

const MINUTE = 60_000;
const percent = (share) => `${(share * 100).toFixed(2)}%`;

/** The least round number that is above the value and can be halved. */
function ceiling(value, base) {
  const unit = base ** Math.floor(Math.log(Math.max(1, value)) / Math.log(base));
  const steps = [2, 4, 6, 8, 10, 20, 40, 60, 80, 100, 200, 400, 600, 800, 1000, 1024];
  return unit * steps.find((step) => step * unit >= value);
}

/**
 * A card that plots the last minutes, and gives the values under the pointer, or else the newest.
 * Each of the series has a label, and a value that it takes from a sample and the one before.
 */
export function livePlot(signal, { title, series, inBytes = false }) {
  const legend = html('div', { class: 'legend' });
  const write = inBytes ? format.bytes : format.compact;
  const exact = inBytes ? format.bytes : (value) => format.count(Math.round(value));
  let samples = [];
  let pointedShare = null;

  const point = (event) => {
    const box = canvas.getBoundingClientRect();
    pointedShare = event.type === 'pointerleave' ? null : (event.clientX - box.left) / box.width;
    draw();
  };
  const canvas = svg('svg', { role: 'img', 'aria-label': title, pointermove: point, pointerleave: point });

  function draw() {
    const end = samples.at(-1)?.at ?? Date.now();
    const minutes = Math.ceil((end - (samples[0]?.at ?? end)) / MINUTE);
    const span = Math.min(KEPT_MILLIS, Math.max(1, minutes) * MINUTE);
    const lines = series.map(({ value }) => runs(samples, value));
    const top = ceiling(Math.max(0, ...lines.flat(2).map(([, value]) => value)), inBytes ? 1024 : 10);
    const x = (at) => 1 - (end - at) / span;
    const place = ([at, value]) => `${x(at).toFixed(4)},${(1 - value / top).toFixed(4)}`;
    const distance = ([at]) => Math.abs(x(at) - (pointedShare ?? 1));
    const read = lines.map((line) => line.flat().sort((a, b) => distance(a) - distance(b))[0]);
    const pointedAt = pointedShare == null ? null : read[0]?.[0];

    show(
      legend,
      pointedAt && html('span', {}, format.clock(pointedAt)),
      series.map(({ label }, at) =>
        html('span', {}, html('i', { class: `series${at}` }), `${label} `, html('b', {}, read[at] ? exact(read[at][1]) : '–'))),
    );
    show(
      canvas,
      [0, 0.5, 1].map((share) => [
        svg('line', { x1: 0, x2: '100%', y1: percent(1 - share), y2: percent(1 - share) }),
        svg('text', { x: -8, y: percent(1 - share), dy: 4, 'text-anchor': 'end' }, write(top * share)),
        svg(
          'text',
          { x: percent(share), y: '100%', dy: 20, 'text-anchor': ['start', 'middle', 'end'][share * 2] },
          format.clock(end - span * (1 - share)),
        ),
      ]),
      svg(
        'svg',
        { viewBox: '0 0 1 1', preserveAspectRatio: 'none' },
        lines.map((line, at) =>
          svg('g', { class: `series${at}` }, line.map((run) => {
            const trace = `M${place(run[0])} L${run.map(place).join(' ')}`;
            return [
              svg('path', { class: 'area', d: `${trace} V1 H${x(run[0][0]).toFixed(4)} Z` }),
              svg('path', { class: 'trace', d: trace }),
            ];
          }))),
      ),
      pointedAt && svg('line', { class: 'cursor', x1: percent(x(pointedAt)), x2: percent(x(pointedAt)), y1: 0, y2: '100%' }),
    );
  }

  watch(signal, (state) => {
    samples = state.samples;
    draw();
  });
  return html(
    'section',
    { class: 'card' },
    html('div', { class: 'head' }, html('h2', {}, title), legend),
    html('div', { class: 'plot' }, canvas),
  );
}

/** Each bar has a label, a value, the text above it, and whether it stands out. */
export function barPlot(bars) {
  const top = Math.max(1, ...bars.map(({ value }) => value));
  const width = 1 / bars.length;
  const spoken = bars.map(({ label, text }) => `${label}: ${text}`).join(', ');
  return html(
    'div',
    { class: 'plot bars' },
    svg(
      'svg',
      { role: 'img', 'aria-label': spoken },
      svg('line', { x1: 0, x2: '100%', y1: '100%', y2: '100%' }),
      bars.map(({ label, value, text, standsOut }, at) => {
        const height = value > 0 ? Math.max(0.01, value / top) : 0;
        const middle = { x: percent((at + 0.5) * width), 'text-anchor': 'middle' };
        return [
          svg('rect', {
            class: standsOut ? 'series1' : 'series0',
            x: percent((at + 0.15) * width),
            y: percent(1 - height),
            width: percent(0.7 * width),
            height: percent(height),
            rx: 2,
          }),
          svg('text', { ...middle, class: value > 0 ? 'count' : null, y: percent(1 - height), dy: -6 }, text),
          svg('text', { ...middle, y: '100%', dy: 20 }, label),
        ];
      }),
    ),
  );
}
