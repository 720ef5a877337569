import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { alert, button, field, goTo, pick, section } from './support/actions';
import { expect, test } from './support/test';

async function download(page: Page, name: string): Promise<string> {
  const [file] = await Promise.all([page.waitForEvent('download'), button(page, name).click()]);
  return file.path();
}

async function upload(page: Page, name: string, path: string): Promise<void> {
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    button(page, name).click(),
  ]);
  await chooser.setFiles(path);
}

test('a backup is restored, and the token that it lacks is asked for', async ({
  page,
  home,
  axiom,
  simulators,
}) => {
  await axiom.connect(simulators, 'jira');
  const { totalCount } = await axiom.events();
  await goTo(page, 'Settings');
  await expect(section(page, 'Data')).toContainText(axiom.dataDir);
  const backup = await download(page, 'Download backup');
  await axiom.call('DELETE', '/api/v1/event-sources/sample-jira?deleteEvents=true');
  await button(page, 'Delete SAMPLE_JIRA_TOKEN').click();
  await button(page.getByRole('dialog'), 'Delete').click();
  await expect(section(page, 'Secrets')).toContainText('None yet');

  const foreign = join(home, 'notes.txt');
  writeFileSync(foreign, 'Not a backup');
  await upload(page, 'Restore…', foreign);
  await button(page, 'Restore and restart').click();
  await expect(alert(page, /backup/)).toBeVisible();

  await upload(page, 'Restore…', backup);
  await button(page, 'Restore and restart').click();
  const banner = alert(page, 'The secret SAMPLE_JIRA_TOKEN is missing');
  await button(banner, 'Enter it').click();
  await field(page, 'Value').fill(simulators.jira.token);
  await button(page, 'Save').click();
  await expect(page.getByRole('main').getByRole('alert')).toHaveCount(0);
  expect((await axiom.events()).totalCount).toBe(totalCount);
});

test('packs, retention and autostart', async ({ page, axiom, simulators }) => {
  const { id } = await axiom.subscribe({ name: 'Shared rule', routing: [{ type: 'notify' }] });
  await goTo(page, 'Settings');
  const pack = await download(page, 'Export pack');
  await axiom.call('DELETE', `/api/v1/subscriptions/${id}`);
  await upload(page, 'Import…', pack);
  await expect(page.getByRole('dialog')).toContainText('Imported 0 sources and 1 subscription');
  await button(page, 'Close').click();

  await axiom.connect(simulators, 'jira');
  const oldEvents = async () =>
    (await axiom.events(`until=${new Date(Date.now() - 8 * 86_400_000).toISOString()}`)).totalCount;
  expect(await oldEvents()).toBeGreaterThan(0);
  await pick(page, field(page, 'Keep events'), /^7 days/);
  await button(page, 'Delete them').click();
  await expect.poll(oldEvents).toBe(0);

  await page.getByRole('switch', { name: 'Start when I log in' }).press('Space');
  await expect
    .poll(() => axiom.call('GET', '/internal/autostart'))
    .toMatchObject({ enabled: true });
});
