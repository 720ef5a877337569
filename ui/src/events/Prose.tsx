import { Text } from '@mantine/core';
import classes from './events.module.css';

export function Prose({ text }: { text: string | null | undefined }) {
  return text ? (
    <div className={classes.prose}>{text}</div>
  ) : (
    <Text size="sm" c="dimmed">
      No text.
    </Text>
  );
}
