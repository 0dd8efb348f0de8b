import { defineUnlistedScript } from 'wxt/utils/define-unlisted-script';
import { extractText } from '../extraction/extract-text.ts';
import type { MailFile } from '../extraction/extraction.ts';
import { kindOf } from '../extraction/file-kind.ts';
import { readPicture } from '../extraction/formats/picture.ts';

export default defineUnlistedScript(() => {
  self.onmessage = async ({ data: file, ports: [answers] }: MessageEvent<MailFile>) => {
    answers?.postMessage(await (kindOf(file) === 'picture' ? readPicture(file) : extractText(file)));
  };
});
