import { clockTime, shortDate, startOfDay } from '../lib/format';

const withYear = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });

const isMidnight = (moment: number) => moment === startOfDay(moment);

function dayName(moment: number): string {
  const isThisYear = new Date(moment).getFullYear() === new Date().getFullYear();
  return isThisYear ? shortDate(moment) : withYear.format(moment);
}

export const startName = (moment: number) =>
  isMidnight(moment) ? dayName(moment) : `${dayName(moment)}, ${clockTime(moment)}`;

/** The end itself is outside a span, so one that ends at midnight ends on the day before. */
export const endName = (moment: number) =>
  isMidnight(moment) ? dayName(moment - 1) : startName(moment);

/** "3 Dec", "3 Dec to 9 Dec" or "3 Dec, 14:00 to 15:00". */
export function spanName(start: number, end: number): string {
  if (startOfDay(start) !== startOfDay(end - 1)) return `${startName(start)} to ${endName(end)}`;
  return isMidnight(start) && isMidnight(end)
    ? dayName(start)
    : `${dayName(start)}, ${clockTime(start)} to ${clockTime(end)}`;
}
