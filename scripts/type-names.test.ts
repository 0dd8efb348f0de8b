import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { ROOT } from './build-relay.ts';

const sources = ['shared', 'relay', 'extension']
  .flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name)),
  )
  .filter((path) => /\.tsx?$/.test(path) && !path.includes('.test.'));

function typeNamesIn(node: ts.Node, names: string[] = []): string[] {
  const declaresType =
    ts.isTypeAliasDeclaration(node) ||
    ts.isInterfaceDeclaration(node) ||
    ts.isClassDeclaration(node) ||
    ts.isEnumDeclaration(node);
  if (declaresType && node.name) names.push(node.name.text);
  node.forEachChild((child) => void typeNamesIn(child, names));
  return names;
}

test("no type name is declared twice in the product's source", () => {
  const places = new Map<string, string[]>();
  for (const path of sources) {
    const file = ts.createSourceFile(path, readFileSync(join(ROOT, path), 'utf8'), ts.ScriptTarget.Latest);
    for (const name of typeNamesIn(file)) places.set(name, [...(places.get(name) ?? []), path]);
  }
  expect(places.get('ToolError')).toEqual([join('shared', 'errors.ts')]);
  expect(Object.fromEntries([...places].filter(([, paths]) => paths.length > 1))).toEqual({});
});
