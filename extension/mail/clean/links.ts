/** Redirectors that carry their target in a query parameter, and that parameter's names. */
const REDIRECTORS: [address: RegExp, parameters: string[]][] = [
  [/^https?:\/\/(?:www\.)?google\.(?:com?\.)?[a-z]{2,3}\/url\?/i, ['q', 'url']],
  [
    /^https?:\/\/[\w.-]{1,40}\.safelinks\.protection\.(?:outlook\.com|office365\.us)\/[\w/-]{0,40}\?/i,
    ['url'],
  ],
  [/^https?:\/\/lm?\.(?:facebook|instagram|messenger)\.com\/(?:l\.php)?\?/i, ['u']],
  [/^https?:\/\/(?:www\.)?youtube\.com\/redirect\?/i, ['q']],
  [/^https?:\/\/(?:www\.)?linkedin\.com\/(?:redir\/redirect|safety\/go)\/?\?/i, ['url']],
  [/^https?:\/\/slack-redir\.net\/link\?/i, ['url']],
];
const URL_DEFENSE = /^https:\/\/urldefense\.(?:proofpoint\.)?com\/v([23])\//i;
const MAX_WRAPPINGS = 5;

const SAFE_LINK = /https:\/\/[\w.-]{1,40}\.safelinks\.protection\.outlook\.com\/[\w/?=&%.+~*!-]*[\w=]/gi;
const SCHEME = /^[a-z][a-z\d+.-]{1,30}:/i;
const NOT_A_PLACE = /^(?:data|javascript|vbscript|cid|blob|about|x-apple-data-detectors):/i;
/** Gmail links the street addresses that it finds in the text. */
const GMAIL_MAP = /^https:\/\/(?:www|maps)\.google\.com\/.{0,500}[?&]entry=gmail/;

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function parameter(url: string, name: string): string | undefined {
  const value = new RegExp(`[?&]${name}=([^&#]*)`).exec(url)?.[1];
  return value === undefined ? undefined : decoded(value);
}

function wrappedTarget(url: string): string | undefined {
  for (const [address, names] of REDIRECTORS) {
    if (address.test(url)) return names.map((name) => parameter(url, name)).find(Boolean);
  }
  const version = URL_DEFENSE.exec(url)?.[1];
  if (version === '2') return decoded(parameter(url, 'u')?.replaceAll('-', '%').replaceAll('_', '/') ?? '');
  if (version !== '3') return undefined;
  const target = url.slice(url.indexOf('/__') + 3, Math.max(0, url.indexOf('__;')));
  // A star stands for characters that are kept elsewhere in the link.
  return target.includes('*') ? undefined : target;
}

const isPlace = (url: string): boolean => SCHEME.test(url) && !NOT_A_PLACE.test(url);

/** Keeps a target on one line and inside its angle brackets, with nothing invisible in it. */
const escaped = (url: string): string =>
  url.replace(/[\s<>\p{Cc}\p{Cs}\p{Default_Ignorable_Code_Point}]/gu, (character) =>
    /\p{Cs}/u.test(character) ? '\ufffd' : encodeURIComponent(character),
  );

function unwrap(url: string): string {
  for (let count = 0; count < MAX_WRAPPINGS; count++) {
    const inner = wrappedTarget(url);
    if (inner === undefined || !isPlace(inner)) break;
    url = inner;
  }
  return url;
}

/** Where an `href` really leads, or null when that is nowhere that a reader could go. */
export function linkTarget(href: string): string | null {
  const url = href.trim().replace(/[\t\n\r]/g, '');
  const absolute = /^www\./i.test(url) ? `http://${url}` : url;
  if (!isPlace(absolute)) return null;
  const target = unwrap(absolute);
  return GMAIL_MAP.test(target) ? null : escaped(target);
}

/** Exchange also rewrites the addresses that are written out in a mail's text. */
export function unwrapSafeLinks(text: string): string {
  return text.includes('.safelinks.') ? text.replace(SAFE_LINK, (url) => escaped(unwrap(url))) : text;
}

const essence = (url: string): string =>
  decoded(url)
    .toLowerCase()
    .replace(/^<?(?:(?:https?|ftp):\/\/|mailto:)?(?:www\.)?|\/?>?$/g, '');

/** Whether a link's words already say where it leads, as those of an automatic link do. */
export function labelShowsTarget(label: string, target: string): boolean {
  if (label === target) return true;
  if (target.startsWith('tel:')) {
    const digits = label.replace(/\D/g, '').replace(/^0+/, '');
    return digits.length >= 5 && decoded(target).replace(/\D/g, '').endsWith(digits);
  }
  return /[.@/]/.test(label) && essence(unwrap(label)) === essence(target);
}
