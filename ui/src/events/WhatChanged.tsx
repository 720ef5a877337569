import { Badge, Code, Group, Stack, Text } from '@mantine/core';
import { ArrowRight } from 'lucide-react';
import { Fragment, type ReactNode, useMemo } from 'react';
import type { AxiomEvent, Change } from '../api/types';
import { ExternalLink } from '../components/ExternalLink';
import { Section } from '../components/Page';
import { Facts, Panel } from '../components/Panel';
import { fieldName, isTextChange, personName, valuesOf } from './describe';
import classes from './events.module.css';
import { Prose } from './Prose';
import { textDiff } from './textDiff';

/** Nothing, for events such as a creation, where the item itself says it all. */
export function WhatChanged({ event }: { event: AxiomEvent }) {
  const content = contentOf(event);
  return (
    content && (
      <Section title="What changed">
        <Panel>
          <Stack gap="xs">{content}</Stack>
        </Panel>
      </Section>
    )
  );
}

function contentOf({ payload }: AxiomEvent): ReactNode {
  if ('change' in payload) return payload.change && <FieldChange change={payload.change} />;
  if ('label' in payload) {
    const action = payload.type.endsWith('unlabeled') ? 'Label removed' : 'Label added';
    return <Facts facts={{ [action]: <Badge>{payload.label?.name}</Badge> }} />;
  }
  if ('assignee' in payload) {
    const action = payload.type.endsWith('unassigned') ? 'Unassigned' : 'Assigned';
    return <Facts facts={{ [action]: personName(payload.assignee) }} />;
  }
  if ('comment' in payload) {
    const place = 'path' in payload && [payload.path, payload.line].filter(Boolean).join(':');
    return (
      <>
        {place && <Facts facts={{ File: <Code>{place}</Code> }} />}
        <Prose text={payload.comment?.body} />
      </>
    );
  }
  if ('review' in payload) {
    return (
      <>
        <Facts facts={{ Review: payload.review?.state?.replace('_', ' ') }} />
        {payload.review?.body && <Prose text={payload.review.body} />}
      </>
    );
  }
  switch (payload.type) {
    case 'pr.review_requested':
      return <Facts facts={{ Reviewer: personName(payload.requestedReviewer) }} />;
    case 'pr.synchronize':
      return <FromTo name="Head" from={shortSha(payload.before)} to={shortSha(payload.after)} />;
    case 'push':
      return (
        <>
          <FromTo
            name={payload.branch ?? 'Head'}
            from={shortSha(payload.beforeSha)}
            to={shortSha(payload.afterSha)}
          />
          {payload.commits?.map((commit, index) => (
            <Text key={index} size="sm">
              <ExternalLink href={commit.url}>{shortSha(commit.sha)}</ExternalLink>{' '}
              {commit.message?.split('\n')[0]}
            </Text>
          ))}
        </>
      );
    case 'release.published':
      return (
        <>
          <Facts facts={{ Release: payload.name, Tag: payload.tagName }} />
          <Prose text={payload.body} />
        </>
      );
    default:
      return null;
  }
}

const shortSha = (sha: string | null | undefined) => sha?.slice(0, 7);

function FieldChange({ change }: { change: Change }) {
  const name = fieldName(change);
  if (!isTextChange(change)) return <FromTo name={name} {...valuesOf(change)} />;
  return (
    <>
      <Text size="sm" c="dimmed" tt="capitalize">
        {name}
      </Text>
      <TextDiff from={change.from ?? ''} to={change.to ?? ''} />
    </>
  );
}

function FromTo({ name, from, to }: { name: string; from?: string | null; to?: string | null }) {
  return (
    <Group gap="xs" fz="sm">
      <Text inherit c="dimmed" mr="xs">
        {name}
      </Text>
      <Badge size="lg">{from || 'None'}</Badge>
      <ArrowRight size={14} role="img" aria-label="to" />
      <Badge size="lg" variant="light">
        {to || 'None'}
      </Badge>
    </Group>
  );
}

function TextDiff({ from, to }: { from: string; to: string }) {
  const passages = useMemo(() => textDiff(from, to), [from, to]);
  return (
    <div className={classes.prose}>
      {passages.map(({ kept, removed, added }, index) => (
        <Fragment key={index}>
          {kept}
          {removed && <del data-tone="bad">{removed}</del>}
          {added && <ins data-tone="good">{added}</ins>}
        </Fragment>
      ))}
    </div>
  );
}
