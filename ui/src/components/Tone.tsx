import { Box, Text } from '@mantine/core';
import { CircleAlert, CircleCheck, Info, type LucideIcon, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import classes from './components.module.css';

export type Tone = 'neutral' | 'accent' | 'good' | 'warning' | 'bad';

export function Status({ tone, children }: { tone: Tone; children: ReactNode }) {
  return (
    <span className={classes.status} data-tone={tone}>
      {children}
    </span>
  );
}

interface ToneIconProps {
  icon: LucideIcon;
  tone?: Tone;
  size?: number;
}

export function ToneIcon({ icon: Icon, tone = 'neutral', size = 32 }: ToneIconProps) {
  return (
    <Box component="span" className={classes.toneIcon} data-tone={tone} w={size} h={size}>
      <Icon size={size / 2} />
    </Box>
  );
}

const NOTICE_ICONS: Record<Tone, LucideIcon> = {
  neutral: Info,
  accent: Info,
  good: CircleCheck,
  warning: TriangleAlert,
  bad: CircleAlert,
};

interface NoticeProps {
  tone: Tone;
  title?: string;
  action?: ReactNode;
  children?: ReactNode;
}

export function Notice({ tone, title, action, children }: NoticeProps) {
  const Icon = NOTICE_ICONS[tone];
  const isAlert = tone === 'bad' || tone === 'warning';
  return (
    <div className={classes.notice} data-tone={tone} role={isAlert ? 'alert' : 'status'}>
      <Icon size={16} />
      <Box flex="1 1 220px" miw={0}>
        {title && (
          <Text size="sm" fw={600}>
            {title}
          </Text>
        )}
        {children}
      </Box>
      {action && <Box my="auto">{action}</Box>}
    </div>
  );
}

export function ErrorNotice({ error }: { error: Error | null }) {
  return (
    error && (
      <Notice tone="bad">
        <Box style={{ whiteSpace: 'pre-line' }}>{error.message}</Box>
      </Notice>
    )
  );
}
