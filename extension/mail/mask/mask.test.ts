import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { htmlToText } from '../clean/index.ts';
import { maskSecrets } from './index.ts';

/** Each sample is made up and model-labelled. What stands between « and » must be masked, and nothing else. */
function check(sample: string, replacement: string, subject?: string) {
  const text = sample.replace(/[«»]/g, '');
  const expected = sample.replace(/«[^»]*»/g, replacement);
  expect(maskSecrets(text, subject)).toEqual({ text: expected, redacted: expected !== text });
  expect(maskSecrets(expected, subject)).toEqual({ text: expected, redacted: false });
}

const CODES = [
  'Your verification code is «482913».',
  'YOUR VERIFICATION CODE IS «482913»',
  '«G-482913» is your Google verification code.',
  '«482913» is your Instagram code',
  'Your code is «4829».',
  'Your code: «482 913»',
  'Code: «482913»',
  'Your security code: **«482-913»**',
  'Your login code is «2024»',
  'Your one-time password (OTP) is «7731». It expires in 10 minutes.',
  'Your one-time passcode is «A7K9Q2».',
  'Your sign-in code is «x7k2m9»',
  'Your temporary login code is «brave-otter-maple-cloud»',
  'Your temporary password is: «Xk9#mP2$vL»',
  'Slack confirmation code: «QRT-7XB»',
  'Your confirmation code is below. Enter it in your browser and we will get you signed in.\n\n«KQX-WBZ»',
  'Here is the Steam Guard code you need to log in:\n\n«F7K2M»\n\nThis was sent because of a new device.',
  'Use «482913» to verify your account.',
  'Enter «482913» to sign in.',
  'Use code «4829» to log in.',
  'Please enter the following code:\n\n«482913»\n\nIt expires in 10 minutes.',
  '# «482913»\n\nEnter this verification code in the app.',
  'Your verification code:\r\n\r\n    «48291377»\r\n',
  'Your verification code\n\n| «4 | 8 | 2 | 9 | 1 | 3» |',
  'Your verification code\n\n«4\n\n8\n\n2\n\n9\n\n1\n\n3»\n\nThanks',
  '| Verification code | «482913» |\n| Order | 55512345 |',
  'Verification code,«482913»\nOrder,55512345',
  'Your verification code is «4 8 2 9 1 3».',
  'Verification code:«482913»',
  'Your code is «482913». If you did not ask for it, call 555-0134 or see order 77120034.',
  'OTP for the payment of INR 4500 on card ending 4242 is «482913».',
  'To finish signing in to your account, enter this code: «482913»',
  'Your Apple ID Code is: «482913». Do not share it with anyone.',
  'Your PIN is «4829».',
  'Your verification code is «482913» (expires 2026-03-01 14:30). © 2026 Example, 1600 Main Street, CA 94043',
  'Your backup codes:\n\n- «4829 1377»\n- «9921 0043»',
  'Your verification code is «482913».\n\nOr reply with «482913» to this mail.',
  "Here's the code you asked for: «739104»",
  'Passcode: «739104»',
  'Your code for Example is «7391». Do not share it.',
  'Your verification code is «739.104»',
  'Your verification code is #«739104»',
  'Your verification code is «ABC-123456»',
  'Your login code: «abc123»',
  'Your OTP is «739104».Do not share it',
  'Your verification code is «739104», for a payment of 12500 on 20260301',
  'Please verify your email.\n\n«739104»\n\nThanks',
  'Ihre TAN lautet «739104»',
  'Your Example confirmation code is «k7d2m9xq»',
  '[«482913»] Verify your email',
  'Sign in to Example with «482913»',
  '«482913»\n\nEnter this number in the app to finish signing in.',
  'Use this key to log in: «7H2K-9QPM»',
  'To authorise the payment enter «482913». Never share this code.',
  'Your temporary password is «xK9#mP2$vL»',
  'Votre mot de passe provisoire : «Hj72kLp9»',
  'Die TAN für Ihre Überweisung lautet «482913»',
  'Use this 6-digit number to continue: «482913»',
  'Vul deze code in:\n\n«482913»',
  'Your reset token is «Zk3p9QwX7rT2mB8v»',
  'Enter the 6 digits below to continue\n\n«482913»',
  'Ihr Einmalkennwort: «482913»',
  'Use o código abaixo para acessar sua conta\n\n«482913»',
  'Ingresa el código «739104» para continuar',
  'Ihr Bestätigungscode lautet «482913».',
  'Dein Code für die Anmeldung: «482913»',
  'Votre code de vérification est le «482 913».',
  'Votre code à usage unique : «482913»',
  'Tu código de verificación es «482913».',
  'Seu código de segurança é «482913».',
  'Il tuo codice di verifica è «482913».',
  'Je verificatiecode is «482913».',
  'Din engångskod är «482913».',
  'Twój kod weryfikacyjny to «482913».',
  'Doğrulama kodunuz: «482913»',
  'Kode verifikasi Anda adalah «482913».',
  'Mã xác minh của bạn là «482913».',
  'Ваш код подтверждения: «482913»',
  'Ο κωδικός επαλήθευσης είναι «482913».',
  'קוד האימות שלך הוא «482913»',
  'رمز التحقق الخاص بك هو «٤٨٢٩١٣»',
  'आपका सत्यापन कोड «482913» है।',
  'รหัสยืนยันของคุณคือ «482913»',
  '您的验证码是«482913»，5分钟内有效。订单号：20260301',
  '您的驗證碼為：«482913»',
  '認証コードは「«４８２９１３»」です。',
  '인증번호 [«482913»]를 입력해 주세요.',
];

