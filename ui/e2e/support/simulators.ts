import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { expect } from '@playwright/test';
import type { SourceDraft } from '../../src/api/types';
import { SIMULATE_BIN } from './programs';

/** The first line that `examples/simulate.rs` prints. */
interface Introduction {
  jira: { url: string; email: string; token: string; project: string };
  github: { url: string; token: string; repository: string };
  secrets: { name: string; value: string }[];
  sources: SourceDraft[];
}

export type Simulators = Awaited<ReturnType<typeof startSimulators>>;

export async function startSimulators() {
  const child = spawn(SIMULATE_BIN, { stdio: ['pipe', 'pipe', 'inherit'] });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const readLine = async (): Promise<unknown> => JSON.parse(String((await lines.next()).value));

  return {
    ...((await readLine()) as Introduction),
    /** Gives one of the commands that `examples/simulate.rs` lists. */
    async tell(command: { do: string; [member: string]: unknown }) {
      child.stdin.write(`${JSON.stringify(command)}\n`);
      const answer = await readLine();
      expect(answer).toMatchObject({ ok: true });
      return answer as { key: string };
    },
    stop: () => child.stdin.end(),
  };
}
