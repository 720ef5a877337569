import { Button, Input, SegmentedControl, Stack, TextInput } from '@mantine/core';
import { isNotEmpty, useForm } from '@mantine/form';
import { useMutation, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { useNavigate } from 'react-router';
import { sourcesQuery } from '../api/sources';
import { retentionQuery } from '../api/system';
import type { SourceKind } from '../api/types';
import { Page } from '../components/Page';
import { ErrorNotice, Notice } from '../components/Tone';
import { personName } from '../events/members';
import { count, daysAgo } from '../lib/format';
import { type Access, testWith } from './access';
import { AccessForm } from './AccessForm';
import { Doubts, doubtsOf } from './Doubts';
import { KINDS } from './kinds';
import { nameSource } from './naming';
import { connectSource } from './saveSource';
import { ScopesInput } from './ScopesInput';

export function ConnectPage({ kind }: { kind: SourceKind }) {
  const [access, setAccess] = useState<Access>();
  const { data: sources = [] } = useQuery(sourcesQuery);
  const { name, pitch } = KINDS[kind];
  const back =
    sources.length > 0
      ? { to: '/sources', label: 'Sources' }
      : { to: '/welcome', label: 'Welcome' };
  return (
    <Page title={`Connect ${name}`} description={pitch} back={back} width={600}>
      <Stack>
        <AccessForm kind={kind} isProven={access !== undefined} onAccess={setAccess} />
        {access && <Choices kind={kind} access={access} takenIds={sources.map(({ id }) => id)} />}
      </Stack>
    </Page>
  );
}

const HISTORY = [
  { value: '0', label: 'None' },
  { value: '7', label: 'Last 7 days' },
  { value: '30', label: 'Last 30 days' },
];

interface ChoicesProps {
  kind: SourceKind;
  access: Access;
  takenIds: string[];
}

function Choices({ kind, access, takenIds }: ChoicesProps) {
  const { baseUrl, configuration, scope, report } = access;
  const { scopesKey } = KINDS[kind];
  const navigate = useNavigate();
  const { id, name } = nameSource(kind, baseUrl, takenIds);
  const onlyScope = report.scopes.length === 1 ? report.scopes[0]?.key : undefined;
  const form = useForm({
    initialValues: { name, scopes: [scope ?? onlyScope ?? []].flat(), days: '7' },
    validate: {
      name: isNotEmpty('Give the source a name.'),
      scopes: isNotEmpty('Pick at least one.'),
    },
    onValuesChange: (): void => connect.reset(),
  });
  const connect = useMutation({
    meta: { showsError: true },
    /** Answers with what speaks against the source, if that kept it from being saved. */
    async mutationFn(isInsisted: boolean): Promise<string[] | undefined> {
      const { name, scopes, days } = form.values;
      const draft = {
        id,
        name,
        sourceType: kind,
        baseUrl,
        enabled: true,
        configuration: { ...configuration, [scopesKey]: scopes },
        ingestFrom: days === '0' ? undefined : daysAgo(Number(days)),
      };
      // The first test proved the token, and not that it reads what was picked since.
      const doubts = isInsisted ? [] : doubtsOf((await testWith(access, draft)).report);
      if (doubts.length > 0) return doubts;
      if (await connectSource(draft, access)) await navigate('/events');
      return undefined;
    },
  });
  const doubts = connect.data;
  const keptDays = useQuery(retentionQuery).data?.eventRetentionDays;
  const limit =
    keptDays && keptDays < Number(form.values.days)
      ? ` Settings keeps events for ${count(keptDays, 'day')}, so no more than that is loaded.`
      : '';

  return (
    <form onSubmit={form.onSubmit(() => connect.mutate(doubts !== undefined))}>
      <Stack>
        <Notice
          tone="good"
          title={report.account ? `Signed in as ${personName(report.account)}` : 'The site answers'}
        >
          {!report.account && report.message}
        </Notice>
        <ScopesInput kind={kind} offered={report.scopes} {...form.getInputProps('scopes')} />
        <Input.Wrapper
          label="History to load"
          labelElement="div"
          description={`History fills the event list. It sets off no subscription.${limit}`}
        >
          <SegmentedControl
            aria-label="History to load"
            fullWidth
            mb={5}
            data={HISTORY}
            {...form.getInputProps('days')}
          />
        </Input.Wrapper>
        <TextInput label="Name" {...form.getInputProps('name')} />
        <ErrorNotice error={connect.error} />
        <Doubts title="Before you connect" doubts={doubts} />
        <Button type="submit" loading={connect.isPending}>
          {doubts ? 'Connect anyway' : 'Connect'}
        </Button>
      </Stack>
    </form>
  );
}
