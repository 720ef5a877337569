import type { PackPreview } from '../api/system';
import type { Route, Schemas } from '../api/types';
type PackItem = Schemas['PackItem'];

/** What the user has decided for one source or subscription of a pack. */
export interface Choice {
  isIncluded: boolean;
  name: string;
  /** By the route's position. */
  logins: Record<number, { user: string; password: string }>;
}

export interface Choices {
  eventSources: Choice[];
  subscriptions: Choice[];
  email: string;
}

/** What a pack holds in place of an address's login, and of its author's e-mail address. */
const LOGIN_REMOVED = '${removed}@';
const EMAIL_REMOVED = '${email}';

/** What clashes is skipped until the user says otherwise. */
export function firstChoices(preview: PackPreview, takesSources: boolean): Choices {
  const { eventSources, subscriptions } = preview.pack;
  const choice = (item: PackItem, name: string, isPossible = true): Choice => ({
    isIncluded: isPossible && !item.clashes && item.problem === null,
    name,
    logins: Object.fromEntries(
      item.routesLackingLogin.map((at) => [at, { user: '', password: '' }]),
    ),
  });
  return {
    eventSources: preview.eventSources.map((item, index) => {
      const name = eventSources?.[index]?.name ?? '';
      const number = item.freeName?.split('-').at(-1);
      return choice(item, number ? `${name} (${number})` : name, takesSources);
    }),
    subscriptions: preview.subscriptions.map((item, index) =>
      choice(item, item.freeName ?? subscriptions?.[index]?.name ?? ''),
    ),
    email: '',
  };
}

export function chosenPack(preview: PackPreview, choices: Choices): Schemas['Pack'] {
  const email = choices.email.trim();
  const eventSources = (preview.pack.eventSources ?? []).flatMap((source, index) => {
    const [item, choice] = [preview.eventSources[index], choices.eventSources[index]];
    if (!item || !choice?.isIncluded) return [];
    const configuration = { ...source.configuration, ...(item.lacksEmail && email && { email }) };
    return { ...source, id: item.freeName ?? source.id, name: choice.name, configuration };
  });
  const subscriptions = (preview.pack.subscriptions ?? []).flatMap((subscription, index) => {
    const choice = choices.subscriptions[index];
    if (!choice?.isIncluded) return [];
    const routing = subscription.routing?.map((route, at) => withLogin(route, choice.logins[at]));
    return { ...subscription, name: choice.name, routing };
  });
  const pack = { eventSources, subscriptions };
  return email ? replaceInText(pack, EMAIL_REMOVED, email) : pack;
}

function withLogin(route: Route, login?: { user: string; password: string }): Route {
  if (!login || (!login.user && !login.password)) return route;
  const written = [login.user, login.password].map(encodeURIComponent).join(':');
  return replaceInText(route, LOGIN_REMOVED, `${written}@`);
}

function replaceInText<T>(value: T, mark: string, text: string): T {
  return JSON.parse(JSON.stringify(value), (_, inner: unknown) =>
    typeof inner === 'string' ? inner.split(mark).join(text) : inner,
  ) as T;
}
