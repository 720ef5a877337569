import { Button } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { sourceHealthQuery } from '../../api/sources';
import type { Source } from '../../api/types';
import { Columns, Page, Section } from '../../components/Page';
import { Facts, Panel } from '../../components/Panel';
import { Time } from '../../components/Time';
import { scopesOf } from '../kinds';
import { SilentSource } from '../SilentSources';
import { BACK, PauseAndDelete, StoredCount } from '../sourceParts';
import { SourceState } from '../SourceState';
import { openEditIntakeDialog } from './EditIntakeDialog';
import { OfferedTypes } from './OfferedTypes';
import { Refusals } from './Refusals';
import { Sending } from './Sending';

export function IntakeDetail({ source }: { source: Source }) {
  const health = useQuery(sourceHealthQuery).data?.find(({ id }) => id === source.id);
  const actions = (
    <>
      <Button variant="default" size="xs" onClick={() => openEditIntakeDialog(source)}>
        Edit
      </Button>
      <PauseAndDelete source={source} />
    </>
  );
  const aside = (
    <Section title="Status">
      <Panel>
        <Facts
          facts={{
            State: health && <SourceState health={health} />,
            'Last received':
              health && (health.lastSuccessAt ? <Time at={health.lastSuccessAt} /> : 'Not yet'),
            Stored: <StoredCount id={source.id} />,
            Schemas: scopesOf(source).join(', '),
            Id: source.id,
          }}
        />
      </Panel>
    </Section>
  );
  return (
    <Page title={source.name} description={source.description} back={BACK} actions={actions}>
      <Columns aside={aside} asideWidth={340} isAsideFirst>
        {health && <SilentSource health={health} isOnItsPage />}
        <Sending source={source} />
        <Refusals id={source.id} />
        <OfferedTypes id={source.id} />
      </Columns>
    </Page>
  );
}
