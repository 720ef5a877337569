import { ActionIcon, Box, CopyButton } from '@mantine/core';
import { Check, Copy } from 'lucide-react';
import classes from './components.module.css';

interface CodeBlockProps {
  label: string;
  text: string;
  wraps?: boolean;
}

export function CodeBlock({ label, text, wraps = true }: CodeBlockProps) {
  return (
    <Box pos="relative">
      <pre className={classes.code} data-wraps={wraps} tabIndex={0} role="group" aria-label={label}>
        {text}
      </pre>
      <CopyButton value={text}>
        {({ copied, copy }) => (
          <ActionIcon
            variant="default"
            pos="absolute"
            top={8}
            right={14}
            aria-label={copied ? 'Copied' : `Copy: ${label}`}
            onClick={copy}
          >
            {copied ? <Check size={14} /> : <Copy size={14} />}
          </ActionIcon>
        )}
      </CopyButton>
    </Box>
  );
}

export function JsonBlock({ label, value }: { label: string; value: unknown }) {
  return <CodeBlock label={label} text={JSON.stringify(value, null, 2)} wraps={false} />;
}
