import type { AccountStatus } from '../../extension/control/commands.ts';
import { stepLines } from '../../relay/cli/doctor.ts';
import type { Mode } from '../../shared/account.ts';
import { formatCount } from '../../shared/counts.ts';
import type { CheckSection, CheckStep } from '../../shared/self-check.ts';
import { differs, type Comparison } from './compare.ts';

export interface Findings {
  mode: Mode;
  days: number;
  isLive: boolean;
  /** Null if no account was found. */
  sync: { status: AccountStatus; seconds: number } | null;
  comparisons: Comparison[];
  checks: CheckSection[];
}

export interface Report {
  text: string;
  passed: boolean;
}

function syncStep({ sync }: Findings, discoveryErrors: string[]): CheckStep {
  if (!sync)
    return { name: 'Account', status: 'failed', detail: ['None was found.', ...discoveryErrors].join(' ') };
  const { providerName, state, problem, messages, bodiesPending, megabytesToday } = sync.status;
  const figures = `${formatCount(messages, 'message')}, ${bodiesPending} without a body, ${megabytesToday.toFixed(1)} MB`;
  return {
    name: providerName,
    status: state === 'current' ? 'ok' : 'failed',
    detail: `${state} after ${Math.round(sync.seconds)} s, with ${figures}.${problem ? ` ${problem.message}` : ''}`,
  };
}

function comparisonStep(comparison: Comparison): CheckStep {
  const { name } = comparison;
  if ('whyNot' in comparison)
    return { name, status: 'skipped', detail: `Not compared. ${comparison.whyNot}` };
  const detail = `${comparison.webmail} in the webmail, ${comparison.cache} in the cache.`;
  return { name, status: differs(comparison) ? 'failed' : 'ok', detail };
}

/** Only counts, fixed words and the self-check's steps go in. */
export function reportOf(findings: Findings, discoveryErrors: string[]): Report {
  const { mode, days, isLive, comparisons, checks } = findings;
  const sections: CheckSection[] = [
    { title: 'Sync', steps: [syncStep(findings, discoveryErrors)] },
    { title: 'Counts within the window', steps: comparisons.map(comparisonStep) },
    // No relay is paired, so that no agent can see the mail.
    ...checks.map(({ title, steps }) => ({ title, steps: steps.filter(({ name }) => name !== 'Relay') })),
  ];
  const hasFailed = sections.some(({ steps }) => steps.some(({ status }) => status === 'failed'));
  const hasCompared = comparisons.some((each) => 'webmail' in each && each.webmail > 0);
  const skipped = comparisons.filter((each) => 'whyNot' in each).length;
  let verdict = `Passed${skipped > 0 ? `, but ${formatCount(skipped, 'count')} could not be compared` : ''}.`;
  if (!hasCompared) verdict = 'Inconclusive: no mail could be compared with the webmail.';
  if (hasFailed) verdict = 'Failed.';
  const lines = [
    `Mailsill against ${isLive ? 'a live account' : 'the stand-in'}: ${mode} mode, ${formatCount(days, 'day')}, ${process.platform}`,
    verdict,
    '',
    ...sections.flatMap(({ title, steps }) => [title, ...steps.flatMap(stepLines), '']),
    'Not compared: other folders and labels, older mail, the text of bodies, attachments and drafts.',
    'This report holds no address, subject, folder name, id or token.',
  ];
  return { text: `${lines.join('\n')}\n`, passed: !hasFailed && hasCompared };
}