const LINKS = [
  '«https://example.com/reset-password?token=9f8e7d6c5b4a»',
  'Open «https://example.com/auth/magic/Zk3Jd92LmQp0».',
  '<«https://example.com/users/confirmation?confirmation_token=xYzAbCdEfGh»>',
  '«https://example.com/__/auth/action?mode=resetPassword&oobCode=AbC123»',
  '«https://example.com/wp-login.php?action=rp&key=Qw3rTy8uI&login=ada»',
  '«https://click.example.net/?u=https%3A%2F%2Fexample.com%2Fverify%3Ft%3DZk3Jd92LmQp0»',
  '[Reset password](«https://click.example.net/ls/Zk3Jd92LmQp0») or read our [help pages](https://click.example.net/ls/Aa1Bb2Cc3Dd4).',
  '[Sign in to Example](«https://click.example.net/Zk3Jd92LmQp0»)\n\n[Unsubscribe](https://click.example.net/Aa1Bb2Cc3Dd4)',
  '[Verify](«https://click.example.net/Zk3Jd92LmQp0»)',
  'To reset your password, [click here](«https://click.example.net/Zk3Jd92LmQp0»).',
  '[Click here](«https://click.example.net/Zk3Jd92LmQp0») to confirm your email address.',
  'Use the button below to sign in.\n\n[Open Example](«https://click.example.net/Zk3Jd92LmQp0»)',
  'Someone asked to reset your password. Follow this link:\n\n«https://click.example.net/Zk3Jd92LmQp0»',
  'Reset your password: «https://exm.pl/x7Kq2»',
  'To get back into your account, click here <«https://click.example.net/Zk3Jd92LmQp0»>.',
  'Your magic link: «https://example.com/l/qzwxkvbnrtpl»',
  '[Log in](«https://example.com/s/Zk3Jd92LmQp0»)\n\nTrouble? Copy:\n«https://example.com/s/Zk3Jd92LmQp0»',
  '[«https://example.com/login/Zk3Jd92LmQp0»](«https://example.com/login/Zk3Jd92LmQp0»)',
  'Forgot your password? No problem: «https://click.example.net/Zk3Jd92LmQp0»',
  'Reset your password at «www.example.com/reset/abcdefgh»',
  'On your phone: «example://team/magic-login/Zk3Jd92LmQp0»',
  '«https://example.com/reset?u[id]=4&token=Zk3Jd92LmQp0»',
  '«https://example.com/login?t=739104»',
  '[Passwort zurücksetzen](«https://click.example.net/Zk3Jd92LmQp0»)',
  '[Réinitialiser le mot de passe](«https://click.example.net/Zk3Jd92LmQp0»)',
  '[Restablecer contraseña](«https://click.example.net/Zk3Jd92LmQp0»)',
  '[Redefinir senha](«https://click.example.net/Zk3Jd92LmQp0»)',
  '[Reimposta la password](«https://click.example.net/Zk3Jd92LmQp0»)',
  '[Сбросить пароль](«https://click.example.net/Zk3Jd92LmQp0»)',
  '请点击链接重置密码：«https://click.example.net/Zk3Jd92LmQp0»，谢谢。',
  'パスワードの再設定はこちら\n«https://click.example.net/Zk3Jd92LmQp0»から',
  '[비밀번호 재설정](«https://click.example.net/Zk3Jd92LmQp0»)',
];

