import { Center, Code, Group, Loader, Stack, Text, Title } from '@mantine/core';
import { KeyRound, type LucideIcon, Power, RefreshCw, Unplug } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { type Outage, updateSession, useSession } from '../api/session';
import { getHealth, getInstance } from '../api/system';
import { ToneIcon } from '../components/Tone';

const launch = (
  <>
    from your applications, or run <Code>axiom</Code> in a terminal
  </>
);

const SCREENS: Record<
  Outage | 'signed-out',
  { icon: LucideIcon; title: string; advice: ReactNode }
> = {
  lost: {
    icon: Unplug,
    title: 'Axiom is not running',
    advice: <>Start it {launch}. It then catches up with Jira and GitHub.</>,
  },
  quit: {
    icon: Power,
    title: 'Axiom has quit',
    advice: <>You can close this tab. To start again, open Axiom {launch}.</>,
  },
  restarting: {
    icon: RefreshCw,
    title: 'Axiom is restarting',
    advice: <>This takes a moment. If it does not come back, start it {launch}.</>,
  },
  'signed-out': {
    icon: KeyRound,
    title: 'This browser is not signed in',
    advice: (
      <>
        Open Axiom again {launch}. That signs you in with a one-time link, which it also prints for
        use in another browser.
      </>
    ),
  },
};

export function Disconnected() {
  const { outage, token } = useSession();
  const { icon, title, advice } = SCREENS[outage ?? 'signed-out'];

  useEffect(() => {
    if (!outage && !token) return;
    // A server that was asked to stop still answers for a moment.
    const timer = setInterval(() => void tryAgain(outage), outage === 'quit' ? 3000 : 1500);
    return () => clearInterval(timer);
  }, [outage, token]);

  return (
    <Center component="main" mih="100dvh" p="lg">
      <Stack align="center" gap="xs" ta="center" maw={420} role="alert">
        <ToneIcon icon={icon} size={48} />
        <Title order={1} mt="xs">
          {title}
        </Title>
        <Text c="dimmed">{advice}</Text>
        <Group gap={8} mt="md" c="dimmed" fz="xs">
          <Loader size={12} color="gray" /> This page reconnects by itself.
        </Group>
      </Stack>
    </Center>
  );
}

async function tryAgain(outage: Outage | null): Promise<void> {
  try {
    // Another instance may have held the port for a while, so a refused token is tried again too.
    await (outage ? getHealth() : getInstance());
  } catch {
    return;
  }
  // After a restore, nothing that the page remembers is true any more.
  if (outage === 'restarting') location.reload();
  else updateSession({ outage: null, isRefused: false });
}
