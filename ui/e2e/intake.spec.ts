import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { alert, button, editor, field, goTo, link, pick, section } from './support/actions';
import { inspect } from './support/inspect';
import { expect, test } from './support/test';

const URI = '/ci/deploy/finished/1.0.0';
const TYPE = 'custom.ci.deploy.finished';
const MARKUP = '<img src=x onerror=alert(1)>';

function writeSchema(home: string): string {
  const folder = join(home, 'schemas');
  mkdirSync(join(folder, 'ci/deploy/finished'), { recursive: true });
  const schema = {
    $schema: 'https://json-schema.org/draft-07/schema#',
    $id: URI,
    title: 'ci/deploy/finished',
    description: `A deployment ended. ${MARKUP}`,
    type: 'object',
    required: ['service'],
    properties: { service: { type: 'string', description: 'What was deployed.' } },
    allOf: [{ properties: { stage: { enum: ['test', 'live'] } } }],
  };
  writeFileSync(join(folder, `${URI}.json`), JSON.stringify(schema));
  return folder;
}

const shown = (page: Page, name: string) => page.getByRole('group', { name, exact: true });

async function runShownLine(page: Page, env = {}): Promise<unknown> {
  const line = await shown(page, 'curl command').innerText();
  const options = { env: { ...process.env, ...env }, stdio: 'pipe', encoding: 'utf8' } as const;
  return JSON.parse(execFileSync('sh', ['-c', line], options));
}

test('the page makes a source and its token, and its curl line works', async ({ page }) => {
  await link(page, 'Connect your programs').click();
  await inspect(page, 'connect-intake');
  await button(page, 'Connect').click();
  const firstLine = await shown(page, 'curl command').innerText();
  const token = await shown(page, 'Token').innerText();
  expect(firstLine).toContain(token);
  await inspect(page, 'intake-new');
  expect(await runShownLine(page)).toEqual({ stored: 1, repeated: 0 });
  await expect(link(section(page, 'Status'), '1 event')).toBeVisible();

  await page.reload();
  await expect(shown(page, 'curl command')).not.toContainText(token);
  expect(await runShownLine(page, { INTAKE_TOKEN: token })).toEqual({ stored: 0, repeated: 1 });
  const oldLine = (await shown(page, 'curl command').innerText()).replace('$INTAKE_TOKEN', token);
  await button(page, 'New token').click();
  await button(page, 'Make a new token').click();
  await expect(shown(page, 'Token')).toBeVisible();
  expect(await runShownLine(page)).toEqual({ stored: 0, repeated: 1 });
  expect(String(execFileSync('sh', ['-c', oldLine], { stdio: 'pipe' }))).toContain('401');

  await button(page, 'Pause').click();
  await expect(page.getByText('Events that are sent to it are turned away')).toBeVisible();
  await goTo(page, 'Events');
  await expect(page.getByRole('article')).toHaveText([/my-programs sent a note.*Hello from curl/]);

  await page.goto('/subscriptions/new');
  await expect(section(page, 'Event fields')).toContainText('event.payload.data.title');
  await field(page, 'Name').fill('Notes');
  await button(page, 'Save and test').click();
  await expect(field(page.getByRole('dialog'), 'Event')).toHaveValue(/a note: Hello from curl/);
});

test('a custom type is at home before and after its first event', async ({ page, axiom, home }) => {
  await link(page, 'Connect your programs').click();
  await field(page, 'Name').fill('CI');
  await field(page, 'Schema folders').fill(join(home, 'schemas'));
  await button(page, 'Connect').click();
  await expect(alert(page, 'There is no folder')).toBeVisible();
  const folder = writeSchema(home);
  await button(page, 'Connect anyway').click();
  const token = await shown(page, 'Token').innerText();

  await link(section(page, 'Types'), TYPE).click();
  await expect(page.getByText(`A deployment ended. ${MARKUP}`).first()).toBeVisible();
  await expect(section(page, 'Fields')).toContainText('What was deployed.');
  await inspect(page, 'custom-type');
  await link(page, 'Subscribe').click();
  await expect(section(page, 'Event fields')).toContainText('event.payload.data.stage');
  await editor(page).fill("event.payload.data.stag == 'live'");
  await expect(page.getByText('did you mean `stage`?').first()).toBeVisible();
  await inspect(page, 'custom-editor');

  const deploy = { $schema: URI, service: MARKUP, stage: 'live', meta: { id: '1' } };
  const events = [
    { ...deploy, url: 'javascript:alert(1)', size: 'BIG' },
    { ...deploy, stage: 'test' },
    { ...deploy, stage: 'beta' },
    { ...deploy, service: 'shop', meta: { id: '2', uri: 'https://ci.example.com/2' } },
  ];
  const reply = await fetch(`${axiom.url}/intake/ci/v1/events`, {
    method: 'POST',
    headers: { Authorization: `Bearer ${token}` },
    body: JSON.stringify(events).replace('"BIG"', '12345678901234567891'),
  });
  expect(reply.status).toBe(207);

  await page.goto('/sources/ci');
  await expect(section(page, 'Not stored').getByRole('listitem')).toHaveText([
    /Same id, other content/,
    /Refused.*\$\.stage: must be one of \[test, live\]/,
  ]);
  await button(page, 'Show what was sent').last().click();
  await expect(shown(page, 'What was sent')).toContainText(MARKUP);
  await inspect(page, 'intake-refusals');

  await goTo(page, 'Events');
  await pick(page, button(page, 'Type'), 'Your own types');
  const rows = page.getByRole('article');
  await expect(rows).toHaveText([/service: shop, stage: live/, /service: <img/]);
  await expect(rows.locator('a[target]')).toHaveAttribute('href', 'https://ci.example.com/2');
  await inspect(page, 'events-custom');
  await rows.last().click({ position: { x: 20, y: 20 } });
  await expect(section(page, 'What was reported')).toContainText('12345678901234567891');
  await expect(link(page, /^Open/)).toHaveCount(0);
  await inspect(page, 'custom-event');

  rmSync(folder, { recursive: true });
  await goTo(page, 'Sources');
  await expect(alert(page, 'CI is failing')).toContainText('There is no folder');
  await inspect(page, 'sources-intake');
  await link(page, 'CI').click();
  await button(page, 'Edit').click();
  await field(page, 'Schema folders').fill('');
  await button(page, 'Save').click();
  await expect(alert(page, 'CI is failing')).toBeHidden();
  await goTo(page, 'Catalogue');
  await expect(link(section(page, 'Your own types'), TYPE)).toBeVisible();
  await inspect(page, 'catalogue-custom');
});
