import { Badge, Box, Text, VisuallyHidden } from '@mantine/core';
import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { AxiomEvent } from '../api/types';
import { ExternalLink } from '../components/ExternalLink';
import { Initials } from '../components/Initials';
import { CoverLink } from '../components/Panel';
import { DeletedSourceBadge } from '../sources/SourceName';
import { describeEvent, sentenceText, summaryOf } from './describe';
import classes from './events.module.css';

interface EventRowProps {
  event: AxiomEvent;
  /** Whether a click on the row opens the event. */
  isLink?: boolean;
  children?: ReactNode;
}

export function EventRow({ event, isLink = true, children }: EventRowProps) {
  const { actor, verb, subject, rest } = describeEvent(event);
  return (
    <div className={classes.row}>
      <Initials name={event.actor ? actor : '?'} />
      <Box flex={1} miw={0}>
        {isLink && (
          <CoverLink to={`/events/${event.id}`}>
            <VisuallyHidden>Details: {sentenceText(event)}</VisuallyHidden>
          </CoverLink>
        )}
        <div className={classes.sentence}>
          <Text span inherit fw={500}>
            {actor}
          </Text>{' '}
          {verb}{' '}
          <ExternalLink href={event.ref} className={classes.subject}>
            {subject}
          </ExternalLink>{' '}
          {rest}
        </div>
        <Text size="sm" c="dimmed" truncate>
          {summaryOf(event)}
        </Text>
      </Box>
      <DeletedSourceBadge id={event.eventSourceId} />
      {Boolean(event.validationErrors?.length) && (
        <Badge c="var(--warning)" flex="none" leftSection={<TriangleAlert size={12} />}>
          Invalid
        </Badge>
      )}
      {children}
    </div>
  );
}
