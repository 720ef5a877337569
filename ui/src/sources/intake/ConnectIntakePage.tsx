import { Button, Stack, TextInput } from '@mantine/core';
import { isNotEmpty, useForm } from '@mantine/form';
import { useMutation, useQuery } from '@tanstack/react-query';
import { useNavigate } from 'react-router';
import { deletedSourcesQuery, sourcesQuery, trySource } from '../../api/sources';
import { Page } from '../../components/Page';
import { ErrorNotice } from '../../components/Tone';
import { Doubts, doubtsOf } from '../Doubts';
import { KINDS } from '../kinds';
import { idFromName } from '../naming';
import { connectSource } from '../saveSource';
import { FoldersInput } from './FoldersInput';
import { makeToken, rememberToken } from './token';
import { configurationOf, LABELS } from './values';

export function ConnectIntakePage() {
  const navigate = useNavigate();
  const { data: sources = [] } = useQuery(sourcesQuery);
  const { data: deleted = [] } = useQuery(deletedSourcesQuery);
  const form = useForm({
    initialValues: { name: 'My programs', folders: '' },
    validate: { name: isNotEmpty('Give the source a name.') },
    onValuesChange: (): void => connect.reset(),
  });
  // A deleted intake source's id is free, and brings back its events.
  const taken = [...sources, ...deleted.filter(({ sourceType }) => sourceType !== 'intake')];
  const id = idFromName(
    form.values.name,
    taken.map((source) => source.id),
  );
  const connect = useMutation({
    meta: { showsError: true },
    /** Answers with what speaks against the source, if that kept it from being saved. */
    async mutationFn(isInsisted: boolean): Promise<string[] | undefined> {
      const { name, folders } = form.values;
      const configuration = configurationOf(folders);
      const draft = { id, name, sourceType: 'intake' as const, enabled: true, configuration };
      const doubts = isInsisted ? [] : doubtsOf(await trySource(draft));
      if (doubts.length > 0) return doubts;
      const token = makeToken();
      const source = await connectSource(draft, { token, usesGh: false });
      if (!source) return undefined;
      await rememberToken(source, token);
      await navigate(`/sources/${source.id}`);
      return undefined;
    },
  });
  const doubts = connect.data;
  const back =
    sources.length > 0
      ? { to: '/sources', label: 'Sources' }
      : { to: '/welcome', label: 'Welcome' };

  return (
    <Page
      title={`Connect ${KINDS.intake.name}`}
      description={KINDS.intake.pitch}
      back={back}
      width={600}
    >
      <form onSubmit={form.onSubmit(() => connect.mutate(doubts !== undefined))}>
        <Stack>
          <TextInput
            label={LABELS.name}
            description={`Programs will call it ${id}.`}
            autoFocus
            {...form.getInputProps('name')}
          />
          <FoldersInput {...form.getInputProps('folders')} />
          <ErrorNotice error={connect.error} />
          <Doubts title="Before you connect" doubts={doubts} />
          <Button type="submit" loading={connect.isPending}>
            {doubts ? 'Connect anyway' : 'Connect'}
          </Button>
        </Stack>
      </form>
    </Page>
  );
}
