import { Group, Kbd, Stack, Text } from '@mantine/core';
import { modals } from '@mantine/modals';
import { usePageKeys } from '../components/usePageKeys';

const SHORTCUTS = [
  ['Go to a page in the sidebar', ['1', '2', '3', '4', '5']],
  ['Search', ['/']],
  ['Next or previous row', ['J', 'K']],
  ['Open the row', ['Enter']],
  ['Show new events', ['N']],
  ['Open an event’s item at its source', ['O']],
  ['Save a subscription', ['Ctrl or ⌘', 'S']],
  ['This list', ['?']],
] as const;

export function useShortcuts(): void {
  const search = () => document.querySelector<HTMLElement>('input[type="search"]')?.focus();
  usePageKeys([
    ['j', () => moveFocus(1)],
    ['k', () => moveFocus(-1)],
    // Keyboard layouts differ on whether these need Shift.
    ['/', search],
    ['shift+/', search],
    ['?', showShortcuts],
    ['shift+?', showShortcuts],
  ]);
}

function moveFocus(step: number): void {
  const links = [...document.querySelectorAll<HTMLElement>('[data-row-link]')];
  const current = links.findIndex((link) => link === document.activeElement);
  const next =
    current < 0
      ? links.find((link) => link.getBoundingClientRect().top > 0)
      : links[current + step];
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: 'nearest' });
}

export function showShortcuts(): void {
  modals.open({
    title: 'Keyboard shortcuts',
    children: (
      <Stack gap="xs">
        {SHORTCUTS.map(([action, keys]) => (
          <Group key={action} gap={4}>
            <Text size="sm" flex={1}>
              {action}
            </Text>
            {keys.map((key) => (
              <Kbd key={key}>{key}</Kbd>
            ))}
          </Group>
        ))}
      </Stack>
    ),
  });
}