const ORDINARY = [
  'Your order 482913 has shipped. Total $1249.00, due 2026-03-01.',
  'Order number: 482913\nTracking code: 1Z999AA10123456784',
  'Use promo code SAVE20 at checkout, or sign in to see more.',
  'Use code SPRING25 for 25% off. Sign in to shop.',
  'Your discount code is 482913.',
  'Postal code: 94043. Zip code 10115. Area code 0301.',
  'Sign-in failed with error code 50126.',
  'Exit code 1603, status code 5030',
  'The source code of version 2048 is at commit a1b2c3d.',
  'I checked the code in 2019 and could not verify bug 482913.',
  'Your booking confirmation code is HX7K2Q. Flight LH1234 leaves at 14:30.',
  'Your reservation is confirmed.\n\nConfirmation code: 48291377',
  'Join the meeting. Meeting ID: 812 3456 7890, dial +1 415 555 0134.',
  'We never ask for your verification code. Call 1-800-555-0134 or 030 1234567.',
  'The security code was changed on 01/03/2026 at 1430 hours, for 2500 EUR.',
  'Verification code sent for invoice INV-20931.',
  'Meeting ID: 812 3456 7890\nPasscode: 739104',
  'Your pickup code is 482913. Your code review 482914 is ready.',
  'Customer code: 482913, HS code 851712, PIN code 560001',
  'SECURITY CODE REVIEW',
  'Tu código de seguimiento es 482913',
  'The verification code is REQUIRED for all staff.',
  'const code = 123456;\nif (code === 404) return;',
  'Ihre Bestellung 482913 über 1249,00 € ist unterwegs. Gutscheincode: SOMMER25',
  'Code postal : 75001. Votre commande 482913 est prête.',
  '订单号：482913，金额1249元。',
  'Sign in at https://example.com/login to see it.',
  'To reset your password, go to https://example.com/account/forgot-password.',
  '[Track your parcel](https://click.example.net/Zk3Jd92LmQp0)',
  'Please confirm the date: https://docs.example.com/d/1Zk3Jd92LmQp0Aa1Bb2Cc3Dd4/edit',
  '[Sign in](https://example.com/login?utm_campaign=Zk3Jd92LmQp0)',
  'https://example.com/unsubscribe/confirm?token=Zk3Jd92LmQp0',
  'https://example.com/blog/how-to-reset-password-in-ten-easy-steps',
  'https://github.com/example/app/blob/9f8e7d6c5b4a9f8e7d6c5b4a/src/auth/index.ts',
  'https://shop.example.com/orders/Zk3Jd92LmQp0?key=Aa1Bb2Cc3Dd4',
];

describe('maskSecrets', () => {
  it.each(CODES)('masks the code in %j', (sample) => check(sample, '[redacted code]'));
  it.each(LINKS)('masks the link in %j', (sample) => check(sample, '[redacted link]'));
  it.each(ORDINARY)('leaves %j', (sample) => check(sample, ''));

  it('reads the context for cues', () => {
    check('Hello,\n\n«482913»\n\nThanks', '[redacted code]', 'Your verification code');
    check('Hello, it is «482913».', '[redacted code]', 'Your verification code');
    check('Welcome!\n\n«482913»', '[redacted code]', 'Email verification');
    check('Open <«https://example.com/t/Zk3Jd92LmQp0»>\n\nThis link works once.', '[redacted link]');
    check('Hello,\n\n482913\n\nThanks', '', 'Your order');
    check('Go here: «https://click.example.net/Zk3Jd92LmQp0»', '[redacted link]', 'Reset your password');
    check(
      'Hi\n\n[Get started](«https://click.example.net/Zk3Jd92LmQp0»)',
      '[redacted link]',
      'Verify your email',
    );
    check('Go here: https://click.example.net/Zk3Jd92LmQp0', '', 'Photos of the trip');
  });

  it.each([
    ['Your magic link', '', 'Take me to the app'],
    ['Forgot your password?', 'No worries.', 'Choose a new one'],
    ['Hello', 'Use the button below to sign in.', 'Open Example'],
    ['Approve sign-in', '', 'Approve'],
    ['Salasanan palautus', '', 'Jatka'],
    ['重置密码', '', '点击这里'],
  ])('masks the button of an HTML mail titled %j, and not its footer', (subject, words, button) => {
    const footer = 'https://click.example.net/Aa1Bb2Cc3Dd4';
    const { text } = htmlToText(
      `<p>${words}<p><a href="https://click.example.net/Zk3Jd92LmQp0">${button}</a><p><a href="${footer}">Privacy</a>`,
    );
    expect(maskSecrets(text, subject).text).toBe(
      `${words}\n\n${button} <[redacted link]>\n\nPrivacy <${footer}>`.trim(),
    );
  });

  it('changes nothing the second time, and says whether it changed anything', () => {
    const pieces = [...CODES, ...LINKS, ...ORDINARY].flatMap((sample) => sample.split(/[«»]/));
    const texts = fc.array(fc.oneof(fc.constantFrom(...pieces), fc.constantFrom(' ', '\n'), fc.string()));
    const property = fc.property(texts, (parts) => {
      const once = maskSecrets(parts.join(''));
      expect(once.redacted).toBe(once.text !== parts.join(''));
      expect(maskSecrets(once.text)).toEqual({ text: once.text, redacted: false });
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });

  it.each(['1', '1 ', '1-', '12 ', 'a-', ' ', '\n', 'http://', 'http://a/.', 'aA', '[', '%25', 'code '])(
    'gets through a long run of %j',
    (unit) => {
      const run = unit.repeat(1_000_000 / unit.length);
      const { text } = maskSecrets(
        `Sign in: https://example.com/${run} ${run}.\n\nYour verification code is 482913`,
      );
      expect(text.slice(-18)).toBe('is [redacted code]');
    },
  );
});
