import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Page } from '@playwright/test';
import { addRoute, alert, button, field, pick } from './support/actions';
import { inspect } from './support/inspect';
import { expect, test as base } from './support/test';

/** The address of a server that answers as S3 does for a missing bucket. */
const test = base.extend<{ address: string }>({
  async address({}, use) {
    const server = createServer((request, response) => {
      request.resume();
      response.writeHead(404).end('<Error><Code>NoSuchBucket</Code></Error>');
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    await use(`127.0.0.1:${(server.address() as AddressInfo).port}`);
    server.close().closeAllConnections();
  },
});

test.beforeEach(({ axiom, simulators }) => axiom.connect(simulators, 'jira'));

async function startWithRoute(page: Page, name: string) {
  await page.goto('/subscriptions/new');
  await field(page, 'Name').fill('Outward');
  await button(page, 'Remove route').click();
  await addRoute(page, name);
  return page.getByRole('group', { name });
}

async function addSecret(page: Page, name: string) {
  await button(page, 'New secret').click();
  const dialog = page.getByRole('dialog');
  await field(dialog, 'Name').fill(name);
  await field(dialog, 'Value').fill('a-made-up-value');
  await button(dialog, 'Save').click();
  await expect(dialog).toBeHidden();
}

test('an S3 route warns of a compliance lock, and its test names a wrong bucket', async ({
  page,
  axiom,
  address,
}) => {
  const route = await startWithRoute(page, 'S3 bucket');
  await field(route, 'Bucket').fill('kept');
  await field(route, 'Endpoint').fill(`http://${address}`);
  await field(route, 'Access key ID').fill('KEY-ID');
  await addSecret(page, 'S3_KEY');
  await pick(page, field(route, 'Object lock'), 'Governance');
  await expect(alert(page, 'cannot be undone')).toBeHidden();
  await pick(page, field(route, 'Object lock'), 'Compliance');
  await expect(alert(page, 'cannot be undone')).toBeVisible();
  await field(route, 'Days locked').fill('90');
  await field(route, 'Announce').check();
  await inspect(page, 'route-s3');

  await button(page, 'Save and test').click();
  await expect(page.getByText('this one lasts a minute')).toBeVisible();
  await button(page, 'Run the routes').click();
  await expect(alert(page, 'S3 bucket failed')).toContainText('There is no bucket named kept');
  await inspect(page, 'route-s3-dialog');
  expect(await axiom.call('GET', '/api/v1/subscriptions/1')).toMatchObject({
    routing: [{ secretName: 'S3_KEY', lockDays: 90, lockMode: 'COMPLIANCE', announce: true }],
  });
});

test('a Kafka route takes a login, and its test says what answered is no broker', async ({
  page,
  axiom,
  address,
}) => {
  const route = await startWithRoute(page, 'Kafka topic');
  await field(route, 'Brokers').fill(`${address}, ${address}`);
  await pick(page, field(route, 'Login'), 'SCRAM-SHA-512');
  await field(route, 'User name').fill('ana');
  await addSecret(page, 'KAFKA_PASSWORD');
  await inspect(page, 'route-kafka');

  await button(page, 'Save and test').click();
  await expect(page.getByText('consumers will see')).toBeVisible();
  await button(page, 'Run the routes').click();
  await expect(alert(page, 'Kafka topic failed')).toContainText('is no Kafka broker');
  expect(await axiom.call('GET', '/api/v1/subscriptions/1')).toMatchObject({
    routing: [{ brokers: [address], mechanism: 'SCRAM-SHA-512', secretName: 'KAFKA_PASSWORD' }],
  });
});
