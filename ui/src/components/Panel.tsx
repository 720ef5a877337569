import { Box, type BoxProps } from '@mantine/core';
import { Fragment, type ReactNode } from 'react';
import { Link } from 'react-router';
import classes from './components.module.css';

interface Parent {
  children: ReactNode;
}

export function Panel(props: BoxProps & Parent) {
  return <Box className={classes.panel} p="md" pos="relative" {...props} />;
}

export function Rows({ children }: Parent) {
  return <ul className={classes.rows}>{children}</ul>;
}

export function Row({ children }: Parent) {
  return <li className={classes.row}>{children}</li>;
}

/** Makes the whole of the `Row` or `Panel` around it a link, and a stop for the J and K keys. */
export function CoverLink({ to, children }: Parent & { to: string }) {
  return (
    <Link to={to} className={classes.cover} data-row-link>
      {children}
    </Link>
  );
}

/** Names and values. Those with no value are left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }) {
  return (
    <dl className={classes.facts}>
      {Object.entries(facts)
        .filter(([, value]) => Boolean(value))
        .map(([name, value]) => (
          <Fragment key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
    </dl>
  );
}
