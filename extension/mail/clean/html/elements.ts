const names = (list: string): ReadonlySet<string> => new Set(list.split(/\s+/));

export const VOID = names('area base basefont br col embed frame hr img input link meta param source track');

export const TABLE_PARTS = names('table caption thead tbody tfoot tr td th');

export const BLOCKS = names(`address article aside blockquote caption center dd details dir div dl dt fieldset
  figcaption figure footer h1 h2 h3 h4 h5 h6 header hr legend li main menu nav ol option p pre section
  summary table tbody td textarea tfoot th thead tr ul xmp`);

/** Their content is not part of the page. */
export const NOT_CONTENT = names('iframe noembed noframes script style template title');

/** The attributes that can change the text. The others are never copied out of the markup. */
export const ATTRIBUTES = [
  'alt',
  'class',
  'color',
  'colspan',
  'height',
  'hidden',
  'href',
  'id',
  'media',
  'role',
  'rowspan',
  'size',
  'start',
  'style',
  'type',
  'value',
  'width',
] as const;

export type Attributes = Partial<Record<(typeof ATTRIBUTES)[number], string>>;

const ATTRIBUTE_NAMES: ReadonlySet<string> = new Set(ATTRIBUTES);

export const isAttribute = (name: string): name is keyof Attributes => ATTRIBUTE_NAMES.has(name);
