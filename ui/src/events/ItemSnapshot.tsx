import { Badge, Divider, Group, Spoiler, Stack, Text } from '@mantine/core';
import type { AxiomEvent, Item } from '../api/types';
import { Section } from '../components/Page';
import { Facts, Panel } from '../components/Panel';
import { Status } from '../components/Tone';
import { count } from '../lib/format';
import { textAt } from '../lib/json';
import { personName, repositoryOf } from './describe';
import { Prose } from './Prose';

export function ItemSnapshot({ event, item }: { event: AxiomEvent; item: Item }) {
  const pull = 'pullRequest' in event.payload ? event.payload.pullRequest : undefined;
  const sourceName = (member: string) => textAt(event.sourceData, member, 'name');
  const state = pull?.isMerged
    ? 'merged'
    : pull?.isDraft && item.state === 'open'
      ? 'draft'
      : item.state;

  return (
    <Section title={`The ${pull ? 'pull request' : 'issue'} as it was then`}>
      <Panel>
        <Stack gap="sm">
          <Text fw={600}>{item.title}</Text>
          <Facts
            facts={{
              State: (
                <Status tone={item.state === 'open' ? 'good' : 'accent'}>
                  {item.stateDetail ? `${item.stateDetail.replaceAll('_', ' ')} (${state})` : state}
                </Status>
              ),
              Project: sourceName('project'),
              Repository: repositoryOf(event),
              Type: sourceName('issueType'),
              Priority: sourceName('priority'),
              Resolution: sourceName('resolution'),
              Due: textAt(event.sourceData, 'dueDate'),
              Author: item.author && personName(item.author),
              Assignees: item.assignees.map((person) => personName(person)).join(', ') || 'Nobody',
              Labels: item.labels.length > 0 && (
                <Group gap={4}>
                  {item.labels.map((label) => (
                    <Badge key={label}>{label}</Badge>
                  ))}
                </Group>
              ),
              Milestone: item.milestone,
              Branch:
                pull?.headBranch && `${pull.headBranch} into ${pull.baseBranch ?? 'its base'}`,
              Size:
                pull?.changedFiles &&
                `+${pull.additions ?? 0} −${pull.deletions ?? 0} in ${count(pull.changedFiles, 'file')}`,
            }}
          />
          {item.body && (
            <>
              <Divider color="var(--line)" />
              <Spoiler maxHeight={160} showLabel="Show all" hideLabel="Show less">
                <Prose text={item.body} />
              </Spoiler>
            </>
          )}
        </Stack>
      </Panel>
    </Section>
  );
}
