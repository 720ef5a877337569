import type { Schemas } from '../api/types';
import { NOTICE_SOURCE } from '../notices/notices';
import type { Filters } from './filters';

type Mix = Schemas['EventFacet'];

const same = (a: string, b: string) => a.toLowerCase() === b.toLowerCase();

/** The filters that the store keeps counts for, as it applies them. */
const TAKES = {
  source: (mix: Mix, id: string) => same(mix.eventSourceId, id),
  scope: (mix: Mix, scope: string) => same(mix.scope, scope),
  type: (mix: Mix, start: string) => same(mix.type.slice(0, start.length), start),
  validity: (mix: Mix, validity: string) => mix.invalid === (validity === 'invalid'),
};

export type Facet = keyof typeof TAKES;

const isFacet = (name: string): name is Facet => name in TAKES;

/** How many events the list has once that choice is made. Unknown while another kind of filter is on. */
export function countWith(mixes: Mix[], filters: Filters, facet: Facet, value: string) {
  const chosen = Object.entries({ ...filters, [facet]: value });
  if (!chosen.every(([name]) => isFacet(name))) return undefined;
  const showsNotices = chosen.some(([name]) => name === 'source' || name === 'type');
  return mixes
    .filter((mix) => showsNotices || mix.eventSourceId !== NOTICE_SOURCE)
    .filter((mix) => chosen.every(([name, value]) => isFacet(name) && TAKES[name](mix, value)))
    .reduce((sum, { count }) => sum + count, 0);
}
