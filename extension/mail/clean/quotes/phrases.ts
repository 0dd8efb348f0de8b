/** The entries of a list that is written with commas or line ends between them. */
export const phrases = (list: string): string[] =>
  list
    .split(/[,\n]/)
    .map((phrase) => phrase.trim())
    .filter(Boolean);

/** Such a list as one group of a pattern. An entry may use the pattern syntax, but for commas. */
export const anyOf = (list: string): string => `(?:${phrases(list).join('|')})`;

/** Whole words. `\b` knows only ASCII letters. */
export const wholeWords = (list: string): string =>
  String.raw`(?<![\p{L}\p{N}])${anyOf(list)}(?![\p{L}\p{N}])`;

/** A line drawn with characters. */
export const isRule = (line: string): boolean => /^[-_=*~—–─━+#. ]{3,}$/.test(line) && !line.startsWith('..');

/** GroupWise's attribution, which only looks like a quoted line. */
export const isBetweenArrows = (line: string): boolean =>
  /^>>> .{3,200} \d\d?[:.]\d\d(?: ?[AP]M)? >>> ?$/i.test(line);

export const ADDRESS = /[\w.+=-]@[\w-]/;

export const wordsOf = (text: string): string[] => text.split(/\s+/).filter(Boolean);

/** What someone typed at an interpreter or a shell. */
export const PROMPT = /^>>> |^> (?:[\w.]{1,40}(?:\(| ?(?:=|<-) )|(?:npm|git|sudo|cd|ls|pip|const|let|var) )/;

/** Outlook for Mac marks a quote by indenting it four spaces, and the answers stand at the margin. */
export const INDENTED_QUOTE = /wrote:\n+ {4}/;
