import { expect, it } from 'vitest';
import config from '../wxt.config.ts';

/** What the first release required. A browser disables an extension whose update brings a new warning. */
const RELEASED = {
  permissions: ['alarms', 'scripting', 'storage', 'unlimitedStorage', 'webRequest', 'offscreen'],
  hosts: [
    'mail.google.com',
    'mail-attachment.googleusercontent.com',
    'outlook.cloud.microsoft',
    'outlook.office.com',
    'outlook.office365.com',
    'outlook.live.com',
  ].map((host) => `https://${host}/*`),
  data: ['personalCommunications', 'personallyIdentifyingInfo'],
};
const BROWSERS = ['chrome', 'firefox'];

const manifestOf = (browser: string) => (config.manifest as any)({ browser });

it.each(BROWSERS)('the manifest for %s requires nothing that the first release did not', (browser) => {
  const manifest = manifestOf(browser);
  const { required = [] } = manifest.browser_specific_settings?.gecko.data_collection_permissions ?? {};
  expect(RELEASED.permissions).toEqual(expect.arrayContaining(manifest.permissions));
  expect(RELEASED.hosts).toEqual(expect.arrayContaining(manifest.host_permissions));
  expect(RELEASED.data).toEqual(expect.arrayContaining(required));
  expect(manifest.content_scripts).toBeUndefined();
  expect(manifest.optional_host_permissions).toContain('https://outlook.office365.us/*');
});

it.each(BROWSERS)('the manifest for %s keeps private windows out', (browser) => {
  expect(manifestOf(browser).incognito).toBe('not_allowed');
});
