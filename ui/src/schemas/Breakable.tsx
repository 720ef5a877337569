import { Fragment } from 'react';

/** A path or an expression that wraps before a dot rather than in mid-word. */
export function Breakable({ text }: { text: string }) {
  return text.split(/(?=\.)/).map((part, index) => (
    <Fragment key={index}>
      <wbr />
      {part}
    </Fragment>
  ));
}
