import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { BrowserContext } from '@playwright/test';

const DIST = resolve(import.meta.dirname, '../../../ui-dist');

/** Serves `ui-dist/` in place of the binary's copy, so that trying a change needs no Rust build. */
export async function serveFreshBuild(context: BrowserContext): Promise<void> {
  await context.route(
    ({ pathname }) => !/^\/(api|internal)\//.test(pathname),
    async (route) => {
      const request = route.request();
      if (!request.isNavigationRequest()) {
        return route.fulfill({ path: DIST + new URL(request.url()).pathname });
      }
      const policy = (await route.fetch()).headers()['content-security-policy'] ?? '';
      const nonce = /'nonce-(.+?)'/.exec(policy)?.[1] ?? '';
      return route.fulfill({
        contentType: 'text/html',
        headers: { 'content-security-policy': policy },
        body: readFileSync(`${DIST}/index.html`, 'utf8').replace('__CSP_NONCE__', nonce),
      });
    },
  );
}
