import { Box } from '@mantine/core';
import classes from './components.module.css';

/** Stands in for an avatar, since the page loads nothing from another host. */
export function Initials({ name, size = 28 }: { name: string; size?: number }) {
  const letters = name.match(/(?<![\p{L}\p{M}\p{N}])[\p{L}\p{N}]/gu) ?? ['?'];
  const hue = Array.from(name).reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 360, 0);
  return (
    <Box
      component="span"
      className={classes.initials}
      style={{ '--hue': hue }}
      w={size}
      h={size}
      fz={size * 0.38}
      aria-hidden
    >
      {letters.slice(0, 2).join('').toUpperCase()}
    </Box>
  );
}
