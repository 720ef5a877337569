import { Badge, Button, Code, Group, Text } from '@mantine/core';
import { useMutation, useQuery } from '@tanstack/react-query';
import { Download, Zap } from 'lucide-react';
import { Link, useParams } from 'react-router';
import { eventSchemaQuery, getSchemaVersion, schemaChangesQuery } from '../api/schemas';
import type { Schemas } from '../api/types';
import { JsonBlock } from '../components/CodeBlock';
import { Columns, Page, Section } from '../components/Page';
import { Row, Rows } from '../components/Panel';
import { Loaded, LoadedPage } from '../components/States';
import { saveJson } from '../lib/download';
import { textAt } from '../lib/json';
import { FieldBrowser } from './FieldBrowser';
import { TypeUsage } from './TypeUsage';

const BACK = { to: '/catalogue', label: 'Catalogue' };

export function EventTypePage() {
  const { type = '' } = useParams();
  const actions = (
    <>
      <Button component={Link} to={`/events?type=${type}`} variant="default" size="xs">
        See events
      </Button>
      <Button
        component={Link}
        to={`/subscriptions/new?type=${type}`}
        size="xs"
        leftSection={<Zap size={14} />}
      >
        Subscribe
      </Button>
    </>
  );
  return (
    <LoadedPage query={useQuery(eventSchemaQuery(type))} title={type} back={BACK}>
      {(schema) => (
        <Page
          title={type}
          description={textAt(schema, 'description')}
          back={BACK}
          actions={actions}
        >
          <Columns
            asideWidth={380}
            aside={
              <>
                <TypeUsage type={type} />
                <Versions type={type} />
                {Array.isArray(schema.examples) && (
                  <Section title="Example">
                    <JsonBlock label="Example event" value={schema.examples[0] as unknown} />
                  </Section>
                )}
              </>
            }
          >
            <Section title="Fields">
              <FieldBrowser type={type} />
            </Section>
          </Columns>
        </Page>
      )}
    </LoadedPage>
  );
}

function Versions({ type }: { type: string }) {
  return (
    <Section title="Versions">
      <Loaded query={useQuery(schemaChangesQuery(type))}>
        {(versions) => (
          <Rows>
            {versions.toReversed().map((version, index) => (
              <Version key={version.version} type={type} isCurrent={index === 0} {...version} />
            ))}
          </Rows>
        )}
      </Loaded>
    </Section>
  );
}

type VersionProps = Schemas['VersionChanges'] & { type: string; isCurrent: boolean };

function Version({
  type,
  isCurrent,
  version,
  previousVersion,
  compatibilityMode,
  changes,
}: VersionProps) {
  const download = useMutation({
    meta: { readOnly: true },
    mutationFn: () => getSchemaVersion(type, version),
    onSuccess: (schema) => saveJson(`${type}-${version}.json`, schema),
  });
  return (
    <Row>
      <Group gap="xs">
        <Text size="sm" fw={500}>
          {version}
        </Text>
        {isCurrent && <Badge>Current</Badge>}
        <Button
          variant="default"
          size="compact-xs"
          ml="auto"
          leftSection={<Download size={12} />}
          onClick={() => download.mutate()}
        >
          JSON Schema
        </Button>
      </Group>
      <Text size="xs" c="dimmed" mt={2}>
        {previousVersion
          ? `Compatibility with ${previousVersion}: ${compatibilityMode ?? 'NONE'}.`
          : 'The first version.'}
        {previousVersion && changes.length === 0 && ' Only the wording differs.'}
      </Text>
      {changes.map(({ property, description, breaks }, index) => (
        <Text key={index} size="xs" mt={6}>
          <Code>{property}</Code> {description}
          {breaks.length > 0 && ` (breaks ${breaks.join(', ')})`}
        </Text>
      ))}
    </Row>
  );
}
