import { stemmer as danish } from '@orama/stemmers/danish';
import { stemmer as dutch } from '@orama/stemmers/dutch';
import { stemmer as english } from '@orama/stemmers/english';
import { stemmer as french } from '@orama/stemmers/french';
import { stemmer as german } from '@orama/stemmers/german';
import { stemmer as italian } from '@orama/stemmers/italian';
import { stemmer as portuguese } from '@orama/stemmers/portuguese';
import { stemmer as russian } from '@orama/stemmers/russian';
import { stemmer as spanish } from '@orama/stemmers/spanish';
import { stemmer as swedish } from '@orama/stemmers/swedish';

/** The words that are forms of one word in one language. */
export interface Family {
  isEnglish: boolean;
  /** How all of them begin. */
  root: string;
  includes(word: string): boolean;
}

/** No language has a longer ending that is still the same word to a reader. */
const LONGEST_ENDING = 7;

/** Terms have lost their accents, without which these stemmers take an ending such as -ées off only in two goes. */
const OTHERS = [german, french, spanish, italian, portuguese, dutch, swedish, danish, russian].map(
  (stemOf) => (word: string) => stemOf(stemOf(word)),
);

/** Nothing tells a short description's language, so each one's Snowball stemmer has its say. */
export function familiesOf(word: string): Family[] {
  return [english, ...OTHERS].flatMap((stemOf): Family | [] => {
    const [stem, isEnglish] = [stemOf(word), stemOf === english];
    // English stems end in letters that some forms lack: polici for policy, and hope for hoping.
    const root = isEnglish ? stem.replace(/(?<=...)[eil]$/, '') : stem;
    if (root.length < (isEnglish ? 3 : 4)) return [];
    const includes = (other: string): boolean =>
      other.length <= stem.length + LONGEST_ENDING && other.startsWith(root) && stemOf(other) === stem;
    return { isEnglish, root, includes };
  });
}
