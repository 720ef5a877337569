import { Archive, Bell, type LucideIcon, Terminal, Webhook } from 'lucide-react';
import type { Route } from '../api/types';

export const ROUTE_KINDS: Record<Route['type'], { name: string; icon: LucideIcon; blank: Route }> =
  {
    notify: { name: 'Desktop notification', icon: Bell, blank: { type: 'notify' } },
    webhook: {
      name: 'Webhook',
      icon: Webhook,
      blank: { type: 'webhook', url: '', format: 'axiom' },
    },
    command: {
      name: 'Command',
      icon: Terminal,
      blank: { type: 'command', argv: [''], timeoutSeconds: 60, retry: false },
    },
    archive: {
      name: 'Archive file',
      icon: Archive,
      blank: { type: 'archive', path: 'events.jsonl' },
    },
  };

export const routeName = (type: string) =>
  Object.entries(ROUTE_KINDS).find(([kind]) => kind === type)?.[1].name ?? type;

export const routeNames = (routes: Route[]) =>
  routes.map(({ type }) => routeName(type)).join(', ') || 'No route';
