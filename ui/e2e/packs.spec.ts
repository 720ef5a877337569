import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Schemas } from '../src/api/types';
import { alert, button, download, field, goTo, upload } from './support/actions';
import { expect, test } from './support/test';

test('a pack holds no password or email, and its import asks for them', async ({
  page,
  axiom,
  simulators,
}) => {
  await axiom.connect(simulators, 'jira');
  const routing = [{ type: 'webhook' as const, url: 'http://ana:hunter2@127.0.0.1:1/in' }];
  const { id } = await axiom.subscribe({ name: 'Hook', enabled: false, routing });
  await goTo(page, 'Settings');
  const pack = await download(page, 'Export pack');
  expect(readFileSync(pack, 'utf8')).not.toContain('hunter2');
  expect(readFileSync(pack, 'utf8')).not.toContain(simulators.jira.email);

  await axiom.call('DELETE', `/api/v1/subscriptions/${id}`);
  await axiom.call('DELETE', '/api/v1/event-sources/sample-jira?deleteEvents=true');
  await upload(page, 'Import…', pack);
  await expect(page.getByRole('dialog')).toContainText('It is sent to 127.0.0.1:1.');
  await field(page, 'Email').fill('bo@example.com');
  await field(page, 'User name for route 1').fill('bo');
  await field(page, 'Password for route 1').fill('p@ss/$&');
  await button(page, 'Import').click();
  await expect(page.getByRole('dialog')).toContainText('Imported 1 source and 1 subscription');
  expect(await axiom.call('GET', '/api/v1/event-sources/sample-jira')).toMatchObject({
    configuration: { email: 'bo@example.com' },
  });
  expect(await axiom.call('GET', '/api/v1/subscriptions')).toMatchObject({
    items: [{ routing: [{ url: 'http://bo:p%40ss%2F%24%26@127.0.0.1:1/in' }] }],
  });
});

test('what clashes is shown, and is skipped or renamed', async ({
  page,
  home,
  axiom,
  simulators,
}) => {
  await axiom.connect(simulators, 'github');
  for (const name of ['Skipped', 'Renamed']) await axiom.subscribe({ name });
  const file = join(home, 'team.json');
  const subscriptions = [
    { name: 'Skipped' },
    { name: 'Renamed' },
    { name: 'New', types: ['push'] },
    { name: 'Broken', routing: [{ type: 'webhook', url: 'nowhere' }] },
  ];
  const eventSources = simulators.sources.filter(({ id }) => id === 'sample-github');
  writeFileSync(file, JSON.stringify({ eventSources, subscriptions }));
  await goTo(page, 'Settings');
  await upload(page, 'Import…', file);

  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText('This adds 1 subscription');
  await expect(dialog).toContainText(
    '`subscriptions[2].types` is ignored; did you mean `eventTypes`?',
  );
  await expect(dialog).toContainText('It is skipped. Route 1, Address: is not an http');
  await page.getByRole('checkbox', { name: /GitHub/ }).check();
  await page.getByRole('checkbox', { name: 'Renamed' }).check();
  await field(page, 'New name for Renamed').fill('Skipped');
  await button(page, 'Import').click();
  await expect(alert(page, 'there is already a subscription "Skipped"')).toBeVisible();
  await field(page, 'New name for Renamed').fill('Theirs');
  await button(page, 'Import').click();
  await expect(dialog).toContainText('Imported 1 source and 2 subscriptions');
  await expect(dialog).toContainText('2 skipped');

  const saved = await axiom.call<{ items: Schemas['Subscription'][] }>(
    'GET',
    '/api/v1/subscriptions',
  );
  expect(saved.items.map(({ name }) => name)).toEqual(['Skipped', 'Renamed', 'Theirs', 'New']);
  await axiom.call('GET', '/api/v1/event-sources/sample-github-2');
});

test('a file that is no pack gets its reason in plain words', async ({ page, home }) => {
  await goTo(page, 'Settings');
  const file = join(home, 'pack.json');
  for (const [text, reason] of [
    ['{"Subscriptions": []}', /so it is not a pack\.\s+`Subscriptions` is ignored; did you mean/],
    ['{\n"subscriptions": [,]}', /^The file is not valid JSON; see line 2\.$/],
    ['name,type', /^The file is not a pack/],
  ] as const) {
    writeFileSync(file, text);
    await upload(page, 'Import…', file);
    await expect(alert(page, reason)).toBeVisible();
    await button(page, 'Close').click();
  }
});
