import { Button, Group, Skeleton, Stack, Text } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { hasStatus } from '../api/client';
import { Page } from './Page';
import { Panel } from './Panel';
import { Notice, ToneIcon } from './Tone';

interface LoadedProps<T> {
  query: UseQueryResult<T>;
  children: (data: T) => ReactNode;
}

/** Shows a query's data, or else that it is loading or why it failed. */
export function Loaded<T>({ query, children }: LoadedProps<T>) {
  if (query.data !== undefined) return children(query.data);
  if (query.error) return <LoadError error={query.error} retry={query.refetch} />;
  return <Loading />;
}

interface LoadedPageProps<T> extends LoadedProps<T> {
  title: string;
  back: { to: string; label: string };
}

/** `Loaded` for a page whose own title comes with its data. */
export function LoadedPage<T>({ query, title, back, children }: LoadedPageProps<T>) {
  if (query.data !== undefined) return children(query.data);
  return (
    <Page title={title} back={back}>
      <Loaded query={query}>{children}</Loaded>
    </Page>
  );
}

export function Loading({ rows = 3 }: { rows?: number }) {
  return (
    <Stack gap="xs" role="status" aria-label="Loading">
      {Array.from({ length: rows }, (_, row) => (
        <Skeleton key={row} h={44} opacity={0.5 - (0.4 * row) / rows} />
      ))}
    </Stack>
  );
}

export function LoadError({ error, retry }: { error: Error; retry: () => unknown }) {
  if (hasStatus(error, 404)) {
    return (
      <Notice tone="neutral" title="Not found">
        It may have been deleted, or the link may be mistyped.
      </Notice>
    );
  }
  const action = (
    <Button size="xs" variant="default" onClick={() => void retry()}>
      Try again
    </Button>
  );
  return (
    <Notice tone="bad" title="This could not be loaded" action={action}>
      {error.message}
    </Notice>
  );
}

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  actions?: ReactNode;
  children: ReactNode;
}

export function Empty({ icon, title, actions, children }: EmptyProps) {
  return (
    <Panel py={40}>
      <Stack align="center" gap={6} ta="center">
        <ToneIcon icon={icon} size={40} />
        <Text fw={600} mt={6}>
          {title}
        </Text>
        <Text c="dimmed" size="sm" maw={420}>
          {children}
        </Text>
        {actions && (
          <Group gap="xs" mt="sm" justify="center">
            {actions}
          </Group>
        )}
      </Stack>
    </Panel>
  );
}

/** The empty state of a section, where `Empty` would be too loud. */
export function Nothing({ children }: { children: ReactNode }) {
  return (
    <Panel py="sm" c="dimmed" fz="sm">
      {children}
    </Panel>
  );
}
