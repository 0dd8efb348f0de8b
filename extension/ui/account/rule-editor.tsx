import type { VNode } from 'preact';
import { useId, useState } from 'preact/hooks';
import type { HidingRule } from '../../control/commands.ts';
import { Button } from '../kit/button.tsx';
import { Form } from '../kit/form.tsx';
import { Icon } from '../kit/icon.tsx';
import { Badge, ErrorText } from '../kit/notice.tsx';
import { useAction } from '../status/use-action.ts';
import { parseRules, withRules } from './rules.ts';

interface RuleEditorProps {
  rules: HidingRule[];
  /** Empty until the account's folders are known. */
  folderPaths: string[];
  unmatchedFolders: string[];
  /** Set when the webmail of this name does not list all recipients. */
  webmailWithoutRecipients: string | null;
  /** What is typed and not yet added. */
  typed: HidingRule;
  onType: (typed: HidingRule) => void;
  /** Answers false when the person thought better of it. */
  onChange: (rules: HidingRule[]) => boolean | Promise<boolean>;
}

export function useTypedRule(): Pick<RuleEditorProps, 'typed' | 'onType'> {
  const [typed, onType] = useState<HidingRule>({ kind: 'address', value: '' });
  return { typed, onType };
}

export function RuleEditor(props: RuleEditorProps): VNode {
  const { rules, folderPaths, unmatchedFolders, webmailWithoutRecipients, typed, onType, onChange } = props;
  const { busy, error, run } = useAction();
  const folderList = useId();
  const isFolder = typed.kind === 'folder';

  async function add(): Promise<void> {
    if (await onChange(withRules(rules, parseRules(typed.kind, typed.value))))
      onType({ ...typed, value: '' });
  }

  return (
    <fieldset>
      <legend>Hidden mail</legend>
      <p class="hint">
        Mail in these folders, or from or to these people, is not stored and appears in no answer. A folder
        covers its subfolders, and a domain its subdomains.
      </p>
      {webmailWithoutRecipients && (
        <p class="hint">
          In metadata mode {webmailWithoutRecipients} does not say who else got the mail that you received, so
          a rule for one of them misses it. “Complete the headers”, in the account’s settings, closes that
          gap.
        </p>
      )}
      {rules.length > 0 && (
        <ul class="rules">
          {rules.map((rule) => (
            <li key={`${rule.kind} ${rule.value}`}>
              <span class="hint">
                {rule.kind === 'folder' ? 'Folder' : rule.value.includes('@') ? 'Address' : 'Domain'}
              </span>
              <bdi class="grow">{rule.value}</bdi>
              {rule.kind === 'folder' && unmatchedFolders.includes(rule.value) && (
                <Badge tone="warning">No such folder</Badge>
              )}
              <Button
                kind="quiet"
                name="remove-rule"
                label={`Stop hiding ${rule.value}`}
                onClick={() => run(async () => onChange(rules.filter((other) => other !== rule)))}
              >
                <Icon name="cross" />
              </Button>
            </li>
          ))}
        </ul>
      )}
      <Form class="row" onSubmit={() => run(add)}>
        <select
          name="rule-kind"
          aria-label="Hide by"
          value={typed.kind}
          onChange={({ currentTarget: { value } }) =>
            onType({ ...typed, kind: value === 'folder' ? 'folder' : 'address' })
          }
        >
          <option value="address">Address or domain</option>
          <option value="folder">Folder or label</option>
        </select>
        <input
          class="grow"
          name="rule"
          aria-label={isFolder ? 'Folder or label to hide' : 'Address or domain to hide'}
          placeholder={isFolder ? 'Personal/Health' : 'bank.example'}
          autocomplete="off"
          spellcheck={false}
          list={folderList}
          value={typed.value}
          onInput={(event) => onType({ ...typed, value: event.currentTarget.value })}
        />
        <datalist id={folderList}>
          {isFolder && folderPaths.map((path) => <option key={path} value={path} />)}
        </datalist>
        <Button name="add-rule" busy={busy}>
          Hide
        </Button>
      </Form>
      <ErrorText error={error} />
    </fieldset>
  );
}
