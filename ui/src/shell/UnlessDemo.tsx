import { Button, Code } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { FlaskConical } from 'lucide-react';
import { Outlet } from 'react-router';
import { instanceQuery } from '../api/system';
import { Page } from '../components/Page';
import { Empty } from '../components/States';
import { useQuit } from '../settings/useQuit';

/** Around the pages that connect a source, so that nobody types a token that would be thrown away. */
export function UnlessDemo() {
  const instance = useQuery(instanceQuery);
  const quit = useQuit();
  if (instance.isPending) return null;
  if (!instance.data?.temporary) return <Outlet />;
  return (
    <Page title="Connect a source" back={{ to: '/sources', label: 'Sources' }}>
      <Empty
        icon={FlaskConical}
        title="The demo cannot keep your own sources"
        actions={<Button onClick={quit}>Quit the demo</Button>}
      >
        It forgets everything when it quits. To connect Jira or GitHub, open Axiom from your
        applications, or run <Code>axiom</Code> without <Code display="inline-block">--demo</Code>.
      </Empty>
    </Page>
  );
}
