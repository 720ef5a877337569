import {
  Box,
  Group,
  Stack,
  Text,
  UnstyledButton,
  useComputedColorScheme,
  useMantineColorScheme,
} from '@mantine/core';
import { Activity, BookOpen, Keyboard, Moon, Plug, Power, Settings, Sun, Zap } from 'lucide-react';
import { NavLink, useNavigate } from 'react-router';
import { usePageKeys } from '../components/usePageKeys';
import { useQuit } from '../settings/useQuit';
import classes from './Shell.module.css';
import { showShortcuts, useShortcuts } from './shortcuts';

const PAGES = [
  { to: '/events', label: 'Events', icon: Activity },
  { to: '/subscriptions', label: 'Subscriptions', icon: Zap },
  { to: '/sources', label: 'Sources', icon: Plug },
  { to: '/catalogue', label: 'Catalogue', icon: BookOpen },
  { to: '/settings', label: 'Settings', icon: Settings },
];

export function Navigation({ onNavigate }: { onNavigate: () => void }) {
  const navigate = useNavigate();
  const { toggleColorScheme } = useMantineColorScheme();
  const isDark = useComputedColorScheme() === 'dark';
  const quit = useQuit();
  useShortcuts();
  usePageKeys(PAGES.map(({ to }, index) => [String(index + 1), () => void navigate(to)]));

  return (
    <Stack gap={2} h="100%">
      <Box visibleFrom="sm" px={8} pt={18} pb={16}>
        <Brand />
      </Box>
      {PAGES.map(({ to, label, icon: Icon }) => (
        <NavLink key={to} to={to} className={classes.link} onClick={onNavigate}>
          <Icon size={16} /> {label}
        </NavLink>
      ))}
      <UnstyledButton className={classes.link} mt="auto" onClick={toggleColorScheme}>
        {isDark ? <Sun size={16} /> : <Moon size={16} />} {isDark ? 'Light theme' : 'Dark theme'}
      </UnstyledButton>
      <UnstyledButton className={classes.link} visibleFrom="sm" onClick={showShortcuts}>
        <Keyboard size={16} /> Shortcuts
      </UnstyledButton>
      <UnstyledButton className={classes.link} onClick={quit}>
        <Power size={16} /> Quit
      </UnstyledButton>
    </Stack>
  );
}

export function Brand() {
  return (
    <Group gap={8}>
      <img src="/favicon.svg" alt="" width={22} height={22} />
      <Text fw={600} size="lg">
        Axiom
      </Text>
    </Group>
  );
}
