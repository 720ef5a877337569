import { Button } from '@mantine/core';
import { Bug, Compass } from 'lucide-react';
import { Link, useRouteError } from 'react-router';
import { Page } from '../components/Page';
import { Empty } from '../components/States';

export function NotFoundPage() {
  return (
    <Page title="Page not found">
      <Empty
        icon={Compass}
        title="Nothing is at this address"
        actions={
          <Button component={Link} to="/">
            Go to events
          </Button>
        }
      >
        The link may be mistyped or out of date.
      </Empty>
    </Page>
  );
}

export function CrashPage() {
  const error = useRouteError();
  return (
    <Page title="This page could not be shown">
      <Empty
        icon={Bug}
        title="The fault is in this page, not in your data"
        actions={<Button onClick={() => location.reload()}>Reload</Button>}
      >
        Reloading usually helps, above all after an upgrade.{' '}
        {error instanceof Error && `The error: ${error.message}`}
      </Empty>
    </Page>
  );
}
