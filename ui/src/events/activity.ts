import { HOUR, startOfDay } from '../lib/format';

const FIVE_MINUTES = HOUR / 12;
const MAX_BARS = 60;
/** The API takes no time outside these, and a program may date its event near either. */
const FIRST_MOMENT = Date.parse('0000-01-01T00:00:00Z');
const LAST_MOMENT = Date.parse('9999-12-30T22:00:00Z');

interface Unit {
  name: string;
  /** The start of the local unit that is `steps` after the one that holds `moment`. */
  start: (moment: number, steps: number) => number;
}

/** `new Date(50, 0)` would be in 1950. */
const startOfMonth = (year: number, month: number) => new Date(2000, 0).setFullYear(year, month);

const yearOf = (moment: number) => new Date(moment).getFullYear();

/** A zone's offset need not be whole hours, and an hour may come twice. */
function startOfClockUnit(length: number): Unit['start'] {
  return (moment, steps) => {
    const local = moment - new Date(moment).getTimezoneOffset() * 60_000;
    return moment - (((local % length) + length) % length) + steps * length;
  };
}

const years = (length: number): Unit => ({
  name: length === 1 ? 'year' : `${length} years`,
  start: (moment, steps) => startOfMonth((Math.floor(yearOf(moment) / length) + steps) * length, 0),
});

const LONGEST = years(200);
const UNITS: Unit[] = [
  { name: '5 minutes', start: startOfClockUnit(FIVE_MINUTES) },
  { name: 'hour', start: startOfClockUnit(HOUR) },
  { name: 'day', start: startOfDay },
  {
    name: 'week',
    start: (moment, steps) => startOfDay(moment, 7 * steps - ((new Date(moment).getDay() + 6) % 7)),
  },
  {
    name: 'month',
    start: (moment, steps) => startOfMonth(yearOf(moment), new Date(moment).getMonth() + steps),
  },
  years(1),
  years(10),
];

export interface Span {
  /** The time filter. No bar reaches beyond it. */
  since?: number;
  until?: number;
  /** Without it: the times that the bars must cover. */
  earliest: number;
  latest: number;
}

/** The edges of bars that cover the whole span, in the shortest unit of which few are needed. */
export function barEdges({ since, until, earliest, latest }: Span) {
  const wantedEnd = until ?? latest + 1;
  const start = since ?? Math.min(earliest, wantedEnd - 23 * HOUR);
  const end = Math.max(wantedEnd, start + 1);
  const unit = UNITS.find((unit) => unit.start(start, MAX_BARS) >= end) ?? LONGEST;
  const edges = [since ?? unit.start(start, 0)];
  for (let steps = 1; unit.start(start, steps) < end; steps++) edges.push(unit.start(start, steps));
  edges.push(until === undefined ? unit.start(start, edges.length) : end);
  const inRange = (edge: number) => Math.min(Math.max(edge, FIRST_MOMENT), LAST_MOMENT);
  return { unit: unit.name, edges: edges.map(inRange) };
}
