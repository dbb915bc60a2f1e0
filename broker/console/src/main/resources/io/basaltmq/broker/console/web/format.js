// Numbers and times, as people read them.

const whole = new Intl.NumberFormat('en');
const short = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
const rough = new Intl.NumberFormat('en', { maximumFractionDigits: 1 });

export const count = (value) => whole.format(value);

export const compact = (value) => short.format(value);

/** Exact for as long as it fits a tile. */
export const total = (value) => (value < 10_000_000 ? count(value) : compact(value));

export const rate = (value) => rough.format(value);

export function bytes(value) {
  const power = Math.min(5, Math.floor(Math.log2(Math.max(1, value)) / 10));
  return `${rough.format(value / 1024 ** power)} ${['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB'][power]}`;
}

/** In its two largest units, as in "2 h 5 min". */
export function duration(millis) {
  const seconds = Math.max(0, Math.round(millis / 1000));
  const parts = [
    [Math.floor(seconds / 86_400), 'd'],
    [Math.floor(seconds / 3600) % 24, 'h'],
    [Math.floor(seconds / 60) % 60, 'min'],
    [seconds % 60, 's'],
  ];
  const first = parts.findIndex(([amount]) => amount > 0);
  return first < 0
    ? '0 s'
    : parts.slice(first, first + 2).filter(([amount]) => amount > 0).map((part) => part.join(' ')).join(' ');
}

/** In the browser's zone. Swedish happens to write dates as ISO does. */
export const time = (millis) => new Date(millis).toLocaleString('sv-SE');

export const clock = (millis) => new Date(millis).toLocaleTimeString('sv-SE');

export function hexDump(data) {
  const lines = [];
  for (let at = 0; at < data.length; at += 16) {
    const row = [...data.subarray(at, at + 16)];
    const digits = row.map((byte) => byte.toString(16).padStart(2, '0')).join(' ');
    const letters = row.map((byte) => (byte >= 32 && byte < 127 ? String.fromCharCode(byte) : '.'));
    lines.push(`${at.toString(16).padStart(4, '0')}  ${digits.padEnd(47)}  ${letters.join('')}`);
  }
  return lines.join('\n');
}
