import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Browser, chromium, type Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { findChromium } from '../support/chromium.ts';

/** Opens pages from disk. A test fails if its page logs an error or asks for anything else. */
export function useBrowser(): (html: string) => Promise<Page> {
  let browser: Browser;
  let folder: string;
  let pages = 0;
  const problems: string[] = [];
  beforeAll(async () => {
    folder = await mkdtemp(join(tmpdir(), 'queuecheck-pages-'));
    browser = await chromium.launch({ executablePath: findChromium() });
  });
  afterEach(() => expect(problems.splice(0)).toEqual([]));
  afterAll(async () => {
    await browser.close();
    await rm(folder, { recursive: true });
  });

  return async (html) => {
    const file = join(folder, `${++pages}.html`);
    await writeFile(file, html);
    const url = pathToFileURL(file).href;
    const page = await browser.newPage({ offline: true });
    page.on('pageerror', (error) => problems.push(error.message));
    page.on('console', (message) => problems.push(message.text()));
    page.on('request', (request) => request.url() !== url && problems.push(request.url()));
    await page.goto(url);
    return page;
  };
}

interface XmlElement {
  tag: string;
  attributes: Record<string, string>;
  text: string;
}

/** Every element of a document, as the browser's strict XML parser reads it. */
export async function parseXml(page: Page, xml: string): Promise<XmlElement[]> {
  const elements = await page.evaluate<XmlElement[]>(`
    [...new DOMParser().parseFromString(${JSON.stringify(xml)}, 'text/xml').querySelectorAll('*')].map((element) => ({
      tag: element.tagName,
      attributes: Object.fromEntries([...element.attributes].map(({ name, value }) => [name, value])),
      text: element.textContent,
    }))`);
  expect(elements.filter(({ tag }) => tag === 'parsererror')).toEqual([]);
  return elements;
}
